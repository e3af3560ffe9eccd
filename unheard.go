package sandboa

import (
	"context"
	"sync"
)

// unheard remembers the calls of scripts whose answers nobody waited for. A
// model that is not told of them would make them again.
type unheard struct {
	lock    sync.Mutex
	running map[*script]context.Context
	calls   tally
}

func (u *unheard) begin(ctx context.Context, p *script) {
	u.lock.Lock()
	defer u.lock.Unlock()
	if u.running == nil {
		u.running = map[*script]context.Context{}
	}
	u.running[p] = ctx
}

// end returns the calls that the script's answer should tell of, if that answer is still awaited.
func (u *unheard) end(ctx context.Context, p *script) (calls tally) {
	u.lock.Lock()
	defer u.lock.Unlock()
	awaited := ctx.Err() == nil
	if awaited {
		delete(u.running, p)
	}
	// Scripts take turns, so a cancelled one has had its turn or never will, even if it has not yet come here itself.
	for other, ctx := range u.running {
		if ctx.Err() != nil && (awaited || other == p) {
			u.calls.add(other.calls())
			delete(u.running, other)
		}
	}
	if awaited {
		calls, u.calls = u.calls, tally{}
	}
	return calls
}
