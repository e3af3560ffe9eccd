package e2btest_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/sandboa/sandboa/internal/testing/e2btest"
	"github.com/sandboa/sandboa/internal/testing/testenv"
)

// The official SDKs keep the stand-in honest: what they send, it must accept, and what it answers, they must understand.
func TestOfficialSDKs(t *testing.T) {
	sdks := os.Getenv("SANDBOA_E2B_SDK")
	if sdks == "" {
		testenv.Lacks(t, "this needs SANDBOA_E2B_SDK set to what scripts/install-e2b-sdk prints")
	}
	for script, args := range map[string][]string{
		"sdk.py":  {filepath.Join(sdks, "python", "bin", "python"), "-"},
		"sdk.mjs": {filepath.Join(sdks, "node", "bin", "node"), "--input-type=module"},
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			server := e2btest.Start(t)
			source, err := os.Open(filepath.Join("testdata", script))
			if err != nil {
				t.Fatal(err)
			}
			defer source.Close()
			command := exec.CommandContext(t.Context(), args[0], args[1:]...)
			// Nothing is inherited, so no key or proxy of the user's can come into it.
			command.Env = append(server.Env(), "LIMITED_KEY="+e2btest.LimitedKey)
			command.Dir, command.Stdin = sdks, source
			if output, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			var states []e2btest.State
			for _, box := range server.Sandboxes() {
				states = append(states, box.State)
			}
			if want := []e2btest.State{e2btest.Deleted, e2btest.Expired}; !slices.Equal(states, want) {
				t.Errorf("the sandboxes are %v, want %v", states, want)
			}
		})
	}
}
