package budget

import (
	"context"
	"math"
)

// BeginApart is Begin for work that the host asks for between two calls. It may take as much CPU
// time as the whole session, and none of that counts against the session. Call the result in place of End.
func (b *Budget) BeginApart(ctx context.Context) (end func()) {
	clock, steps := b.clock, b.Steps()
	b.clock = cpuClock{}
	b.Begin(ctx)
	return func() {
		b.End()
		b.clock, b.steps, b.fuel = clock, steps, stepsPerPoll
	}
}

// IgnoreMemory stops counting memory until the result is called, for work that leaves only garbage and bounds it by itself.
func (b *Budget) IgnoreMemory() (resume func()) {
	room := b.room
	b.room = math.MaxInt64 / 4
	return func() { b.room = room }
}
