package store

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// An Opener opens the store at a location. Its errors must not hold the location's password.
type Opener func(ctx context.Context, location string) (Store, error)

// Paths is the kind of a location that is a file's path, and not a URL.
const Paths = ""

var openers sync.Map

// Register makes [Open] take a kind of location: a URL's scheme in lower case, or [Paths].
// It is for a package's init function, and panics if the kind is taken.
func Register(kind string, open Opener) {
	if _, taken := openers.LoadOrStore(kind, open); taken {
		panic(fmt.Sprintf("store: the kind %q is registered twice", kind))
	}
}

// Open opens the store at a location, and makes it if it is new. The location is a file's path, which needs the
// package store/sqlite to be imported, or a postgres:// URL, which needs store/postgres.
func Open(ctx context.Context, location string) (Store, error) {
	if err := CheckLocation(location); err != nil {
		return nil, err
	}
	kind := KindOf(location)
	if open, ok := openers.Load(kind); ok {
		return open.(Opener)(ctx, location)
	}
	const advice = `%s needs its package: import _ "github.com/sandboa/sandboa/store/%s"`
	switch kind {
	case Paths:
		return nil, fmt.Errorf(advice, "a store in a file", "sqlite")
	case "postgres", "postgresql":
		return nil, fmt.Errorf(advice, "a store in PostgreSQL", "postgres")
	}
	return nil, fmt.Errorf("there is no kind of store for %s://: give a file's path or a postgres:// URL", kind)
}

// CheckLocation says why a text cannot be a store's location, or returns nil.
func CheckLocation(location string) error {
	switch {
	case location == "":
		return errors.New("the store's location is empty: give a file's path or a postgres:// URL")
	case KindOf(location) == Paths && regexp.MustCompile(`(?i)^\s*(postgres(ql)?:|(host|hostaddr|user|password|dbname|port)\s*=)|://`).MatchString(location):
		// As a path, it would put a password in a file's name, and keep the sessions where no other replica looks.
		return errors.New("the store's location is neither a file's path nor a URL: write postgres://user:password@host/database")
	}
	return nil
}

// KindOf returns the scheme of a location that is a URL, in lower case, and otherwise [Paths].
func KindOf(location string) string {
	scheme, _, isURL := strings.Cut(location, "://")
	scheme = strings.ToLower(scheme)
	// One letter is a drive of Windows.
	if !isURL || len(scheme) < 2 || strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+-.") != "" {
		return Paths
	}
	return scheme
}

// MaxName and MaxKey are the most bytes in a session's name and in an entry's key.
const (
	MaxName = 256
	MaxKey  = 2048
)

// CheckName says why a session cannot have a name, or returns nil. A name is any printable UTF-8 of up to
// [MaxName] bytes. It is only ever data: no store makes a path or a query of it.
func CheckName(name string) error {
	switch {
	case name == "":
		return errors.New("a session's name cannot be empty")
	case len(name) > MaxName:
		return fmt.Errorf("a session's name can have at most %d bytes, and this one has %d", MaxName, len(name))
	case !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }):
		return fmt.Errorf("a session's name must be printable text, and %+q is not", name)
	}
	return nil
}

// FileOf returns the file on this host that holds a store, or nothing. A store that has one says so with a method File() string.
func FileOf(s Store) string {
	if in, ok := s.(interface{ File() string }); ok {
		return in.File()
	}
	return ""
}
