// Package sqlite keeps durable sessions in one SQLite file, which any number of processes on one host may share.
// Importing it lets [store.Open] take a file's path. It needs no cgo.
package sqlite

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/store/internal/entries"
)

func init() {
	store.Register(store.Paths, func(ctx context.Context, path string) (store.Store, error) { return Open(ctx, path) })
}

// An Option changes how a store is opened.
type Option func(*file)

// WithLease sets how long the sessions of a process that is alive but frozen stay held. The default is 30 seconds.
func WithLease(length time.Duration) Option { return func(f *file) { f.leaseLength = length } }

// Open opens the store in a file. If there is none it makes one, and any missing directory, for the user alone.
// A file that is not a store, or is a newer or a damaged one, is refused and left as it is.
func Open(ctx context.Context, path string, options ...Option) (store.Store, error) {
	f := &file{leaseLength: entries.DefaultLease, leases: map[*lease]struct{}{}}
	for _, option := range options {
		option(f)
	}
	if err := entries.CheckLease(f.leaseLength); err != nil {
		return nil, err
	}
	var err error
	if f.db, err = openDatabase(ctx, path); err != nil {
		return nil, fmt.Errorf("cannot open the store %s: %w", path, err)
	}
	return f, nil
}

type file struct {
	db          *database
	leaseLength time.Duration

	mu     sync.Mutex
	leases map[*lease]struct{} // nil once the store is closed
}

// File is for [store.FileOf].
func (f *file) File() string { return f.db.path }

// A row identifies a session, and says who may write to it.
type row struct {
	// id is never used again, so a lease cannot reach a later session of the same name.
	id int64
	// fence goes up when the session is taken from a holder that is still alive. A dead one needs no fencing,
	// so opening a session writes nothing, and a store that then proves damaged has not been touched.
	fence int64
	// revision goes up with every write, so that there is one writer even if someone removes the lock files.
	revision int64
}

func (d *database) find(name string) (found row, err error) {
	err = d.query(`SELECT id, fence, revision FROM sessions WHERE name = ?`, []any{name}, func(s *sqlite3.Stmt) {
		found = row{s.ColumnInt64(0), s.ColumnInt64(1), s.ColumnInt64(2)}
	})
	if err == nil && found.id == 0 {
		err = store.ErrNotFound
	}
	return found, err
}

func (d *database) insert(name string) (row, error) {
	err := d.exec(`INSERT INTO sessions (name, created, updated) VALUES (?1, ?2, ?2)`, name, time.Now().UnixMicro())
	return row{id: d.conn.LastInsertRowID()}, err
}

func (f *file) Acquire(ctx context.Context, name string, create bool) (store.Lease, error) {
	if err := store.CheckName(name); err != nil {
		return nil, err
	}
	l := &lease{file: f, name: name, lost: make(chan struct{})}
	var superseded string
	// The database's write lock also orders all who would take a lock file.
	err := f.db.write(ctx, func() (err error) {
		l.row, err = f.db.find(name)
		if create && errors.Is(err, store.ErrNotFound) {
			l.row, err = f.db.insert(name)
		}
		if err != nil {
			return err
		}
		switch state, err := holderOf(f.db.lockPath(l.row)); {
		case err != nil:
			return err
		case state == working:
			return store.ErrHeld
		case state == frozen:
			superseded = f.db.lockPath(l.row)
			l.row.fence++
			if err := f.db.exec(`UPDATE sessions SET fence = ? WHERE id = ?`, l.row.fence, l.row.id); err != nil {
				return err
			}
		}
		l.lock, err = takeLock(ctx, f.db.lockPath(l.row), f.leaseLength, l.lose)
		return err
	})
	if err == nil {
		err = f.add(l)
	}
	if err != nil {
		if l.lock != nil {
			l.lock.release()
		}
		return nil, entries.About(name, err)
	}
	if superseded != "" {
		removeLock(superseded)
	}
	return l, nil
}

func (f *file) add(l *lease) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.leases == nil {
		return entries.ErrClosed
	}
	f.leases[l] = struct{}{}
	return nil
}

func (f *file) Get(ctx context.Context, name, key string) (value []byte, err error) {
	if err := store.CheckName(name); err != nil {
		return nil, err
	}
	err = f.db.read(ctx, func() error {
		session, err := f.db.find(name)
		if err == nil {
			value, err = f.db.get(session.id, key)
		}
		return err
	})
	return value, entries.About(name, err)
}

func (f *file) Info(ctx context.Context, name string) (store.Info, error) {
	if err := store.CheckName(name); err != nil {
		return store.Info{}, err
	}
	found, err := f.describe(ctx, `WHERE name = ?`, name)
	if err == nil && len(found) == 0 {
		err = store.ErrNotFound
	}
	if err != nil {
		return store.Info{}, entries.About(name, err)
	}
	return found[0], nil
}

func (f *file) List(ctx context.Context) ([]store.Info, error) {
	return f.describe(ctx, `ORDER BY name`)
}

func (f *file) describe(ctx context.Context, which string, arguments ...any) ([]store.Info, error) {
	var infos []store.Info
	var rows []row
	err := f.db.read(ctx, func() error {
		return f.db.query(`SELECT id, fence, name, status, created, updated,
			(SELECT sum(length(value)) FROM entries WHERE session = sessions.id) FROM sessions `+which, arguments, func(s *sqlite3.Stmt) {
			rows = append(rows, row{id: s.ColumnInt64(0), fence: s.ColumnInt64(1)})
			infos = append(infos, store.Info{
				Name: s.ColumnText(2), Status: s.ColumnText(3), Bytes: s.ColumnInt64(6),
				Created: time.UnixMicro(s.ColumnInt64(4)), Updated: time.UnixMicro(s.ColumnInt64(5)),
			})
		})
	})
	if err != nil {
		return nil, err
	}
	for i, session := range rows {
		state, err := holderOf(f.db.lockPath(session))
		if err != nil {
			return nil, err
		}
		infos[i].Held = state == working
	}
	return infos, nil
}

func (f *file) Expire(ctx context.Context, idle time.Duration) (int, error) {
	// A transaction takes a few sessions, so that the other processes get their turns.
	const batch = 200
	before := time.Now().Add(-idle).UnixMicro()
	var total int
	for after, more := int64(0), true; more; {
		var locks []string
		err := f.db.write(ctx, func() error {
			var old []row
			err := f.db.query(`SELECT id, fence FROM sessions WHERE id > ? AND updated < ? ORDER BY id LIMIT ?`, []any{after, before, int64(batch)},
				func(s *sqlite3.Stmt) { old = append(old, row{id: s.ColumnInt64(0), fence: s.ColumnInt64(1)}) })
			if err != nil {
				return err
			}
			more = len(old) == batch
			for _, session := range old {
				after = session.id
				state, err := holderOf(f.db.lockPath(session))
				if err == nil && state != working {
					locks = append(locks, f.db.lockPath(session))
					err = f.db.remove(session.id)
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return total, err
		}
		total += len(locks)
		for _, path := range locks {
			removeLock(path)
		}
	}
	return total, nil
}

func (f *file) Close() error {
	f.mu.Lock()
	held := slices.Collect(maps.Keys(f.leases))
	f.leases = nil
	f.mu.Unlock()
	var errs []error
	for _, l := range held {
		errs = append(errs, l.Release())
	}
	return errors.Join(append(errs, f.db.close())...)
}
