// Package store is the contract between durable sessions and the places that keep them.
//
// A store knows nothing of Python. It keeps named sessions, each a set of entries, and lets one
// process at a time write to each. The packages sqlite and postgres implement it, and storetest checks one.
package store

import (
	"context"
	"errors"
	"time"
)

var (
	// ErrNotFound says that there is no such session, or no such entry.
	ErrNotFound = errors.New("not found")
	// ErrExists says that a session of that name exists already.
	ErrExists = errors.New("it exists already")
	// ErrHeld says that another holder has the session's lease.
	ErrHeld = errors.New("it is in use")
	// ErrLeaseLost says that the lease has passed to another holder, so that nothing was written.
	ErrLeaseLost = errors.New("another process has taken it over")
	// ErrDamaged says that what is stored is not what was written.
	ErrDamaged = errors.New("the store is damaged")
	// ErrNewer says that a later release wrote the store or the session.
	ErrNewer = errors.New("it was written by a newer sandboa")
)

// Store keeps sessions. It is safe for concurrent use, by goroutines and by processes.
type Store interface {
	// Acquire takes a session's lease, and does not wait for it: if it is held, the error is an [ErrHeld].
	// A lease whose holder has died on this host, or has not been renewed in time, is free.
	// A session that does not exist is made if create is set, and is otherwise an [ErrNotFound].
	Acquire(ctx context.Context, name string, create bool) (Lease, error)
	// Get reads one entry without the lease.
	Get(ctx context.Context, name, key string) ([]byte, error)
	// Info describes one session.
	Info(ctx context.Context, name string) (Info, error)
	// List describes every session, in the order of their names.
	List(ctx context.Context) ([]Info, error)
	// Expire deletes the sessions that are not held and were last changed longer ago than idle. It returns how many.
	Expire(ctx context.Context, idle time.Duration) (int, error)
	// Close releases the leases that were acquired through it.
	Close() error
}

// Info describes a session.
type Info struct {
	Name string
	// Status is what the last [Change] that had one said.
	Status           string
	Created, Updated time.Time
	// Bytes is the size of its entries' values.
	Bytes int64
	// Held reports whether someone has its lease.
	Held bool
}

// Lease is the sole right to change a session. It renews itself until it is released. It has a fencing
// number, which every write carries, so a holder that was frozen while the lease passed to another writes
// nothing: it gets an [ErrLeaseLost]. It is safe for concurrent use.
type Lease interface {
	// Get reads one entry. If there is none, the error is an [ErrNotFound].
	Get(ctx context.Context, key string) ([]byte, error)
	// Keys lists the entries whose keys start with prefix, in the order of their bytes.
	Keys(ctx context.Context, prefix string) ([]string, error)
	// Commit makes the whole change or none of it. Once it has returned, the change survives a crash.
	Commit(ctx context.Context, change Change) error
	// Fork makes a new session with a copy of every entry and of the status, and with change applied to that copy, all at once.
	Fork(ctx context.Context, name string, change Change) error
	// Delete removes the session with all its entries, and releases the lease.
	Delete(ctx context.Context) error
	// Lost is closed when the lease is known to have passed to another holder.
	Lost() <-chan struct{}
	// Release lets others acquire the session. A second call does nothing.
	Release() error
}

// Change is one write to a session. Entries are deleted first, and then put.
type Change struct {
	Delete []string
	Put    []Entry
	// Status, unless it is empty, replaces the session's.
	Status string
}

// Entry is a value under a key. A key is short UTF-8 text with no NUL.
type Entry struct {
	Key   string
	Value []byte
}
