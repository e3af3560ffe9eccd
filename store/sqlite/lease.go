package sqlite

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/store/internal/entries"
)

type lease struct {
	file     *file
	name     string
	lock     *lockFile
	lost     chan struct{}
	loseOnce sync.Once

	// mu is held through each operation, so that none is under way once Release has returned.
	mu       sync.Mutex
	row      row
	released bool
}

func (l *lease) lose()                 { l.loseOnce.Do(func() { close(l.lost) }) }
func (l *lease) Lost() <-chan struct{} { return l.lost }

// fenced does work in a transaction, if the session is as this holder left it. The caller holds mu.
func (l *lease) fenced(ctx context.Context, transact func(context.Context, func() error) error, work func() error) error {
	if l.released {
		return entries.ErrReleased
	}
	return transact(ctx, func() error {
		now, err := l.file.db.find(l.name)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if now != l.row {
			l.lose()
		}
		select {
		case <-l.lost:
			return store.ErrLeaseLost
		default:
			return work()
		}
	})
}

func (l *lease) Get(ctx context.Context, key string) (value []byte, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	db := l.file.db
	err = l.fenced(ctx, db.read, func() (err error) {
		value, err = db.get(l.row.id, key)
		return err
	})
	return value, entries.About(l.name, err)
}

func (l *lease) Keys(ctx context.Context, prefix string) (keys []string, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	db := l.file.db
	err = l.fenced(ctx, db.read, func() error {
		return db.query(`SELECT key FROM entries WHERE session = ? AND key >= ? AND key < ? ORDER BY key`,
			[]any{l.row.id, prefix, entries.PrefixEnd(prefix)}, func(s *sqlite3.Stmt) { keys = append(keys, s.ColumnText(0)) })
	})
	if err != nil {
		return nil, entries.About(l.name, err)
	}
	return keys, nil
}

func (l *lease) Commit(ctx context.Context, change store.Change) error {
	if err := entries.Check(change); err != nil {
		return entries.About(l.name, err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	db := l.file.db
	if err := l.fenced(ctx, db.write, func() error { return db.apply(l.row.id, change) }); err != nil {
		return entries.About(l.name, err)
	}
	l.row.revision++
	return nil
}

func (l *lease) Fork(ctx context.Context, name string, change store.Change) error {
	if err := errors.Join(store.CheckName(name), entries.Check(change)); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	db := l.file.db
	err := l.fenced(ctx, db.write, func() error {
		if _, err := db.find(name); err == nil {
			return store.ErrExists
		} else if !errors.Is(err, store.ErrNotFound) {
			return err
		}
		fork, err := db.insert(name)
		if err != nil {
			return err
		}
		if err := db.copy(l.row.id, fork.id); err != nil {
			return err
		}
		return db.apply(fork.id, change)
	})
	if errors.Is(err, store.ErrExists) {
		return entries.About(name, err)
	}
	return entries.About(l.name, err)
}

func (l *lease) Delete(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	db := l.file.db
	if err := l.fenced(ctx, db.write, func() error { return db.remove(l.row.id) }); err != nil {
		return entries.About(l.name, err)
	}
	l.release()
	return nil
}

func (l *lease) Release() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.release()
	return nil
}

func (l *lease) release() {
	if l.released {
		return
	}
	l.released = true
	l.lock.release()
	l.file.mu.Lock()
	defer l.file.mu.Unlock()
	delete(l.file.leases, l)
}

func (d *database) apply(session int64, change store.Change) error {
	for _, key := range change.Delete {
		if err := d.exec(`DELETE FROM entries WHERE session = ? AND key = ?`, session, key); err != nil {
			return err
		}
	}
	for _, entry := range change.Put {
		if err := d.put(session, entry); err != nil {
			return err
		}
	}
	return d.exec(`UPDATE sessions SET revision = revision + 1, updated = ?, status = coalesce(nullif(?, ''), status) WHERE id = ?`,
		time.Now().UnixMicro(), change.Status, session)
}

func (d *database) copy(from, to int64) error {
	var keys []string
	err := d.query(`SELECT key FROM entries WHERE session = ?`, []any{from}, func(s *sqlite3.Stmt) { keys = append(keys, s.ColumnText(0)) })
	if err != nil {
		return err
	}
	// INSERT ... SELECT would hold whole values in SQLite's own memory, which is small.
	for _, key := range keys {
		value, err := d.get(from, key)
		if err == nil {
			err = d.put(to, store.Entry{Key: key, Value: value})
		}
		if err != nil {
			return err
		}
	}
	return d.exec(`UPDATE sessions SET status = (SELECT status FROM sessions WHERE id = ?) WHERE id = ?`, from, to)
}

func (d *database) remove(session int64) error {
	if err := d.exec(`DELETE FROM entries WHERE session = ?`, session); err != nil {
		return err
	}
	return d.exec(`DELETE FROM sessions WHERE id = ?`, session)
}
