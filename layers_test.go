package sandboa_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/sandboa/sandboa"

// layers lists the packages from the top down. One may import those of its own line and of later
// ones. An entry that ends in / stands for all below it, unless another entry names them more closely.
var layers = [][]string{
	{"bench", "bench/", "examples/", "scripts/", "internal/testing/", "internal/py/containment", "internal/py/regression"},
	{"cmd/"},
	{"cli", "cli/"},
	{"internal/modelclient"},
	{"config"},
	{"gateway", "gateway/", "openapi"},
	{"agent/"},
	{"agent"},
	{"sandbox/sandboxtest"}, // it checks each sandbox through the root package too
	{"store/"},
	{"."},
	{"internal/durable"},
	{"store"},
	{"internal/direct", "internal/observe", "internal/ondemand", "internal/toolspec/stub"},
	{"sandbox/"},
	{"internal/imports", "internal/machine/", "internal/worker"},
	{"sandbox"},
	{"event", "internal/telemetry"},
	{"tool"},
	{"python"},
	{"internal/wire", "internal/replay"},
	{"internal/calls"},
	{"internal/toolspec/"},
	{"internal/py/checkpoint", "internal/py/checkpoint/parts"},
	{"internal/py/hostcall", "internal/py/interp"},
	{"internal/py/lib", "internal/py/lib/"},
	{"internal/py/builtins"},
	{"internal/py/vm"},
	{"internal/py/object", "internal/py/support/"},
	{"internal/py/compile"},
	{"internal/py/syntax"},
	{"internal/py/support/bigmath", "internal/py/support/op", "internal/py/support/regex", "internal/py/support/ucd", "internal/py/support/vfs"},
	{"internal/py/support/budget"},
	{"internal/packages", "internal/packages/"},
	{"internal/settingkeys", "internal/workdir"},
	{"internal/collector", "internal/fit", "internal/ids", "internal/lazy", "internal/pause", "internal/scratch", "internal/statedir", "internal/units"},
	{"internal/protocol"},
}

// confined names the only packages that may import some others, so that a program links no client that it did not choose.
var confined = map[string][]string{
	"unsafe":                          {"internal/machine/jail"}, // a bug in the interpreter must never corrupt its host
	"github.com/modelcontextprotocol": {"gateway"},
	"github.com/moby":                 {"sandbox/docker"},
	"k8s.io":                          {"sandbox/kubernetes"},
	"github.com/openai":               {"agent/openai", "agent/internal", "internal/modelclient", "examples"},
	"github.com/anthropics":           {"agent/anthropic", "agent/internal", "internal/modelclient", "examples"},
	"go.opentelemetry.io/otel/sdk":    {"cli", "internal/testing"},
	"github.com/jackc":                {"store/postgres", "internal/testing/pgtest"},
	module + "/store/postgres":        {"cli", "bench", "examples"},
	module + "/store/sqlite":          {"cli", "bench", "examples"},
	"github.com/ncruces":              {"store/sqlite", "internal/py/lib"},
	module + "/sandbox/docker":        {"cli", "bench"},
	module + "/sandbox/e2b":           {"cli", "bench"},
	module + "/sandbox/kubernetes":    {"cli", "bench"},
}

func layerOf(name string) int {
	layer, closest := -1, 0
	for i, entries := range layers {
		for _, entry := range entries {
			matches := name == entry || strings.HasSuffix(entry, "/") && strings.HasPrefix(name, entry)
			if matches && len(entry) > closest {
				layer, closest = i, len(entry)
			}
		}
	}
	return layer
}

func isBelow(name, dir string) bool { return strings.HasPrefix(name+"/", dir+"/") }

func TestImportsPointDown(t *testing.T) {
	table, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	for name, imports := range sourceImports(t) {
		if layerOf(name) < 0 {
			t.Errorf("%s is in no layer", name)
		}
		if name != "." && !strings.HasPrefix(name, "internal/py/lib/") && !strings.Contains(string(table), path.Base(name)) {
			t.Errorf("docs/architecture.md does not list %s", name)
		}
		for _, imported := range imports {
			own := path.Clean("./" + strings.TrimPrefix(imported, module))
			if isBelow(imported, module) && layerOf(own) < layerOf(name) {
				t.Errorf("%s imports %s, which is above it", name, own)
			}
			for prefix, allowed := range confined {
				if isBelow(imported, prefix) && !slices.ContainsFunc(allowed, func(dir string) bool { return isBelow(name, dir) }) {
					t.Errorf("%s imports %s, which only %q may", name, imported, allowed)
				}
			}
			// Any other import would let the user's init functions run in the jail's helper.
			if name == "internal/machine/jail" && imported != "syscall" && imported != "unsafe" {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
}

// sourceImports returns what each package imports on any system, leaving out its tests.
func sourceImports(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		dir := filepath.ToSlash(filepath.Dir(name))
		imports[dir] = slices.Clip(imports[dir]) // a package that imports nothing has a layer too
		for _, spec := range file.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); !slices.Contains(imports[dir], imported) {
				imports[dir] = append(imports[dir], imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}
