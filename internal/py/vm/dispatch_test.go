package vm

import (
	"bytes"
	"os/exec"
	"testing"
)

// Past a certain size Go inlines only trivial functions into dispatch, and every instruction gets much slower.
func TestDispatchIsSmallEnoughToInlineInto(t *testing.T) {
	report, err := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-m", ".").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, report)
	}
	if !bytes.Contains(report, []byte("inlining call to divModPositive")) {
		t.Error("dispatch is too large: move a case to a handler")
	}
}
