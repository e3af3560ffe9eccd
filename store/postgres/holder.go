package postgres

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/sandboa/sandboa/store/internal/entries"
)

// isHeld is true of a session whose lease has not run out, and whose holder is still connected.
const isHeld = `(expires > clock_timestamp() AND holder IN
	(SELECT classid::bigint << 32 | objid::bigint FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1))`

// A holder is an open store, as the others see it. It has a connection of its own, with an advisory lock on its id.
// The server drops that lock when the process ends, however it ends, so its sessions are free at once.
// The same connection renews all its leases in one statement, which a busy pool therefore cannot delay.
type holder struct {
	config *pgx.ConnConfig
	length time.Duration

	turn chan struct{} // guards conn and id
	conn *pgx.Conn
	id   int64

	mu      sync.Mutex
	leases  map[*lease]struct{} // nil once it is stopped
	renewal *time.Timer         // nil while nothing is to be renewed
}

func newHolder(config *pgx.ConnConfig, length time.Duration) *holder {
	return &holder{config: config, length: length, turn: make(chan struct{}, 1), leases: map[*lease]struct{}{}}
}

// use does work on the connection. If that proves broken, as after a restart of the server, it tries once on a new one.
func (h *holder) use(ctx context.Context, work func() error) error {
	select {
	case h.turn <- struct{}{}:
		defer func() { <-h.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if h.conn != nil {
		if err := work(); err == nil || !h.conn.IsClosed() {
			return err
		}
		h.conn = nil
	}
	if err := h.connect(ctx); err != nil {
		return err
	}
	return work()
}

func (h *holder) connect(ctx context.Context) error {
	h.mu.Lock()
	stopped := h.leases == nil
	h.mu.Unlock()
	if stopped {
		return entries.ErrClosed
	}
	conn, err := pgx.ConnectConfig(ctx, h.config)
	if err != nil {
		return err
	}
	// The id is new, since the server may not yet know that the last connection is gone.
	id := rand.Int64()
	if err = overrideDefaults(ctx, conn); err == nil {
		_, err = conn.Exec(ctx, `SELECT pg_advisory_lock($1)`, id)
	}
	if err != nil {
		return errors.Join(err, conn.Close(ctx))
	}
	h.conn, h.id = conn, id
	return nil
}

// appear returns the holder's id, once it is sure that others can see it.
func (h *holder) appear(ctx context.Context) (id int64, err error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	err = h.use(ctx, func() error {
		id = h.id
		// One caller's context must not break the connection that all the leases depend on.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		return h.conn.Ping(ctx)
	})
	return id, err
}

func (h *holder) add(l *lease) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.leases == nil {
		return entries.ErrClosed
	}
	h.leases[l] = struct{}{}
	if h.renewal == nil {
		h.renewal = time.AfterFunc(h.length/4, h.renew)
	}
	return nil
}

// remove reports whether the lease was being renewed.
func (h *holder) remove(l *lease) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	_, had := h.leases[l]
	delete(h.leases, l)
	return had
}

func (h *holder) renew() {
	h.mu.Lock()
	held := slices.Collect(maps.Keys(h.leases))
	if len(held) == 0 {
		h.renewal = nil
		h.mu.Unlock()
		return
	}
	h.mu.Unlock()

	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	ids, fences := fencesOf(held)
	// A row that is locked is being written, which renews it too. A failure is tried again, and the fence guards the meantime.
	_ = h.use(ctx, func() error {
		rows, _ := h.conn.Query(ctx, `
			WITH mine AS (SELECT * FROM unnest($1::bigint[], $2::bigint[]) WITH ORDINALITY AS mine (id, fence, place) WHERE `+formatKnown+`),
			renewed AS (UPDATE sandboa_sessions SET holder = $3, expires = clock_timestamp() + $4 WHERE id IN
				(SELECT id FROM sandboa_sessions s JOIN mine USING (id, fence) FOR NO KEY UPDATE OF s SKIP LOCKED))
			SELECT place FROM mine WHERE NOT EXISTS (SELECT FROM sandboa_sessions s WHERE s.id = mine.id AND s.fence = mine.fence)`,
			ids, fences, h.id, h.length)
		var place int
		_, err := pgx.ForEachRow(rows, []any{&place}, func() error {
			if l := held[place-1]; h.remove(l) {
				l.lose()
			}
			return nil
		})
		return err
	})

	h.mu.Lock()
	defer h.mu.Unlock()
	if h.leases != nil {
		h.renewal.Reset(h.length / 4)
	}
}

// stop ends the renewals, and returns the leases that are still held.
func (h *holder) stop() []*lease {
	h.mu.Lock()
	defer h.mu.Unlock()
	held := slices.Collect(maps.Keys(h.leases))
	h.leases = nil
	if h.renewal != nil {
		h.renewal.Stop()
	}
	return held
}

func (h *holder) leave() {
	h.turn <- struct{}{}
	defer func() { <-h.turn }()
	if h.conn != nil {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		_ = h.conn.Close(ctx) // the socket is closed in any case
		h.conn = nil
	}
}

func fencesOf(leases []*lease) (ids, fences []int64) {
	for _, l := range leases {
		ids, fences = append(ids, l.id), append(fences, l.fence)
	}
	return ids, fences
}
