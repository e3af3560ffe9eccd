package calls

import (
	"context"
	"encoding/json"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/sandboa/sandboa/internal/protocol"
)

func TestCancelledCallsKeepTheirArgumentsCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var running atomic.Int32
		release := make(chan struct{})
		stubborn := &protocol.Function{Call: func(context.Context, json.RawMessage) (json.RawMessage, error) {
			running.Add(1)
			<-release
			return []byte("1"), nil
		}}
		limits := protocol.Limits{MaxMemory: 25_000}.WithDefaults()
		d := New(t.Context(), Options{Functions: Functions{"f": stubborn}, Limits: &limits, Workers: new(Workers)})
		defer d.Close()
		for id := range uint64(10) {
			d.Start(id, "f", make([]byte, 10_000))
			if id < 9 {
				d.Cancel(id)
			}
		}
		synctest.Wait()
		if running.Load() != 2 || d.HeldBytes() != 3*(10_000+overhead) {
			t.Errorf("%d calls run, and %d bytes are held", running.Load(), d.HeldBytes())
		}
		close(release)
		var outcomes []Outcome
		for len(outcomes) == 0 {
			<-d.Finished()
			d.Collect(func(o Outcome) { outcomes = append(outcomes, o) })
		}
		synctest.Wait()
		d.Collect(nil)
		if len(outcomes) != 1 || outcomes[0].ID != 9 || d.HeldBytes() != 0 {
			t.Errorf("got %+v, and %d bytes are held", outcomes, d.HeldBytes())
		}
	})
}
