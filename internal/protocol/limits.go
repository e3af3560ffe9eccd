package protocol

import (
	"cmp"
	"fmt"
	"io/fs"
	"time"
)

// Mount shows scripts a read-only directory. Set Dir or FS.
type Mount struct {
	// Path is where scripts see it, such as /docs.
	Path string
	// Dir is a host directory. One that does not exist is skipped.
	Dir string
	FS  fs.FS
}

// Limits bound what scripts can use. Zero selects a field's default, and a negative value removes the limit.
type Limits struct {
	// MaxDuration is CPU time, summed over the session's calls (60 s). Waiting
	// does not count. Once it is spent the script ends with a TimeoutError that
	// it cannot catch, and the session starts afresh.
	MaxDuration time.Duration
	// Timeout is the wall-clock time of one call (300 s). It ends the script and keeps the variables.
	// It stands still while a tool call waits for the user's approval.
	Timeout time.Duration
	// MaxMemory is live memory in bytes (256 MB); passing it raises MemoryError.
	MaxMemory int64
	// MemoryPool, if set, also bounds the memory of this session together with others.
	MemoryPool *MemoryPool
	// MaxDisk is the bytes that a session may add to /workspace and /tmp (1 GB); passing it raises OSError.
	MaxDisk int64
	// MaxFiles is the files and directories that a session may add (100,000); passing it raises OSError.
	MaxFiles int
	// MaxOpenFiles is the open files that a script can hold at once (1,024); passing it raises OSError.
	MaxOpenFiles int
	// MaxCalls is the number of host function calls in one call (100,000).
	MaxCalls int
	// MaxParallelCalls is how many host function calls run at once (32); the others wait their turn.
	MaxParallelCalls int
	// MaxResultBytes is the size of one host function's JSON result, of one call's inputs, and of its last value's JSON (64 MB).
	MaxResultBytes int
	// MaxSourceBytes is the size of one call's code (10 MB).
	MaxSourceBytes int
}

// WithDefaults fills in the fields that are zero.
func (l Limits) WithDefaults() Limits {
	return Limits{
		MaxDuration:      cmp.Or(l.MaxDuration, 60*time.Second),
		Timeout:          cmp.Or(l.Timeout, 300*time.Second),
		MaxMemory:        cmp.Or(l.MaxMemory, 256e6),
		MemoryPool:       l.MemoryPool,
		MaxDisk:          cmp.Or(l.MaxDisk, 1e9),
		MaxFiles:         cmp.Or(l.MaxFiles, 100_000),
		MaxOpenFiles:     cmp.Or(l.MaxOpenFiles, 1024),
		MaxCalls:         cmp.Or(l.MaxCalls, 100_000),
		MaxParallelCalls: cmp.Or(l.MaxParallelCalls, 32),
		MaxResultBytes:   cmp.Or(l.MaxResultBytes, 64e6),
		MaxSourceBytes:   cmp.Or(l.MaxSourceBytes, 10e6),
	}
}

// MemoryPool is a memory limit that many sessions share. python.NewMemoryPool makes one.
type MemoryPool struct{ ledger Ledger }

// Ledger is the interpreter's count behind a [MemoryPool].
type Ledger interface {
	Limit() int64
	Held() int64
	// Adjust counts memory that sessions in other processes have taken, or with a negative number given back.
	Adjust(bytes int64)
}

// NewMemoryPool returns the pool that a ledger counts for.
func NewMemoryPool(ledger Ledger) *MemoryPool { return &MemoryPool{ledger} }

// LedgerOf returns a pool's ledger, or nil for no pool.
func LedgerOf(p *MemoryPool) Ledger {
	if p == nil {
		return nil
	}
	return p.ledger
}

// Size returns the size that the pool was made with.
func (p *MemoryPool) Size() int64 { return p.ledger.Limit() }

// Used returns the bytes that sessions hold, or that running ones have set aside.
func (p *MemoryPool) Used() int64 { return p.ledger.Held() }

// Timeout is the cause with which [Limits.Timeout] ends a call's context.
type Timeout time.Duration

func (t Timeout) Error() string {
	return fmt.Sprintf("the call took longer than %g s", time.Duration(t).Seconds())
}
