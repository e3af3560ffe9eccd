package schema

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

// workTime is about what a unit of work takes. Counting units, unlike reading a clock, gives the same answer on a busy machine.
const workTime = 10 * time.Nanosecond

var errSpent = errors.New("checking this script's arguments has used as much CPU time as the script itself may; send less data")

type allowanceKey struct{}

// allowance is a context in which all checks together have a limit on their time.
type allowance struct {
	context.Context
	limit func() time.Duration
	spent atomic.Int64
}

// WithAllowance returns a context whose checks share a limit on CPU time, as those of one script's calls do.
// limit is asked only by a check that takes long, and one that is not positive is no limit.
func WithAllowance(ctx context.Context, limit func() time.Duration) context.Context {
	return &allowance{Context: ctx, limit: limit}
}

func (a *allowance) Value(key any) any {
	if key == (allowanceKey{}) {
		return a
	}
	return a.Context.Value(key)
}

// charge takes work from the context's allowance, and says why the check must stop, if it must.
func charge(ctx context.Context, work int64) error {
	if a, ok := ctx.Value(allowanceKey{}).(*allowance); ok {
		spent := time.Duration(a.spent.Add(work)) * workTime
		if limit := a.limit(); limit > 0 && spent > limit {
			return errSpent
		}
	}
	return context.Cause(ctx)
}
