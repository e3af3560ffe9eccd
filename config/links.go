package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// route is the way that the system takes to a path, dangling links included.
type route struct {
	end    string   // with no link in it
	places []string // each directory on the way, and the end
	links  []string
	// unsure tells that part of the way could not be seen, as when it is too long, so end may be wrong.
	unsure bool
}

func follow(path string) route {
	const maxLinks = 64
	root := func(path string) string { return filepath.VolumeName(path) + string(filepath.Separator) }
	split := func(path string) []string {
		return strings.Split(filepath.ToSlash(path[len(filepath.VolumeName(path)):]), "/")
	}
	path = absolute(path)
	r := route{end: root(path)}
	for rest := split(path); len(rest) > 0; {
		next := filepath.Join(r.end, rest[0])
		rest = rest[1:]
		info, err := os.Lstat(next)
		if err != nil && !errors.Is(err, fs.ErrNotExist) || len(r.links) == maxLinks {
			r.end, r.unsure = next, true
			break
		}
		target, isLink := linkTarget(next, info)
		if !isLink {
			r.end, r.places = next, append(r.places, next)
			continue
		}
		r.links = append(r.links, next)
		switch {
		case filepath.IsAbs(target):
			r.end = root(target)
		case target != "" && os.IsPathSeparator(target[0]): // on Windows, the root of the same drive
			r.end = root(r.end)
		}
		rest = append(split(target), rest...)
	}
	return r
}

// linkTarget takes what Lstat gave, which is nil if nothing is there. Windows reports a junction as irregular.
func linkTarget(path string, info fs.FileInfo) (target string, isLink bool) {
	if info == nil || info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
		return "", false
	}
	target, err := os.Readlink(path)
	return target, err == nil
}

// passesThrough reports whether finding path ever enters dir, which has no link in it. Neither need exist.
func passesThrough(path, dir string) bool {
	dirInfo, dirErr := os.Stat(dir)
	return slices.ContainsFunc(follow(path).places, func(place string) bool {
		if place == dir || dirErr != nil {
			return place == dir
		}
		info, err := os.Stat(place)
		return err == nil && os.SameFile(info, dirInfo)
	})
}

// within reports whether path is dir or below it, by their text.
func within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}
