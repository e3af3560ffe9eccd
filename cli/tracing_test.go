package cli

import (
	"net/http/httptest"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sandboa/sandboa/internal/testing/spantest"
)

func TestTracing(t *testing.T) {
	collector := &spantest.Collector{T: t}
	server := httptest.NewServer(collector)
	t.Cleanup(server.Close)
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/tracing/tracing.txtar"},
		Setup: func(env *testscript.Env) error {
			env.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", server.URL)
			return setUpScript(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"await": awaitFile,
			"exits": exits,
			// spans prints those that have arrived since it last ran.
			"spans": func(script *testscript.TestScript, _ bool, _ []string) {
				_, err := script.Stdout().Write([]byte(collector.Take() + "\n"))
				script.Check(err)
			},
		},
	})
}
