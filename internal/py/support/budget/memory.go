package budget

import (
	"cmp"
	"context"
	"math"
	"math/bits"
)

const (
	// MaxAllocation bounds one allocation even when memory has no cap, so that sizes fit an int32.
	MaxAllocation = math.MaxInt32
	// minRoom lets `del big` compile and run in a session that is at its cap.
	minRoom = 64 << 10
	// maxUnmeasured makes a session with a high cap, or none, still drop the garbage in its caches now and then.
	maxUnmeasured = 1 << 30
)

// Charge accounts for n bytes that are about to be allocated and will be
// reachable from Python values. A negative n is an overflowed size, and fails.
func (b *Budget) Charge(n int) error {
	if uint(n) > MaxAllocation {
		return ErrMemory
	}
	b.fuel -= n / bytesPerStep
	b.room -= int64(n)
	if b.room < 0 {
		return b.recount(int64(n))
	}
	return nil
}

// ChargeItems is Charge for count items of a size, safe from overflow.
func (b *Budget) ChargeItems(count, size int) error { return b.Charge(Product(count, size)) }

// Product multiplies two sizes. It returns a size that no charge accepts on overflow.
func Product(count, size int) int {
	high, product := bits.Mul64(uint64(count), uint64(size))
	if count|size < 0 || high != 0 || product > MaxAllocation {
		return -1
	}
	return int(product)
}

// Note accounts for an allocation that is small, or no larger than data that
// is already counted. If it passes the cap, the next Tick fails.
func (b *Budget) Note(n int) {
	b.room -= int64(n)
	if b.room < 0 {
		b.fuel = -1
	}
}

// Reserve is Charge for native scratch memory that no Python value reaches. It
// counts as live until ReleaseTo, which the interpreter calls when the running
// native function returns.
func (b *Budget) Reserve(n int) error {
	if err := b.Charge(n); err != nil {
		return err
	}
	b.reserved += int64(n)
	return nil
}

// Reserved returns the bytes now reserved, as a mark for ReleaseTo.
func (b *Budget) Reserved() int64 { return b.reserved }

// ReleaseTo drops every reservation made since Reserved returned mark.
func (b *Budget) ReleaseTo(mark int64) { b.reserved = mark }

// Charged returns all the bytes that were ever accounted for, garbage included.
func (b *Budget) Charged() int64 { return b.granted - b.room }

// Live measures the session's memory now.
func (b *Budget) Live() int64 { return b.liveUntil(context.Background()) }

func (b *Budget) liveUntil(ctx context.Context) int64 {
	if b.measure == nil {
		return b.reserved
	}
	return b.reserved + b.measure(ctx)
}

func (b *Budget) memoryLimit() int64 { return cmp.Or(b.limits.Memory, math.MaxInt64/4) }

func (b *Budget) setRoom(room int64) {
	b.granted += room - b.room
	b.room = room
}

// makeRoomToCleanUp lets a call start in a session that is at its cap, unless
// earlier calls have used that room to grow far beyond it.
func (b *Budget) makeRoomToCleanUp() {
	if b.room >= minRoom {
		return
	}
	limit := b.memoryLimit()
	if b.unseen += minRoom - max(b.room, 0); b.unseen > limit/16 {
		if b.Live() > limit+limit/2+4*minRoom {
			return
		}
		b.unseen = 0
	}
	b.setRoom(minRoom)
}

// recount replaces the running total, which includes garbage, by what is
// really live, and decides whether request more bytes fit.
func (b *Budget) recount(request int64) error {
	limit := b.memoryLimit()
	if b.room += request; request > limit {
		return ErrMemory
	}
	b.clock.pin()
	if err := b.Stopped(); err != nil {
		return err
	}
	live := b.liveByChance()
	if err := b.Stopped(); err != nil {
		return err
	}
	if b.replaying {
		limit += limit / replayMemoryShare
	}
	var g Grant
	if b.limits.Pool == nil {
		g = grant(live, request, limit)
	} else {
		g = b.grantFromPool(live, request, limit)
	}
	b.setRoom(g.Room)
	if b.witness != nil {
		g = b.witness.Measured(request, g)
		b.ImposeRoom(g.Room)
	}
	switch {
	case g.Fatal:
		return b.halt(ErrMemory)
	case g.Refused:
		return ErrMemory
	}
	b.granted += request
	return nil
}

// grant decides on a request, and on the room that is left until the next recount.
func grant(live, request, limit int64) Grant {
	// The slack keeps a session near its cap from being measured at every allocation.
	slack := limit / 16
	if live+request <= limit {
		return Grant{Room: min(max(limit-live-request, slack), max(live, maxUnmeasured))}
	}
	if live > limit+limit/4+minRoom {
		// The script catches MemoryError and keeps growing in the room left for cleaning up.
		return Grant{Refused: true, Fatal: true}
	}
	return Grant{Room: max(min(slack, limit+slack-live), minRoom), Refused: true}
}
