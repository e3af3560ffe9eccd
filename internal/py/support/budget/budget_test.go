package budget

import (
	"context"
	"errors"
	"math"
	"testing"
	"time"
)

func stopCause(err error) error {
	if stop, ok := errors.AsType[*Stop](err); ok {
		return stop.Cause
	}
	return nil
}

func tickUntilError(b *Budget) (err error) {
	for err == nil {
		err = b.Tick()
	}
	return err
}

func TestCPULimitStopsThisCallAndTheNext(t *testing.T) {
	b := New(Limits{CPU: 20 * time.Millisecond})
	for range 2 {
		b.Begin(t.Context())
		if err := tickUntilError(b); !errors.Is(stopCause(err), ErrCPU) || b.Tick() == nil {
			t.Errorf("got %v, want a Stop for CPU time that sticks", err)
		}
		b.End()
	}
}

func TestWaitingIsNotCPUTime(t *testing.T) {
	b := New(Limits{CPU: 20 * time.Millisecond})
	b.Begin(t.Context())
	defer b.End()
	b.Pause()
	time.Sleep(60 * time.Millisecond)
	if err := b.Unpause(); err != nil {
		t.Error(err)
	}
}

func TestCancellationStopsOnlyItsCall(t *testing.T) {
	b, cause := New(Limits{}), errors.New("the user left")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	b.Begin(ctx)
	if err := tickUntilError(b); !errors.Is(stopCause(err), cause) {
		t.Errorf("got %v, want a Stop with the context's cause", err)
	}
	b.End()
	b.Begin(t.Context())
	defer b.End()
	if err := b.Poll(); err != nil {
		t.Errorf("the next call: %v", err)
	}
}

func TestOnlyLiveMemoryCounts(t *testing.T) {
	const megabyte = 1 << 20
	var b Budget
	live := int64(megabyte)
	b.Init(Limits{Memory: 10 * megabyte}, func(context.Context) int64 { return live })
	for range 100 {
		if err := b.Charge(megabyte); err != nil {
			t.Fatalf("garbage counted: %v", err)
		}
	}
	live = 9 * megabyte
	var err error
	for i := 0; i < 10 && err == nil; i++ {
		err = b.Charge(2 * megabyte)
	}
	if !errors.Is(err, ErrMemory) || stopCause(err) != nil {
		t.Errorf("got %v, want an ErrMemory that can be caught", err)
	}
	if err := b.Charge(1000); err != nil {
		t.Errorf("no room is left for cleaning up: %v", err)
	}
}

func TestReservationsCountUntilReleased(t *testing.T) {
	b := New(Limits{Memory: 10 << 20})
	mark := b.Reserved()
	if first, second := b.Reserve(6<<20), b.Reserve(6<<20); first != nil || !errors.Is(second, ErrMemory) {
		t.Errorf("got %v, then %v", first, second)
	}
	b.ReleaseTo(mark)
	if err := b.Reserve(6 << 20); err != nil {
		t.Error(err)
	}
}

func TestOverflowingSizesFail(t *testing.T) {
	for _, count := range []int{-1, math.MaxInt, math.MaxInt/12 + 1} {
		if err := New(Limits{}).ChargeItems(count, 24); !errors.Is(err, ErrMemory) {
			t.Errorf("%d items: got %v", count, err)
		}
	}
}

func TestDepth(t *testing.T) {
	b, depth := New(Limits{}), 0
	for b.Enter() == nil {
		depth++
	}
	if b.Leave(); depth != MaxDepth || b.Enter() != nil || !errors.Is(b.Enter(), ErrDepth) {
		t.Errorf("entered %d levels, want %d, and one more after Leave", depth, MaxDepth)
	}
}
