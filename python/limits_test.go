package python_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sandboa/sandboa/python"
)

// limitProgram is a file of testdata/limits, whose first line says that it is "stopped", "finishes", or "either".
type limitProgram struct{ name, code, expect, output string }

func limitPrograms(t *testing.T) (programs []limitProgram) {
	paths, _ := filepath.Glob("../testdata/limits/*.py")
	if len(paths) == 0 {
		t.Fatal("no programs")
	}
	for _, path := range paths {
		code, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		header, _, _ := strings.Cut(string(code), "\n")
		p := limitProgram{name: strings.TrimSuffix(filepath.Base(path), ".py"), code: string(code)}
		if p.expect = strings.TrimPrefix(strings.TrimSpace(header), "# expect: "); p.expect == "finishes" {
			output, err := os.ReadFile(strings.TrimSuffix(path, ".py") + ".out")
			if err != nil {
				t.Fatal(err)
			}
			p.output = string(output)
		}
		programs = append(programs, p)
	}
	return programs
}

var (
	limitError = regexp.MustCompile(`(Timeout|Memory|Recursion|Runtime|Overflow|OS|Syntax|Value|Pattern|JSONDecode)Error$`)
	// These must be ended by the memory limit, well before they would use up their time.
	growsInMemory = regexp.MustCompile(`^held_by_`)
)

// check runs the program in a session of its own, under a limit of 64 MB.
func (p limitProgram) check(t *testing.T, limits python.Limits) {
	limits.MaxMemory, limits.MaxDisk = 64e6, 64e6
	session, err := python.NewSession(python.Options{Workspace: t.TempDir(), Limits: limits})
	if err != nil {
		t.Error(err)
		return
	}
	defer session.Close()
	request := python.Request{Code: p.code}
	if p.expect != "finishes" {
		request.Stdout = io.Discard
	}
	result, err := session.Run(context.Background(), request)
	switch {
	case err != nil:
		t.Errorf("%s: %v", p.name, err)
	case p.expect == "finishes":
		if result.Error != nil || result.Stdout != p.output {
			t.Errorf("%s printed %q, want %q; error: %v", p.name, result.Stdout, p.output, result.Error)
		}
	case result.Error == nil:
		if p.expect != "either" {
			t.Errorf("%s ran to its end", p.name)
		}
	case !limitError.MatchString(result.Error.Type), growsInMemory.MatchString(p.name) && limits.MaxDuration == 0 && result.Error.Type != "MemoryError":
		t.Errorf("%s was not ended by its limit: %.200s", p.name, result.Error.Traceback)
	}
	if got := outcome(context.Background(), session, "6 * 7", nil); got != "42" && !strings.HasPrefix(got, "TimeoutError") && !strings.Contains(got, "kept growing") {
		t.Errorf("after %s, the session answers %.200s", p.name, got)
	}
}

func TestLimitPrograms(t *testing.T) {
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("too slow under the race detector, which sees many of the programs in the next test")
	}
	for _, p := range limitPrograms(t) {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			if p.expect == "finishes" || growsInMemory.MatchString(p.name) {
				p.check(t, python.Limits{})
			} else {
				p.check(t, python.Limits{MaxDuration: 100 * time.Millisecond})
			}
		})
	}
}

func TestRunawaySessionsBesideHonestOnes(t *testing.T) {
	var runaways []limitProgram
	for _, p := range limitPrograms(t) {
		if p.expect == "stopped" {
			runaways = append(runaways, p)
		}
	}
	pool := python.NewMemoryPool(200e6)
	var running sync.WaitGroup
	for i := range 50 {
		running.Go(func() {
			runaways[i*len(runaways)/50].check(t, python.Limits{MaxDuration: 50 * time.Millisecond, MemoryPool: pool})
		})
		honest := limitProgram{
			name: fmt.Sprint("honest ", i), expect: "finishes", output: fmt.Sprintln(i * 20 * 499 * 500 / 2),
			code: fmt.Sprintf("import json\nrows = [{'n': n * %d} for n in range(500)]\n"+
				"print(sum(row['n'] for _ in range(20) for row in json.loads(json.dumps(rows))))", i),
		}
		// A second is ample CPU time, though far less than the wait for a core.
		running.Go(func() { honest.check(t, python.Limits{MaxDuration: time.Second, MemoryPool: pool}) })
	}
	running.Wait()
	if pool.Used() != 0 {
		t.Errorf("closed sessions hold %d bytes", pool.Used())
	}
}

// converse runs code and expected answers in turn; an answer may stop short.
func converse(t *testing.T, session *python.Session, turns ...string) {
	t.Helper()
	for i := 0; i < len(turns); i += 2 {
		if got := outcome(context.Background(), session, turns[i], nil); !strings.HasPrefix(got, turns[i+1]) || turns[i+1] == "" && got != "" {
			t.Fatalf("%s\ngave %.200q, want %q", turns[i], got, turns[i+1])
		}
	}
}

func TestMemoryCanBeFreedAtTheLimit(t *testing.T) {
	for _, fill := range []string{
		"big = []\nwhile True: big.append(bytes(1000))",
		"big = None\nwhile True: big = [big]",
		"big = {}\nwhile True: big[len(big)] = str(len(big))",
		"def fill(rows):\n while True: rows.append(bytes(1000))\nbig = []\nfill(big)",
		"big = []\nbig.extend(bytes(1000) for _ in iter(int, 1))",
		"big = None\nwhile True:\n try: big = [big]\n except MemoryError: pass",
		"import asyncio\nbig = []\nasync def fill(rows):\n while True: rows.append(bytes(1000))\nawait asyncio.gather(fill(big))",
	} {
		converse(t, open(t, python.Limits{MaxMemory: 4e6}),
			"kept = 'intact'", "",
			fill, "MemoryError",
			"kept", "'intact'",
			"bytes(3_500_000)", "MemoryError",
			"del big", "",
			"len(bytes(3_500_000))", "3500000")
	}
}

func TestSmallCallsCannotOutgrowTheLimit(t *testing.T) {
	session := open(t, python.Limits{MaxMemory: 2e6})
	converse(t, session, "rows = []", "")
	stored := 0
	for range 500 {
		if outcome(context.Background(), session, "rows.append(bytes(30_000))", nil) == "" {
			stored += 30_000
		}
	}
	if stored > 4e6 {
		t.Errorf("the session holds %d bytes", stored)
	}
}

func TestRenderingIsUnderTheBudget(t *testing.T) {
	const huge = "x = [0]\nfor _ in range(99): x = [x, x]\n"
	converse(t, open(t, python.Limits{MaxMemory: 2e6}),
		huge+"x", "MemoryError",
		"raise ValueError(x)", "ValueError",
		"len(x)", "2")
	converse(t, open(t, python.Limits{MaxDuration: 20 * time.Millisecond}),
		huge+"x", "TimeoutError",
		huge+"raise ValueError(x)", "TimeoutError")
}

// cancelOnWrite ends the context shortly after the script first prints.
type cancelOnWrite context.CancelFunc

func (c cancelOnWrite) Write(p []byte) (int, error) {
	time.AfterFunc(5*time.Millisecond, c)
	return len(p), nil
}

func TestCancellationEndsEveryLoop(t *testing.T) {
	for _, p := range limitPrograms(t) {
		if !strings.HasPrefix(p.name, "loop_") && !strings.HasPrefix(p.name, "regex_") || p.expect != "stopped" {
			continue
		}
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			session := open(t, python.Limits{MaxDuration: -1})
			ctx, cancel := context.WithCancel(context.Background())
			defer cancel()
			result, err := session.Run(ctx, python.Request{Code: "kept = 'intact'; print()\n" + p.code, Stdout: cancelOnWrite(cancel)})
			if !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, %v", result.Error, err)
			}
			converse(t, session, "kept", "'intact'")
		})
	}
}

func TestMemoryPool(t *testing.T) {
	pool := python.NewMemoryPool(20e6)
	member := func() *python.Session { return open(t, python.Limits{MemoryPool: pool}) }
	const hoard = "rows = []\nwhile True: rows.append(bytes(10_000))"
	hog, neighbour := member(), member()
	converse(t, hog, hoard, "MemoryError", "12e6 < len(rows) * 10_000 < 20e6", "True")
	converse(t, neighbour,
		"len(data := bytes(2_000_000))", "2000000",
		"sum(len(bytes(500_000)) for _ in range(200))", "100000000",
		"bytes(10_000_000)", "MemoryError")

	converse(t, hog, "del rows", "")
	converse(t, neighbour, "len(bytes(10_000_000))", "10000000")
	if used := pool.Used(); used > 2e6 {
		t.Errorf("garbage holds %d bytes", used)
	}

	sessions := []*python.Session{hog, neighbour}
	for range 8 {
		sessions = append(sessions, member())
		converse(t, sessions[len(sessions)-1], hoard, "MemoryError")
	}
	if used := pool.Used(); used > pool.Size()*9/8 {
		t.Errorf("the sessions hold %d bytes", used)
	}
	converse(t, member(), "len(bytes(500_000))", "500000")
	for _, session := range sessions {
		if err := session.Close(); err != nil {
			t.Error(err)
		}
	}
	if used := pool.Used(); used != 0 {
		t.Errorf("closed sessions hold %d bytes", used)
	}
}
