package pause

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestHoldStopsEveryClockAbove(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		late, start := errors.New("late"), time.Now()
		outer, stopOuter := WithTimeout(t.Context(), 10*time.Second, late)
		defer stopOuter()
		inner, stopInner := WithTimeout(outer, time.Minute, errors.New("inner"))
		defer stopInner()
		time.Sleep(4 * time.Second)
		first, second := Hold(inner), Hold(inner)
		time.Sleep(time.Hour)
		first()
		time.Sleep(time.Hour)
		second()
		<-inner.Done()
		if took := time.Since(start); took != 2*time.Hour+10*time.Second || context.Cause(inner) != late {
			t.Errorf("ended after %v by %v", took, context.Cause(inner))
		}
		Hold(t.Context())() // there need be no clock
	})
}
