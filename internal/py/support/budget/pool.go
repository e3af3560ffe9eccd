package budget

import "sync"

// PoolExemption is the memory that a session always gets, however full its pool is.
const PoolExemption = 1 << 20

// Pool is a memory limit that many budgets share. It is safe for concurrent use.
//
// A session may hold four fifths of what the others leave. So the one that
// grows without end is refused while there is still room for its neighbours.
type Pool struct {
	limit int64

	lock sync.Mutex
	held int64
}

// NewPool returns a pool of limit bytes.
func NewPool(limit int64) *Pool { return &Pool{limit: limit} }

// Limit returns the pool's size.
func (p *Pool) Limit() int64 { return p.limit }

// Held returns the bytes that sessions hold, or may allocate without asking again.
func (p *Pool) Held() int64 {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.held
}

// Adjust counts memory that sessions in other processes have taken, or with a negative number given back.
func (p *Pool) Adjust(bytes int64) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.held += bytes
}

// grantFromPool is grant, for a limit that the other sessions lower.
func (b *Budget) grantFromPool(live, request, limit int64) Grant {
	p := b.limits.Pool
	p.lock.Lock()
	defer p.lock.Unlock()
	p.held -= b.lease
	left := max(p.limit-p.held, 0)
	g := grant(live, request, min(limit, PoolExemption+left-left/5))
	if !g.Refused {
		live += request
	}
	// Room is denied to the others even if it only fills with garbage, so it is taken in small steps.
	g.Room = min(g.Room, max(live/2, PoolExemption))
	b.lease = max(live+g.Room-PoolExemption, 0)
	p.held += b.lease
	return g
}

// Settle gives the pool back all but what is live, between two calls.
func (b *Budget) Settle() {
	if b.lease > 0 {
		live := b.Live()
		lease := min(b.lease, max(live-PoolExemption, 0))
		b.setRoom(min(b.room, lease+PoolExemption-live))
		b.shrinkLease(lease)
	}
}

// Release gives the pool back everything, when the session is dropped.
func (b *Budget) Release() {
	if b.lease > 0 {
		b.shrinkLease(0)
	}
}

func (b *Budget) shrinkLease(lease int64) {
	p := b.limits.Pool
	p.lock.Lock()
	defer p.lock.Unlock()
	p.held -= b.lease - lease
	b.lease = lease
}
