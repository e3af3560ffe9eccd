package wire

import (
	"context"
	"errors"
	"sync"
	"time"
)

// poolWait is how long a message waits for room before it is refused.
const poolWait = 30 * time.Second

// ErrBusy refuses a large message for which a pool had no room.
var ErrBusy = errors.New("too many large messages are in progress")

// The pools of the whole process. They are two because a request keeps its bytes while its script waits for answers.
var (
	Requests = NewPool(64e6)
	Answers  = NewPool(128e6)
)

// Pool bounds the bytes of the messages that are being read or handled. One message at
// a time may overdraw it, or half-read messages that filled it would wait on each other.
type Pool struct {
	lock        sync.Mutex
	room        int
	overdrawing *loan
	repaid      chan struct{} // closed at the next repayment; nil if nobody waits
}

// NewPool returns a pool of so many bytes.
func NewPool(size int) *Pool { return &Pool{room: size} }

// Room returns the bytes that are free.
func (p *Pool) Room() int {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.room
}

// loan is what one message has of a pool.
type loan struct {
	pool     *Pool
	bytes    int // guarded by the pool's lock
	deadline time.Time
}

func (l *loan) grow(ctx context.Context, bytes int) error {
	for {
		repaid := l.tryToGrow(bytes)
		if repaid == nil {
			return nil
		}
		if l.deadline.IsZero() {
			l.deadline = time.Now().Add(poolWait)
		}
		select {
		case <-repaid:
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(time.Until(l.deadline)):
			return ErrBusy
		}
	}
}

// tryToGrow returns nil, or else what to wait for.
func (l *loan) tryToGrow(bytes int) <-chan struct{} {
	p := l.pool
	p.lock.Lock()
	defer p.lock.Unlock()
	if bytes > p.room && p.overdrawing == nil {
		p.overdrawing = l
	}
	if bytes <= p.room || p.overdrawing == l {
		p.room -= bytes
		l.bytes += bytes
		return nil
	}
	if p.repaid == nil {
		p.repaid = make(chan struct{})
	}
	return p.repaid
}

func (l *loan) repay() {
	p := l.pool
	p.lock.Lock()
	defer p.lock.Unlock()
	if l.bytes == 0 {
		return
	}
	p.room += l.bytes
	l.bytes = 0
	if p.overdrawing == l {
		p.overdrawing = nil
	}
	if p.repaid != nil {
		close(p.repaid)
		p.repaid = nil
	}
}
