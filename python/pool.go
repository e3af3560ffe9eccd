package python

import (
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// MemoryPool is a memory limit that many sessions share, so that a server can
// bound their total. It is safe for concurrent use.
//
// A session gets its first megabyte regardless, and beyond that up to four
// fifths of what the others leave: one that grows without end gets MemoryError
// while there is still room for its neighbours. Garbage is given back by the
// end of each call, and the rest by [Session.Close].
// Its method Size returns the size that it was made with, and Used the bytes that sessions hold or have set aside.
type MemoryPool = protocol.MemoryPool

// NewMemoryPool returns a pool of size bytes, for the MemoryPool of [Limits].
func NewMemoryPool(size int64) *MemoryPool { return protocol.NewMemoryPool(budget.NewPool(size)) }
