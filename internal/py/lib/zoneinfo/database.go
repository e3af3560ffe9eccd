package zoneinfo

import (
	"archive/zip"
	_ "embed"
	"io/fs"
	"strings"
	"sync"
	"time"
)

// archive is the IANA time zone database, which is in the public domain; scripts/update-zones rebuilds it.
// Go's own time/tzdata would prefer the host's files, and cannot list its zones.
//
//go:embed zones.zip
var archive string

var database = sync.OnceValues(func() (*zip.Reader, error) {
	return zip.NewReader(strings.NewReader(archive), int64(len(archive)))
})

// loaded maps keys to their *time.Location, which never changes.
var loaded sync.Map

func loadRules(key string) (*time.Location, error) {
	if cached, ok := loaded.Load(key); ok {
		return cached.(*time.Location), nil
	}
	files, err := database()
	if err != nil {
		return nil, err
	}
	data, err := fs.ReadFile(files, key)
	if err != nil {
		return nil, err
	}
	rules, err := time.LoadLocationFromTZData("", data)
	if err == nil {
		loaded.Store(strings.Clone(key), rules)
	}
	return rules, err
}
