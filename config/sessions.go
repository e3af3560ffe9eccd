package config

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sandboa/sandboa/internal/statedir"
	"github.com/sandboa/sandboa/internal/units"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/store"
)

// Sessions is the section that says where durable sessions are kept.
type Sessions struct {
	// Store is a location for [store.Open]. Empty means [DefaultStore].
	Store string
	// Keep is how long a session may be idle before it is deleted. It is zero if it is not set, and negative for "none".
	Keep time.Duration
	// Err names an environment variable that Store needs and that is not set.
	Err error
}

const defaultStoreFile = "sessions/sessions.db"

// DefaultStore returns the file, in the user's state directory, that has the sessions when no store is named.
func DefaultStore() (string, error) { return statedir.Path(filepath.FromSlash(defaultStoreFile)) }

func (c decoder) readSessions(n node) error {
	s := &c.Sessions
	return n.section(
		field{"store", func(n node) error {
			n.unset = &s.Err
			if err := text(&s.Store)(n); err != nil || s.Err != nil || strings.Contains(s.Store, "://") {
				return err
			}
			if err := store.CheckLocation(s.Store); err != nil {
				return n.errorf("%v", err)
			}
			return hostPath(&s.Store)(n)
		}},
		field{"keep", parsed(&s.Keep, "a time", parseKeep)},
	)
}

func parseKeep(text string) (time.Duration, error) {
	const day = 24 * time.Hour
	if number, isDays := strings.CutSuffix(strings.TrimSpace(text), "d"); isDays {
		if days, err := strconv.ParseFloat(strings.TrimSpace(number), 64); err == nil && days > 0 && days < float64(math.MaxInt64/day) {
			return time.Duration(days * float64(day)), nil
		}
	}
	// A bare number could be meant as days, and read as seconds it would delete everything.
	keep, err := units.Seconds(text)
	if _, bare := strconv.ParseFloat(strings.TrimSpace(text), 64); err != nil || bare == nil {
		return 0, errors.New(`give a time with its unit, such as "720h" or "30d", or "none"`)
	}
	return keep, nil
}

// CheckStore refuses a store's file that scripts could read or change. It holds other sessions' data, and their approvals.
func CheckStore(location string, s sandbox.Config) error {
	if location == "" || store.KindOf(location) != store.Paths {
		return nil
	}
	dirs := slices.Concat([]string{s.Workspace}, s.PythonPath, s.TransferDirs)
	for _, mount := range s.Mounts {
		dirs = append(dirs, mount.Dir)
	}
	for _, dir := range dirs {
		if dir != "" && passesThrough(location, follow(dir).end) {
			return fmt.Errorf("the session store %s is inside %s, where scripts could reach it; keep it outside every workspace and mount", location, dir)
		}
	}
	return nil
}

// checkStores is for every command, since a script with no session of its own could still reach the others'.
func (c *Config) checkStores(s sandbox.Config) error {
	usual, _ := DefaultStore()
	if _, err := os.Stat(usual); err != nil {
		usual = ""
	}
	return errors.Join(CheckStore(usual, s), CheckStore(c.Sessions.Store, s))
}
