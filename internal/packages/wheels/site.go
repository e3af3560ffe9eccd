package wheels

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/sandboa/sandboa/internal/packages"
	"github.com/sandboa/sandboa/internal/packages/spec"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/workdir"
)

// maxSiteBytes is what one session may add to the cache.
const maxSiteBytes = 1e9

// Site is the directory of a session's packages, which the session must be shown read-only. It is safe for concurrent use.
type Site struct {
	// Dir is in a directory that holds this process's other sites, and nothing else.
	Dir     string
	Allowed packages.Allowed

	cache   *cache
	users   atomic.Int32
	life    context.Context
	end     context.CancelCauseFunc
	pins    atomic.Pointer[[]string]
	modules atomic.Pointer[[]string]

	turn   chan struct{} // guards the rest
	wanted []spec.Requirement
	wheels map[string]*wheel
	room   int64
}

// NewSite makes an empty one.
func NewSite(allowed packages.Allowed) (*Site, error) {
	if err := allowed.Validate(); err != nil {
		return nil, err
	}
	c, err := openCache()
	if err != nil {
		return nil, err
	}
	s := &Site{Allowed: allowed, cache: c, turn: make(chan struct{}, 1), room: maxSiteBytes}
	sites := filepath.Join(c.own.Path, "sites")
	if err = os.MkdirAll(sites, 0o755); err == nil {
		s.Dir, err = os.MkdirTemp(sites, "")
	}
	if err != nil {
		return nil, err
	}
	s.life, s.end = context.WithCancelCause(context.Background())
	s.users.Store(1)
	s.pins.Store(new([]string))
	s.modules.Store(new([]string))
	return s, nil
}

// Share adds a user, who calls Close too.
func (s *Site) Share() { s.users.Add(1) }

// Close removes the site once its last user has closed it.
func (s *Site) Close() error {
	if s.users.Add(-1) != 0 {
		return nil
	}
	s.end(protocol.ErrClosed)
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	return os.RemoveAll(s.Dir)
}

// Installed returns a pinned requirement for each package.
func (s *Site) Installed() []string { return slices.Clone(*s.pins.Load()) }

// Modules returns the names that can be imported from it.
func (s *Site) Modules() []string { return slices.Clone(*s.modules.Load()) }

// Install adds packages with their dependencies, and returns their names and versions. After an error the site is as it was.
func (s *Site) Install(ctx context.Context, requirements []string) ([]string, error) {
	order, err := s.Allowed.Check(requirements)
	if err != nil {
		return nil, err
	}
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if s.life.Err() != nil {
		return nil, protocol.ErrClosed
	}
	ctx, cancel := context.WithTimeout(ctx, packages.Timeout)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()

	wanted := slices.Concat(order.Wanted, s.wanted)
	chosen, err := s.resolve(ctx, wanted, order.Bounds)
	if err != nil {
		return nil, err
	}
	if err := s.show(chosen); err != nil {
		return nil, err
	}
	s.remember(wanted)
	demands, _ := demandsOf(order.Wanted, chosen) // resolve has read them all
	var installed []string
	for _, d := range demands {
		installed = append(installed, d.Name+" "+chosen[d.Name].version.String())
	}
	return slices.Compact(slices.Sorted(slices.Values(installed))), nil
}

func (s *Site) resolve(ctx context.Context, wanted, bounds []spec.Requirement) (map[string]*wheel, error) {
	settings, err := readSettings()
	if err != nil {
		return nil, err
	}
	client, err := newClient(settings)
	if err != nil {
		return nil, err
	}
	defer client.close()
	r := &resolver{
		client: client, cache: s.cache, bounds: bounds, preferred: s.wheels, room: s.room,
		listed: map[string][]release{}, unpacked: map[string]*wheel{},
	}
	chosen := map[string]*wheel{}
	err = r.solve(ctx, wanted, chosen)
	if r.room < s.room {
		s.cache.trim(maxCacheBytes, packages.Timeout)
	}
	s.room = r.room
	return chosen, err
}

// remember keeps the names and extras that were asked for. It drops their versions, so that a later request can change them.
func (s *Site) remember(wanted []spec.Requirement) {
	extras := map[string][]string{}
	for _, r := range wanted {
		extras[r.Name] = slices.Compact(slices.Sorted(slices.Values(append(extras[r.Name], r.Extras...))))
	}
	var pins []string
	s.wanted = nil
	for _, name := range slices.Sorted(maps.Keys(s.wheels)) {
		r := spec.Requirement{Name: name, Extras: extras[name]}
		if _, asked := extras[name]; asked {
			s.wanted = append(s.wanted, r)
		}
		pins = append(pins, r.String()+"=="+s.wheels[name].version.String())
	}
	s.pins.Store(&pins)
	s.modules.Store(new(workdir.Importable([]string{s.Dir})))
}

// show makes the directory hold these wheels.
func (s *Site) show(chosen map[string]*wheel) error {
	kept := s.wheels
	for name, old := range s.wheels {
		if chosen[name] == nil || chosen[name].dir != old.dir {
			kept = nil // wheels may share files, so it starts afresh
		}
	}
	if err := s.link(chosen, kept); err != nil {
		_ = s.link(s.wheels, nil) // nothing more can be done
		return fmt.Errorf("the packages could not be put in place: %w", withoutPath(err))
	}
	s.wheels = chosen
	return nil
}

// link adds the wheels that are not kept. If none are, it first empties the directory.
func (s *Site) link(wheels, kept map[string]*wheel) error {
	if kept == nil {
		entries, _ := os.ReadDir(s.Dir)
		for _, entry := range entries {
			if err := os.RemoveAll(filepath.Join(s.Dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(wheels)) {
		if kept[name] != nil {
			continue
		}
		if err := linkTree(wheels[name].dir, s.Dir); err != nil {
			return err
		}
	}
	return nil
}

// linkTree copies where the disk has no hard links. A file that two wheels have stays the first one's.
func linkTree(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		source, target := filepath.Join(from, filepath.FromSlash(name)), filepath.Join(to, filepath.FromSlash(name))
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(target, 0o755)
		}
		if err := os.Link(source, target); err == nil || errors.Is(err, fs.ErrExist) {
			return nil
		}
		file, err := os.Open(source)
		if err != nil {
			return err
		}
		defer file.Close()
		return writeNew(target, file)
	})
}
