package calls

import (
	"fmt"
	"sync"
	"time"
)

// closeGrace is how long a session that closes waits for functions that have been cancelled.
const closeGrace = time.Second

// Workers counts the goroutines of a session's calls. Unlike that of a WaitGroup, its wait can give up.
type Workers struct {
	lock  sync.Mutex
	count int
	idle  chan struct{}
}

func (w *Workers) add(n int) {
	w.lock.Lock()
	defer w.lock.Unlock()
	if w.count == 0 {
		w.idle = make(chan struct{})
	}
	w.count += n
	if w.count == 0 {
		close(w.idle)
	}
}

// Wait returns once no goroutine is left, or after a second with an error.
func (w *Workers) Wait() error {
	w.lock.Lock()
	count, idle := w.count, w.idle
	w.lock.Unlock()
	if count == 0 {
		return nil
	}
	select {
	case <-idle:
		return nil
	case <-time.After(closeGrace):
	}
	w.lock.Lock()
	defer w.lock.Unlock()
	if w.count == 0 {
		return nil
	}
	return fmt.Errorf("host functions that ignore their context are still running: %d", w.count)
}
