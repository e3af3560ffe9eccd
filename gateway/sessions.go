package gateway

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/sandboa/sandboa/sandbox"
)

// minIdleToEvict keeps a burst of new sessions from pushing out those that are in use.
const minIdleToEvict = time.Minute

var errExpired = errors.New("this session has expired, or never existed: its variables and files are gone, and the code was not run; " +
	"leave `session` out to start a new one")

// session is one client's Python session.
type session struct {
	handle string // a secret: who has it has the session
	number int    // for the log

	opening   sync.Once
	sandbox   sandbox.Session
	openErr   error
	directory string // its own workspace, if it has one

	// The table's lock guards these.
	users    int
	lastUsed time.Time
	expiry   *time.Timer
}

// sessions is the table of those that are open.
type sessions struct {
	options *Options
	private bool // each has a workspace of its own

	lock   sync.Mutex
	open   map[string]*session
	made   int
	ending sync.WaitGroup
}

// acquireByHandle returns the session with a handle, or a new one for an empty handle.
func (t *sessions) acquireByHandle(ctx context.Context, handle string) (*session, error) {
	s, err := t.reserve(handle)
	if err != nil {
		return nil, err
	}
	return t.start(ctx, s)
}

// reserve finds or adds a session, and keeps it from expiring until it is released.
func (t *sessions) reserve(handle string) (*session, error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	s := t.open[handle]
	switch {
	case s != nil:
	case handle != "":
		return nil, errExpired
	case len(t.open) >= t.options.MaxSessions && !t.evictOne():
		return nil, fmt.Errorf("the gateway has its limit of %d sessions, all recently used, so the code was not run; try again later", t.options.MaxSessions)
	default:
		t.made++
		s = &session{handle: rand.Text(), number: t.made}
		s.expiry = time.AfterFunc(t.options.IdleTimeout, func() { t.expire(s) })
		t.open[s.handle] = s
	}
	s.users++
	return s, nil
}

// start opens a reserved session's sandbox, if this is its first use.
func (t *sessions) start(ctx context.Context, s *session) (*session, error) {
	s.opening.Do(func() {
		config := t.options.Sandbox
		if t.private {
			s.directory = filepath.Join(cmp.Or(config.Workspace, ".workspace"), "session-"+rand.Text())
			config.Workspace = s.directory
		}
		s.sandbox, s.openErr = sandbox.Open(ctx, config)
	})
	if s.openErr != nil {
		t.end(s.handle, "it did not open")
		return nil, s.openErr
	}
	return s, nil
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
		if s.users == 0 && time.Since(s.lastUsed) >= minIdleToEvict && (oldest == nil || s.lastUsed.Before(oldest.lastUsed)) {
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

func (t *sessions) end(handle, reason string) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if s := t.open[handle]; s != nil {
		t.remove(s, reason)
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

// remove ends a session, and its script if it is running one. The caller holds the lock.
func (t *sessions) remove(s *session, reason string) {
	delete(t.open, s.handle)
	s.expiry.Stop()
	t.ending.Go(func() {
		var err error
		if s.opening.Do(func() { s.openErr = errExpired }); s.openErr == nil {
			err = s.sandbox.Close()
		}
		if s.directory != "" {
			err = errors.Join(err, removeWorkspace(s.directory))
		}
		if err != nil {
			t.options.Logger.Warn("session was not cleaned up", "session", s.number, "error", err)
		}
		t.options.Logger.Info("session ended", "session", s.number, "reason", reason)
	})
}

// removeWorkspace also removes directories that a script made read-only.
func removeWorkspace(directory string) error {
	if os.RemoveAll(directory) == nil {
		return nil
	}
	_ = filepath.WalkDir(directory, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll reports what this fails to mend
		}
		return nil
	})
	return os.RemoveAll(directory)
}
