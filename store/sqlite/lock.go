package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// A lockFile shows that a session is held. The system drops the lock when its process ends, however it ends and in
// whatever container, so no process id is needed. The file's time of change is set ahead, to when the lease runs out.
type lockFile struct {
	mu      sync.Mutex
	lock    *flock.Flock
	renewal *time.Timer // nil once it is released
}

func (d *database) lockPath(session row) string {
	return filepath.Join(d.locks, fmt.Sprintf("%d-%d", session.id, session.fence))
}

type holderState int

const (
	absent holderState = iota
	working
	frozen // alive, but late to renew
)

func holderOf(path string) (holderState, error) {
	// The lock is shared, so that two who look do not take each other for the holder.
	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	free, err := probe.TryRLock()
	if free {
		return absent, probe.Close()
	}
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(path)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return absent, nil
	case err != nil:
		return absent, err
	case info.ModTime().After(time.Now()):
		return working, nil
	}
	return frozen, nil
}

// takeLock takes a lock file that has no holder, and keeps renewing it. If the file is removed, it calls lost.
func takeLock(ctx context.Context, path string, length time.Duration, lost func()) (*lockFile, error) {
	lock, err := waitForLock(ctx, path)
	if err != nil {
		return nil, err
	}
	extend := func() error { return os.Chtimes(path, time.Time{}, time.Now().Add(length)) }
	if err := extend(); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	l := &lockFile{lock: lock}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.renewal = time.AfterFunc(length/4, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		switch {
		case l.renewal == nil:
		case errors.Is(extend(), fs.ErrNotExist):
			lost()
		default:
			l.renewal.Reset(length / 4)
		}
	})
	return l, nil
}

func waitForLock(ctx context.Context, path string) (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := flock.New(path, flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return nil, fmt.Errorf("locking %s: %w", path, err)
	}
	return lock, nil
}

func (l *lockFile) release() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.renewal.Stop()
	l.renewal = nil
	// Once the lock is dropped the file may be the next holder's. Windows removes no file that anyone has open.
	if runtime.GOOS == "windows" {
		defer removeLock(l.lock.Path())
	} else {
		removeLock(l.lock.Path())
	}
	_ = l.lock.Close()
}

// removeLock only tidies: a file that is left has no lock, or a fencing number that is past.
func removeLock(path string) { _ = os.Remove(path) }
