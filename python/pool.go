package python

import "github.com/sandboa/sandboa/internal/py/support/budget"

// MemoryPool is a memory limit that many sessions share, so that a server can
// bound their total. It is safe for concurrent use.
//
// A session gets its first megabyte regardless, and beyond that up to four
// fifths of what the others leave: one that grows without end gets MemoryError
// while there is still room for its neighbours. Garbage is given back by the
// end of each call, and the rest by [Session.Close].
type MemoryPool budget.Pool

// NewMemoryPool returns a pool of size bytes, for [Limits.MemoryPool].
func NewMemoryPool(size int64) *MemoryPool { return (*MemoryPool)(budget.NewPool(size)) }

// Size returns the size that the pool was made with.
func (p *MemoryPool) Size() int64 { return (*budget.Pool)(p).Limit() }

// Used returns the bytes that sessions hold, or that running ones have set aside.
func (p *MemoryPool) Used() int64 { return (*budget.Pool)(p).Held() }
