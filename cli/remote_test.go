package cli

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sandboa/sandboa/internal/testing/e2btest"
	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
)

func TestRemoteMachines(t *testing.T) {
	for _, name := range []string{"docker", "kubernetes", "e2b"} {
		t.Run(name, func(t *testing.T) {
			variable := "SANDBOA_" + strings.ToUpper(name) + "_IMAGE"
			variables := []string{"SANDBOX=" + name, "IMAGE=" + cmp.Or(os.Getenv(variable), sandbox.DefaultImage)}
			if name == "e2b" {
				variables = append(variables, e2btest.Start(t).Env()...)
			} else if os.Getenv(variable) == "" {
				testenv.Lacks(t, "set %s, or use scripts/test-%s", variable, name)
			}
			for _, entry := range os.Environ() {
				if strings.HasPrefix(entry, "DOCKER_") || strings.HasPrefix(entry, "KUBECONFIG=") || strings.HasPrefix(entry, "HOME=") {
					variables = append(variables, entry)
				}
			}
			testscript.Run(t, testscript.Params{
				Dir: "testdata/remote", Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
				Setup: func(env *testscript.Env) error {
					env.Vars = append(env.Vars, variables...)
					return setUpScript(env)
				},
			})
		})
	}
}
