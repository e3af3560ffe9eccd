package gateway

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/ondemand"
	"github.com/sandboa/sandboa/internal/scratch"
	"github.com/sandboa/sandboa/internal/workdir"
	"github.com/sandboa/sandboa/python"
	"github.com/sandboa/sandboa/sandbox"
)

// minIdleToEvict keeps a burst of new sessions from pushing out those that are in use.
const minIdleToEvict = time.Minute

const directoryPrefix = "session-"

var errExpired = errors.New("this session has expired, or never existed: its variables and files are gone, and the code was not run; " +
	"leave `session` out to start a new one")

// session is one client's Python session.
type session struct {
	handle string // a secret: who has it has the session
	number int    // for the log

	sandbox   *ondemand.Session
	python    *sandboa.Session // on that sandbox, with no tools
	directory *scratch.Dir     // holds its own workspace, if it has one; set while the sandbox opens

	// A session in the store has no sandbox of its own, and python is set by whoever holds the token in opening.
	opening chan struct{}
	gone    chan struct{} // closed when it leaves the table

	// The table's lock guards these.
	users    int
	lastUsed time.Time
	expiry   *time.Timer
}

// sessions is the table of those that are open.
type sessions struct {
	options *Options
	private bool // each has a workspace of its own
	// All sessions are described alike, and have the same options.
	description sandbox.Description
	python      sandboa.Options

	lock     sync.Mutex
	open     map[string]*session
	made     int
	lastGone chan struct{} // where they share a workspace: closed once the last one to end is cleaned up
	ending   sync.WaitGroup
}

// probe opens a sandbox to learn what it is like, and so that one which cannot open is found now, not at the first call.
func (t *sessions) probe(ctx context.Context) error {
	config := t.options.Sandbox
	config.Keep = false
	probe, err := sandbox.Open(ctx, config)
	if err != nil {
		return err
	}
	defer t.ending.Go(func() {
		err := probe.Close()
		if t.private {
			err = errors.Join(err, scratch.Sweep(t.workspace(), directoryPrefix))
		}
		if err != nil {
			t.options.Logger.Warn("an earlier session was not cleaned up", "error", err)
		}
	})
	t.description = probe.Describe()
	t.description.Ephemeral = t.private
	if t.description.Shell != nil {
		return t.shareMemoryAmongMachines()
	}
	if limits := &t.options.Sandbox.Limits; limits.MemoryPool == nil {
		limits.MemoryPool = python.NewMemoryPool(cmp.Or(t.options.MaxTotalMemory, DefaultMaxTotalMemory))
		t.description.Limits.MemoryPool = limits.MemoryPool
	}
	return nil
}

// shareMemoryAmongMachines counts each machine at its limit. What one uses at present bounds nothing, since only that limit stops it from growing.
func (t *sessions) shareMemoryAmongMachines() error {
	total, each := t.options.MaxTotalMemory, t.description.Limits.MaxMemory
	if total == 0 {
		return nil
	}
	if each <= 0 || each > total {
		return fmt.Errorf("one machine may use more than the %d bytes of memory that all sessions have together; "+
			"lower the sandbox's max_memory_bytes, or raise --max-total-memory", total)
	}
	if room := total / each; room < int64(t.options.MaxSessions) {
		t.options.MaxSessions = int(room)
		t.options.Logger.Info("the total memory limits the sessions", "max_sessions", room, "bytes_each", each)
	}
	return nil
}

func (t *sessions) workspace() string { return t.options.Sandbox.Workspace }

// acquireByHandle returns the session with a handle, or a new one for an empty handle.
func (t *sessions) acquireByHandle(ctx context.Context, handle string) (*session, error) {
	if t.options.Store != nil && handle != "" {
		if err := t.checkStored(ctx, handle); err != nil {
			return nil, err
		}
	}
	s, err := t.reserve(handle)
	if err != nil {
		return nil, err
	}
	if err = t.start(ctx, s); err == nil {
		return s, nil
	}
	if handle == "" {
		t.end(s.handle, "abandoned") // nobody will learn its handle
	}
	return nil, err
}

// reserve finds or adds a session, and keeps it from expiring until it is released.
func (t *sessions) reserve(handle string) (*session, error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	s := t.open[handle]
	switch {
	case s != nil:
	case handle != "" && t.options.Store == nil:
		return nil, errExpired
	case len(t.open) >= t.options.MaxSessions && !t.evictOne():
		return nil, fmt.Errorf("the gateway has its limit of %d sessions, all recently used, so the code was not run; try again later", t.options.MaxSessions)
	default:
		t.made++
		s = &session{handle: cmp.Or(handle, rand.Text()), number: t.made, opening: make(chan struct{}, 1), gone: make(chan struct{})}
		if t.options.Store == nil {
			s.sandbox = t.newSandbox(s)
			options := t.python
			options.Session = s.sandbox
			var err error
			if s.python, err = sandboa.New(context.Background(), options); err != nil { // it opens nothing
				return nil, err
			}
		}
		s.expiry = time.AfterFunc(t.options.IdleTimeout, func() { t.expire(s) })
		t.open[s.handle] = s
	}
	s.users++
	return s, nil
}

// newSandbox returns a session's sandbox, not yet open. The caller holds the lock.
func (t *sessions) newSandbox(s *session) *ondemand.Session {
	config, earlier := t.options.Sandbox, t.lastGone
	return ondemand.New(t.description, func(ctx context.Context) (_ sandbox.Session, err error) {
		if earlier != nil {
			<-earlier // it shares the workspace, and may still be copying files there
		}
		if t.private && s.directory == nil {
			if err = workdir.Make(t.workspace()); err != nil {
				return nil, err
			}
			if s.directory, err = scratch.New(t.workspace(), directoryPrefix, config.Keep); err != nil {
				return nil, err
			}
			config.Workspace = filepath.Join(s.directory.Path, "workspace")
		}
		return sandbox.Open(ctx, config)
	})
}

// start waits for a reserved session's sandbox. With an error, the session is released.
func (t *sessions) start(ctx context.Context, s *session) error {
	if t.options.Store != nil {
		err := t.openStored(ctx, s)
		if err != nil { // it may open next time, and must not be lost
			t.release(s)
		}
		return err
	}
	_, err := s.sandbox.Open(ctx)
	if err == nil {
		return nil
	}
	if t.release(s); ctx.Err() == nil && t.has(s.handle) {
		t.options.Logger.Warn("session did not open", "session", s.number, "error", errors.Unwrap(err))
		t.end(s.handle, "failed")
	}
	return err
}

func (t *sessions) release(s *session) {
	t.lock.Lock()
	defer t.lock.Unlock()
	s.users--
	if s.lastUsed = time.Now(); t.open[s.handle] == s {
		s.expiry.Reset(t.options.IdleTimeout)
	}
}

func (t *sessions) has(handle string) bool {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.open[handle] != nil
}

func (t *sessions) evictOne() bool {
	var oldest *session
	for _, s := range t.open {
		dispensable := t.options.Store != nil || time.Since(s.lastUsed) >= minIdleToEvict
		if s.users == 0 && dispensable && (oldest == nil || s.lastUsed.Before(oldest.lastUsed)) {
			oldest = s
		}
	}
	if oldest != nil {
		t.remove(oldest, "evicted")
	}
	return oldest != nil
}

func (t *sessions) expire(s *session) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.open[s.handle] != s || s.users > 0 || time.Since(s.lastUsed) < t.options.IdleTimeout {
		return
	}
	if t.remove(s, "expired"); len(t.open) == 0 {
		// An idle process allocates nothing, so Go would keep the garbage for minutes.
		time.AfterFunc(time.Second, debug.FreeOSMemory)
	}
}

// end is for a session that nobody can use again, so it leaves the store too.
func (t *sessions) end(handle, reason string) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if s := t.open[handle]; s != nil {
		t.remove(s, reason)
	}
	if t.options.Store != nil && handle != "" {
		t.ending.Go(func() { t.deleteStored(handle) }) // it waits for the lease of a script that is being stopped
	}
}

// endAll is for when no more sessions can be made.
func (t *sessions) endAll() {
	t.lock.Lock()
	for _, s := range slices.Collect(maps.Values(t.open)) {
		t.remove(s, "shutdown")
	}
	t.lock.Unlock()
	t.ending.Wait()
}

// remove ends a session, or puts it away in the store, and stops its script if it is running one. The caller holds the lock.
func (t *sessions) remove(s *session, reason string) {
	delete(t.open, s.handle)
	s.expiry.Stop()
	close(s.gone)
	if t.options.Store != nil {
		t.ending.Go(func() {
			if err := t.putAway(s); err != nil {
				t.options.Logger.Warn("session was not cleaned up", "session", s.number, "error", err)
			}
			t.options.Logger.Info("session put away", "session", s.number, "reason", reason)
		})
		return
	}
	gone := make(chan struct{})
	if !t.private {
		t.lastGone = gone
	}
	t.ending.Go(func() {
		defer close(gone)
		attributes := []any{"session", s.number, "reason", reason}
		err := errors.Join(s.sandbox.Close(), s.python.Close())
		if s.directory != nil && t.options.Sandbox.Keep {
			attributes = append(attributes, "directory", s.directory.Path)
		} else if s.directory != nil {
			err = errors.Join(err, s.directory.Remove())
		}
		if err != nil {
			t.options.Logger.Warn("session was not cleaned up", "session", s.number, "error", err)
		}
		t.options.Logger.Info("session ended", attributes...)
	})
}
