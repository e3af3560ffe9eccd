package postgres

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/store/internal/entries"
)

type lease struct {
	db   *database
	name string
	// id is never used again, so a lease cannot reach a later session of the same name.
	id, fence int64
	lost      chan struct{}
	loseOnce  sync.Once

	// mu is held through each operation, so that none is under way once Release has returned.
	mu       sync.Mutex
	released bool
}

func (l *lease) lose()                 { l.loseOnce.Do(func() { close(l.lost) }) }
func (l *lease) Lost() <-chan struct{} { return l.lost }

// while does work, if the lease is not known to have ended.
func (l *lease) while(work func() error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	select {
	case <-l.lost:
		return store.ErrLeaseLost
	default:
	}
	if l.released {
		return entries.ErrReleased
	}
	err := work()
	if errors.Is(err, store.ErrLeaseLost) {
		l.lose()
	}
	return err
}

func (l *lease) Get(ctx context.Context, key string) (value []byte, err error) {
	err = l.while(func() (err error) {
		value, err = l.db.get(ctx, key, store.ErrLeaseLost, `id = $2 AND fence = $3`, l.id, l.fence)
		return err
	})
	return value, entries.About(l.name, err)
}

func (l *lease) Keys(ctx context.Context, prefix string) (keys []string, err error) {
	err = l.while(func() error {
		var key []byte
		found, err := l.db.query(ctx, `SELECT key FROM sandboa_sessions LEFT JOIN sandboa_entries ON session = id AND key >= $3 AND key < $4
			WHERE id = $1 AND fence = $2 AND `+formatKnown+` ORDER BY key`,
			[]any{l.id, l.fence, []byte(prefix), []byte(entries.PrefixEnd(prefix))}, []any{&key}, func() {
				if key != nil {
					keys = append(keys, string(key))
				}
			})
		if err == nil && found == 0 {
			return store.ErrLeaseLost
		}
		return err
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
	parts := split(change)
	apply := func(conn *pgx.Conn) error { return l.apply(ctx, conn, l.id, l.fence, parts) }
	return entries.About(l.name, l.write(ctx, func(conn *pgx.Conn) error {
		if len(parts) == 1 {
			return apply(conn)
		}
		return l.transact(ctx, conn, apply)
	}))
}

func (l *lease) Fork(ctx context.Context, name string, change store.Change) error {
	if err := errors.Join(store.CheckName(name), entries.Check(change)); err != nil {
		return err
	}
	err := l.write(ctx, func(conn *pgx.Conn) error {
		return l.transact(ctx, conn, func(conn *pgx.Conn) error {
			var fork int64
			err := conn.QueryRow(ctx, `
				WITH held AS (UPDATE sandboa_sessions SET expires = clock_timestamp() + $3 WHERE id = $1 AND fence = $2 AND `+formatKnown+` RETURNING status),
				fork AS (INSERT INTO sandboa_sessions (name, status) SELECT $4, status FROM held RETURNING id),
				copied AS (INSERT INTO sandboa_entries SELECT fork.id, key, checksum, value FROM fork, sandboa_entries WHERE session = $1)
				SELECT id FROM fork`, l.id, l.fence, l.db.leaseLength, name).Scan(&fork)
			if err != nil {
				return err
			}
			return l.apply(ctx, conn, fork, 0, split(change))
		})
	})
	if codeOf(err) == uniqueViolation {
		return entries.About(name, store.ErrExists)
	}
	return entries.About(l.name, err)
}

func (l *lease) Delete(ctx context.Context) error {
	return entries.About(l.name, l.write(ctx, func(conn *pgx.Conn) error {
		err := conn.QueryRow(ctx, `DELETE FROM sandboa_sessions WHERE id = $1 AND fence = $2 AND `+formatKnown+` RETURNING id`,
			l.id, l.fence).Scan(new(int64))
		if err == nil {
			l.released = true
			l.db.holder.remove(l)
		}
		return err
	}))
}

func (l *lease) Release() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.released {
		return nil
	}
	l.released = true
	l.db.holder.remove(l)
	return entries.About(l.name, l.db.release(l))
}

// write runs statements that give no row unless they pass the fence.
func (l *lease) write(ctx context.Context, work func(*pgx.Conn) error) error {
	return l.while(func() error {
		conn, err := l.db.pool.Acquire(ctx)
		if err != nil {
			return l.db.explain(ctx, err)
		}
		err = work(conn.Conn())
		broken := conn.Conn().IsClosed()
		conn.Release()
		switch {
		case errors.Is(err, pgx.ErrNoRows):
			if err := l.db.checkFormat(ctx); err != nil {
				return l.db.explain(ctx, err)
			}
			return store.ErrLeaseLost
		case err != nil && broken && !pgconn.SafeToRetry(err):
			// The holder no longer knows what is stored, and the write might yet arrive after its next one.
			l.lose()
			l.db.holder.remove(l)
			return fmt.Errorf("the connection broke during a write, which may have been made; open the session again: %w", errors.Join(err, ctx.Err()))
		}
		return l.db.explain(ctx, err)
	})
}

// transact has the server end the transaction if this process freezes in it, so that it keeps no row locked beyond its lease.
func (l *lease) transact(ctx context.Context, conn *pgx.Conn, work func(*pgx.Conn) error) error {
	_, err := conn.Exec(ctx, fmt.Sprintf(`BEGIN; SET LOCAL idle_in_transaction_session_timeout = %d`, l.db.leaseLength.Milliseconds()))
	if err == nil {
		err = work(conn)
	}
	end := `COMMIT`
	if err != nil {
		end = `ROLLBACK`
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience+l.db.leaseLength)
	defer cancel()
	if _, ending := conn.Exec(ctx, end); err == nil {
		return ending
	}
	return err
}

func (l *lease) apply(ctx context.Context, conn *pgx.Conn, session, fence int64, parts []*part) error {
	for _, p := range parts {
		err := conn.QueryRow(ctx, `
			WITH held AS (UPDATE sandboa_sessions SET updated = clock_timestamp(), expires = clock_timestamp() + $3, status = coalesce(nullif($4, ''), status)
				WHERE id = $1 AND fence = $2 AND `+formatKnown+` RETURNING id),
			deleted AS (DELETE FROM sandboa_entries WHERE session = (SELECT id FROM held) AND key = ANY ($5)),
			put AS (INSERT INTO sandboa_entries SELECT * FROM held, unnest($6::bytea[], $7::bigint[], $8::bytea[])
				ON CONFLICT (session, key) DO UPDATE SET checksum = excluded.checksum, value = excluded.value)
			SELECT id FROM held`, session, fence, l.db.leaseLength, p.status, p.deleted, p.keys, p.checksums, p.values).Scan(new(int64))
		if err != nil {
			return err
		}
	}
	return nil
}

// A part is as much of a change as one statement carries.
type part struct {
	status                string
	deleted, keys, values [][]byte
	checksums             []int64
	size                  int
}

// partSize bounds the copies that pgx and the server make. A larger value has a part to itself.
const partSize = 4 << 20

// split names each key once, since a statement cannot change a row twice.
func split(change store.Change) []*part {
	last := make(map[string]int, len(change.Put))
	for i, entry := range change.Put {
		last[entry.Key] = i
	}
	p := &part{status: change.Status}
	parts := []*part{p}
	for _, key := range change.Delete {
		if _, put := last[key]; !put {
			p.deleted = append(p.deleted, []byte(key))
		}
	}
	for i, entry := range change.Put {
		if last[entry.Key] != i {
			continue
		}
		size := len(entry.Key) + len(entry.Value)
		if p.size > 0 && p.size+size > partSize {
			p = &part{}
			parts = append(parts, p)
		}
		if entry.Value == nil {
			entry.Value = []byte{} // nil is NULL
		}
		p.keys, p.values = append(p.keys, []byte(entry.Key)), append(p.values, entry.Value)
		p.checksums = append(p.checksums, entries.Checksum(entry.Key, entry.Value))
		p.size += size
	}
	return parts
}
