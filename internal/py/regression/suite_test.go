package regression

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/testing/cpythontest"
	"github.com/sandboa/sandboa/python"
)

const (
	harness       = "../../../testdata/regression"
	knownFailures = harness + "/known_failures.txt"
	passed        = "passed"
	failed        = "failed"

	// The slowest files come first, so that the cores finish together.
	coreFiles = `set itertools long re float dict list tuple int range slice iter sort scope with class generators exceptions
		except_star patma fstring format functools deque heapq bisect csv textwrap fractions base64`
	minimumPassRate = 0.9
	// These tests time themselves, so their verdicts vary. They are not run, and count as failed.
	timedTests = "test_denial_of_service_prevented"
)

var furtherFiles = flag.String("files", `bytes str descr math struct
	abstract_numbers augassign binascii binop bool cmath compare complex contains copy dataclasses decorators defaultdict dictcomps
	dictviews dynamicclassattribute enumerate exception_group exception_variations extcall fnmatch funcattrs generator_stop
	genericclass genexps grammar graphlib html htmlparser index keywordonlyarg listcomps metaclass named_expressions numeric_tower operator
	positional_only_arg pow pprint print property raise richcmp setcomps shlex string string_literals strtod subclassinit super
	syntax typechecks unpack unpack_ex userdict userlist userstring yield_from`,
	"what TestFurtherCPythonFiles runs, without test_ and .py")

// inputs returns a folder that scripts/fetch-test-inputs made. Without it the test is skipped, or fails in CI.
func inputs(t testing.TB, name string) string {
	t.Helper()
	const advice = "set SANDBOA_TEST_INPUTS to what scripts/fetch-test-inputs prints"
	root := os.Getenv("SANDBOA_TEST_INPUTS")
	if root == "" && os.Getenv("CI") == "true" {
		t.Fatal(advice)
	} else if root == "" {
		t.Skip(advice)
	}
	return filepath.Join(root, name)
}

// runCPython returns what CPython prints, in an empty working directory.
func runCPython(t *testing.T, pythonPath []string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), cpythontest.Path(t), append([]string{"-X", "utf8", "-B", "-S"}, args...)...) //nolint:gosec // the developer names the interpreter
	cmd.Dir, cmd.Stderr = t.TempDir(), &stderr
	cmd.Env = append(os.Environ(), "TZ=UTC", "PYTHONHASHSEED=0", "PYTHONPATH="+strings.Join(pythonPath, string(os.PathListSeparator)))
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("CPython: %v\n%s", err, &stderr)
	}
	return string(output)
}

func absolute(t *testing.T, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// outcome is what runner.py says of one test method. The verdict is passed, failed, or why it was left out.
type outcome struct{ Name, Verdict, Detail string }

func parseOutcomes(t *testing.T, output string) (outcomes []outcome) {
	t.Helper()
	for line := range strings.Lines(output) {
		if text, ok := strings.CutPrefix(line, "@verdict "); ok {
			var o outcome
			if err := json.Unmarshal([]byte(text), &o); err != nil {
				t.Fatal(err)
			}
			outcomes = append(outcomes, o)
		}
	}
	return outcomes
}

// TestCoreCPythonFiles gives the pass rate that docs/python.md quotes.
func TestCoreCPythonFiles(t *testing.T) { runFiles(t, coreFiles) }

func TestFurtherCPythonFiles(t *testing.T) { runFiles(t, *furtherFiles) }

// runFiles runs CPython's test files on CPython 3.14 and then on our interpreter. CPython's run alone
// decides what is left out, so every test that passes there must pass here or be a known failure.
func runFiles(t *testing.T, files string) {
	t.Helper()
	pythonPath := []string{absolute(t, harness), inputs(t, "cpython")}
	cpythontest.Path(t)
	known, isCurrent := readKnownFailures(t, pythonPath[1])
	var mu sync.Mutex
	counts := map[string]int{}
	t.Cleanup(func() { report(t, counts) })
	for _, file := range strings.Fields(files) {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			ours := suiteFile{name: "test_" + file, options: python.Options{
				Workspace: t.TempDir(), PythonPath: pythonPath, Limits: python.Limits{MaxDuration: 30 * time.Second},
			}}
			defer ours.close()
			references := parseOutcomes(t, runCPython(t, pythonPath, filepath.Join(pythonPath[0], "runner.py"), ours.name))
			if len(references) == 0 {
				t.Error("CPython found no tests")
			}
			for _, reference := range references {
				verdict := judge(t, &ours, reference, known[file+"."+reference.Name], isCurrent)
				mu.Lock()
				counts[verdict]++
				mu.Unlock()
			}
		})
	}
}

func judge(t *testing.T, ours *suiteFile, reference outcome, knownToFail, listIsCurrent bool) (verdict string) {
	t.Helper()
	complain := t.Errorf
	if !listIsCurrent {
		complain = t.Logf
	}
	switch {
	case strings.Contains(reference.Name, timedTests):
		return failed
	case reference.Verdict == failed:
		return "left out: fails on CPython 3.14"
	case reference.Verdict != passed:
		return "left out: " + reference.Verdict
	}
	got := ours.run(t, reference.Name)
	if got.Verdict == passed {
		if knownToFail {
			complain("%s passes now: remove it from %s", reference.Name, knownFailures)
		}
		return passed
	}
	if !knownToFail {
		complain("%s %s: %s", reference.Name, got.Verdict, got.Detail)
	}
	return failed
}

func report(t *testing.T, counts map[string]int) {
	t.Helper()
	for _, verdict := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%5d %s", counts[verdict], verdict)
	}
	all := 0
	for _, count := range counts {
		all += count
	}
	t.Logf("%5d in all", all)
	if total := counts[passed] + counts[failed]; float64(counts[passed]) < minimumPassRate*float64(total) {
		t.Errorf("only %d of %d tests pass", counts[passed], total)
	}
}

// readKnownFailures also reports whether the list is for the release of the tests that is in a folder.
// Debian keeps only its latest, so they can change under us. Then only the pass rate is checked.
func readKnownFailures(t *testing.T, tests string) (known map[string]bool, isCurrent bool) {
	t.Helper()
	text, err := os.ReadFile(knownFailures)
	if err != nil {
		t.Fatal(err)
	}
	version, err := os.ReadFile(filepath.Join(tests, "version"))
	if err != nil {
		t.Fatal(err)
	}
	known = map[string]bool{}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			known[line] = true
		}
	}
	return known, strings.HasPrefix(string(text), "# CPython "+string(version))
}

// suiteFile is one test file in a session, which is made anew after a test has hung or crashed it.
type suiteFile struct {
	name      string
	options   python.Options
	session   *python.Session
	loadError *python.Exception
}

func (f *suiteFile) run(t *testing.T, test string) outcome {
	t.Helper()
	fresh := f.session == nil
	if fresh {
		var err error
		if f.session, err = python.NewSession(f.options); err != nil {
			t.Fatal(err)
		}
		f.loadError = f.execute(t, "import runner; runner.load(%q)", f.name).Error
	}
	if f.loadError != nil {
		return outcome{Verdict: "did not load", Detail: f.loadError.Error()}
	}
	result := f.execute(t, "runner.run(%q)", test)
	if result.Reset {
		f.close()
		if !fresh { // Earlier tests may have used up the session's CPU time.
			return f.run(t, test)
		}
	}
	if result.Error != nil {
		return outcome{Verdict: "ended the script", Detail: result.Error.Traceback}
	}
	return parseOutcomes(t, result.Stdout)[0]
}

func (f *suiteFile) execute(t *testing.T, format, argument string) python.Result {
	t.Helper()
	result, err := f.session.Run(t.Context(), python.Request{Code: fmt.Sprintf(format, argument)})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (f *suiteFile) close() {
	if f.session != nil {
		_ = f.session.Close() // Only a host function can make it fail.
		f.session = nil
	}
}
