// Package postgres keeps durable sessions in PostgreSQL, which any number of hosts may share.
// Importing it lets [store.Open] take a postgres:// or postgresql:// URL.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/store/internal/entries"
)

func init() {
	store.Register("postgres", Open)
	store.Register("postgresql", Open)
}

// Open opens the store in the database at a URL, and makes its three tables if there are none. The URL is libpq's,
// and the PG variables and ~/.pgpass fill in what it leaves out. Its parameter lease, such as ?lease=10s, sets how
// long the sessions of a process that is frozen or cut off stay held. The default is 30 seconds.
//
// A newer or damaged store is refused and left as it is. No error holds the password.
func Open(ctx context.Context, location string) (store.Store, error) {
	config, length, err := parseLocation(location)
	if err != nil {
		return nil, fmt.Errorf("cannot use the store's URL: %w", err)
	}
	d := &database{leaseLength: length}
	d.holder = newHolder(config.ConnConfig, length)
	if d.pool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config); err == nil {
		if err = d.setUp(ctx); err != nil {
			d.pool.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the store %s: %w", describeLocation(config.ConnConfig), err)
	}
	return d, nil
}

// All times come from the server's clock, so the hosts' clocks need not agree.
type database struct {
	pool        *pgxpool.Pool
	holder      *holder
	leaseLength time.Duration
	closed      atomic.Bool
}

// query runs a statement that has the condition formatKnown, and returns how many rows it gave.
// It scans each row into columns, and then calls each, if there is one.
func (d *database) query(ctx context.Context, sql string, arguments, columns []any, each func()) (int, error) {
	rows, _ := d.pool.Query(ctx, sql, arguments...) // the rows repeat its error
	var count int
	_, err := pgx.ForEachRow(rows, columns, func() error {
		count++
		if each != nil {
			each()
		}
		return nil
	})
	if err == nil && count == 0 {
		err = d.checkFormat(ctx)
	}
	return count, d.explain(ctx, err)
}

func (d *database) Acquire(ctx context.Context, name string, create bool) (store.Lease, error) {
	if err := store.CheckName(name); err != nil {
		return nil, err
	}
	l := &lease{db: d, name: name, lost: make(chan struct{})}
	if err := d.take(ctx, l, create); err != nil {
		return nil, entries.About(name, err)
	}
	if err := d.holder.add(l); err != nil {
		return nil, entries.About(name, err)
	}
	return l, nil
}

func (d *database) take(ctx context.Context, l *lease, create bool) error {
	id, err := d.holder.appear(ctx)
	if err != nil {
		return d.explain(ctx, err)
	}
	arguments := []any{l.name, id, d.leaseLength}
	// The row may change while the statement waits for it. Comparing the fence keeps a
	// new holder from being judged by a list of the living that was made before it came.
	var taken bool
	found, err := d.query(ctx, `
		WITH seen AS MATERIALIZED (SELECT id, fence, `+isHeld+` AS held FROM sandboa_sessions WHERE name = $1 AND `+formatKnown+`),
		taken AS (UPDATE sandboa_sessions s SET fence = s.fence + 1, holder = $2, expires = clock_timestamp() + $3
			FROM seen WHERE s.id = seen.id AND s.fence = seen.fence AND NOT seen.held RETURNING s.id)
		SELECT id, fence + 1, EXISTS (SELECT FROM taken) FROM seen`, arguments, []any{&l.id, &l.fence, &taken}, nil)
	if err == nil && found == 0 {
		if !create {
			return store.ErrNotFound
		}
		found, err = d.query(ctx, `INSERT INTO sandboa_sessions (name, holder, expires) SELECT $1, $2, clock_timestamp() + $3
			WHERE `+formatKnown+` ON CONFLICT DO NOTHING RETURNING id, fence`, arguments, []any{&l.id, &l.fence}, nil)
		taken = found > 0
	}
	if err == nil && !taken {
		return store.ErrHeld
	}
	return err
}

func (d *database) Get(ctx context.Context, name, key string) ([]byte, error) {
	if err := store.CheckName(name); err != nil {
		return nil, err
	}
	value, err := d.get(ctx, key, store.ErrNotFound, `name = $2`, name)
	return value, entries.About(name, err)
}

// get reads an entry of the session that a condition selects, or returns absent if it selects none.
func (d *database) get(ctx context.Context, key string, absent error, which string, arguments ...any) ([]byte, error) {
	if err := entries.CheckKey(key); err != nil {
		return nil, err
	}
	var value []byte
	var checksum *int64
	found, err := d.query(ctx, `SELECT checksum, value FROM sandboa_sessions LEFT JOIN sandboa_entries ON session = id AND key = $1
		WHERE `+which+` AND `+formatKnown, append([]any{[]byte(key)}, arguments...), []any{&checksum, &value}, nil)
	switch {
	case err != nil:
		return nil, err
	case found == 0:
		return nil, absent
	case checksum == nil:
		return nil, entries.Missing(key)
	}
	if err := entries.Verify(key, value, *checksum); err != nil {
		return nil, err
	}
	return value, nil
}

func (d *database) Info(ctx context.Context, name string) (store.Info, error) {
	if err := store.CheckName(name); err != nil {
		return store.Info{}, err
	}
	found, err := d.describe(ctx, `AND name = $1`, name)
	if err == nil && len(found) == 0 {
		err = store.ErrNotFound
	}
	if err != nil {
		return store.Info{}, entries.About(name, err)
	}
	return found[0], nil
}

func (d *database) List(ctx context.Context) ([]store.Info, error) {
	return d.describe(ctx, `ORDER BY name`)
}

func (d *database) describe(ctx context.Context, which string, arguments ...any) ([]store.Info, error) {
	var infos []store.Info
	var info store.Info
	_, err := d.query(ctx, `SELECT name, status, created, updated, `+isHeld+`,
		(SELECT coalesce(sum(octet_length(value)), 0) FROM sandboa_entries WHERE session = id)
		FROM sandboa_sessions WHERE `+formatKnown+` `+which, arguments,
		[]any{&info.Name, &info.Status, &info.Created, &info.Updated, &info.Held, &info.Bytes}, func() { infos = append(infos, info) })
	if err != nil {
		return nil, err
	}
	return infos, nil
}

func (d *database) Expire(ctx context.Context, idle time.Duration) (int, error) {
	var before time.Time
	if _, err := d.query(ctx, `SELECT now() - $1::interval`, []any{idle}, []any{&before}, nil); err != nil {
		return 0, err
	}
	var total int
	for {
		// A statement takes a few sessions, so that none stays locked for long. The fence is compared as in take.
		deleted, err := d.query(ctx, `
			WITH seen AS MATERIALIZED (SELECT id, fence FROM sandboa_sessions WHERE updated < $1 AND NOT `+isHeld+` AND `+formatKnown+` LIMIT 200),
			locked AS (SELECT id FROM sandboa_sessions s JOIN seen USING (id, fence) WHERE updated < $1 FOR UPDATE OF s SKIP LOCKED)
			DELETE FROM sandboa_sessions WHERE id IN (SELECT id FROM locked) RETURNING id`, []any{before}, []any{new(int64)}, nil)
		if err != nil || deleted == 0 {
			return total, err
		}
		total += deleted
	}
}

func (d *database) Close() error {
	held := d.holder.stop()
	for _, l := range held {
		l.mu.Lock()
		l.released = true
		l.mu.Unlock()
	}
	err := d.release(held...)
	d.closed.Store(true)
	d.holder.leave()
	d.pool.Close()
	return err
}

// release frees sessions. If it fails they are free once their leases run out, since nothing renews them.
func (d *database) release(leases ...*lease) error {
	if len(leases) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	ids, fences := fencesOf(leases)
	_, err := d.pool.Exec(ctx, `UPDATE sandboa_sessions s SET fence = s.fence + 1, holder = 0, expires = '-infinity'
		FROM unnest($1::bigint[], $2::bigint[]) AS mine (id, fence) WHERE s.id = mine.id AND s.fence = mine.fence AND `+formatKnown, ids, fences)
	if err = d.explain(ctx, err); errors.Is(err, entries.ErrClosed) {
		return nil // the holder has left, which frees them too
	}
	return err
}
