package checkpoint_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/syntax"
	"github.com/sandboa/sandboa/python"
)

const testdata = "../../../testdata"

var (
	update = flag.Bool("update", false, "write the golden checkpoints that are missing")
	pieces = flag.Int("pieces", 2, "how many pieces each program is cut into")
)

type session struct {
	*python.Session
	t       testing.TB
	options python.Options
}

func open(t testing.TB, options python.Options) *session {
	t.Helper()
	if options.Workspace == "" {
		options.Workspace = t.TempDir()
	}
	s, err := python.NewSession(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return &session{s, t, options}
}

// try returns what code prints, and then its traceback.
func (s *session) try(code, filename string) string {
	s.t.Helper()
	result, err := s.Run(s.t.Context(), python.Request{Code: code, Filename: filename, DiscardValue: true})
	if err != nil {
		s.t.Fatal(err)
	}
	if result.Error != nil {
		return result.Stdout + result.Error.Traceback
	}
	return result.Stdout
}

func (s *session) prints(code, want string) {
	s.t.Helper()
	if got := s.try(code, ""); got != want {
		s.t.Errorf("%.200s\nprinted\n%s\nwant\n%s", code, got, want)
	}
}

func (s *session) save() python.Checkpoint {
	s.t.Helper()
	saved, err := s.Save(s.t.Context())
	if err != nil {
		s.t.Fatal(err)
	}
	return saved
}

// loaded returns a new session on the same workspace, which must be able to load all that was saved.
func (s *session) loaded(parts [][]byte) *session {
	s.t.Helper()
	next := open(s.t, s.options)
	if omitted, err := next.Load(s.t.Context(), parts); err != nil || omitted != nil {
		s.t.Fatalf("Load: %v, omitting %v", err, omitted)
	}
	return next
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func programs(t testing.TB, patterns ...string) (all []string) {
	for _, pattern := range patterns {
		found, _ := filepath.Glob(filepath.Join(testdata, pattern))
		if len(found) == 0 {
			t.Fatalf("no files match %s", pattern)
		}
		all = append(all, found...)
	}
	return all
}

// halves returns a program's code before and after its mark, and what CPython prints for the whole.
func halves(t testing.TB, program string) (before, after, output string) {
	before, after, _ = strings.Cut(read(t, program), "# checkpoint\n")
	return before, after, read(t, strings.TrimSuffix(program, ".py")+".out")
}

func TestEverythingIsHeld(t *testing.T) {
	for _, program := range programs(t, "checkpoint/*.py") {
		t.Run(filepath.Base(program), func(t *testing.T) {
			before, after, want := halves(t, program)
			s := open(t, python.Options{})
			s.prints(before, "")
			saved := s.save()
			if saved.Omitted != nil {
				t.Errorf("it omits %v", saved.Omitted)
			}
			if again := s.save(); !slices.EqualFunc(again.Parts, saved.Parts, bytes.Equal) {
				t.Error("saving again gave other parts")
			}
			second := s.loaded(saved.Parts)
			third := s.loaded(second.save().Parts)
			for _, each := range []*session{s, second, third} {
				each.prints(after, want)
			}
		})
	}
}

// TestGolden loads what earlier releases wrote. The files are never rewritten: a new format gets a new folder.
func TestGolden(t *testing.T) {
	for _, program := range programs(t, "checkpoint/*.py") {
		golden := filepath.Join(testdata, "checkpoint/v1", strings.TrimSuffix(filepath.Base(program), ".py"))
		if _, err := os.Stat(golden + ".checkpoint"); err == nil || !*update {
			continue
		}
		before, after, want := halves(t, program)
		s := open(t, python.Options{})
		s.prints(before, "")
		for extension, content := range map[string][]byte{".checkpoint": bytes.Join(s.save().Parts, nil), ".next": []byte(after), ".prints": []byte(want)} {
			if err := errors.Join(os.MkdirAll(filepath.Dir(golden), 0o755), os.WriteFile(golden+extension, content, 0o644)); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, golden := range programs(t, "checkpoint/v*/*.checkpoint") {
		const headerBytes = 32
		data, stem := []byte(read(t, golden)), strings.TrimSuffix(golden, ".checkpoint")
		open(t, python.Options{}).loaded([][]byte{data[:headerBytes], data[headerBytes:]}).prints(read(t, stem+".next"), read(t, stem+".prints"))
	}
}

// cut returns a program as some calls, whose lines keep their numbers.
func cut(t *testing.T, source string, count int) (calls []string) {
	tree, err := syntax.Parse(source, syntax.Exec, budget.New(budget.Limits{}))
	if err != nil {
		t.Skip(err)
	}
	lines, from := strings.SplitAfter(source, "\n"), 0
	for i, statement := range tree.Body {
		end := int(statement.Position().EndLine)
		isLast := i == len(tree.Body)-1
		if isLast || (i+1)*count/len(tree.Body) > i*count/len(tree.Body) && int(tree.Body[i+1].Position().Line) > end {
			calls, from = append(calls, strings.Repeat("\n", from)+strings.Join(lines[from:end], "")), end
		}
	}
	return calls
}

// TestProgramsGoOn holds Omitted to its word: wherever it is empty, the program moves to a new session, and must still print what CPython does.
func TestProgramsGoOn(t *testing.T) {
	var saves, moves int
	for _, program := range programs(t, "python/*/*.py", "conformance/*.py") {
		t.Run(filepath.Base(filepath.Dir(program))+"/"+filepath.Base(program), func(t *testing.T) {
			calls, want := cut(t, read(t, program), *pieces), read(t, strings.TrimSuffix(program, ".py")+".out")
			run := func(moving bool) (output string) {
				s := open(t, python.Options{Limits: python.Limits{MaxDuration: time.Minute, Timeout: -1, MaxMemory: 256 << 20}})
				for _, code := range calls {
					output += s.try(code, filepath.Base(program))
					if !moving {
						continue
					}
					saves++
					if saved := s.save(); saved.Omitted == nil {
						s = s.loaded(saved.Parts)
						moves++
					} else {
						t.Log("omitted", saved.Omitted)
					}
				}
				return output
			}
			got := run(true)
			if got == want {
				return
			}
			// Some programs notice that they are several calls.
			gotLines, wantLines := strings.Split(got+"\n(end)", "\n"), strings.Split(run(false)+"\n(end)", "\n")
			for i := range min(len(gotLines), len(wantLines)) {
				if gotLines[i] != wantLines[i] {
					t.Fatalf("line %d on is\n%.600s\nwant\n%s", i+1, strings.Join(gotLines[i:], "\n"), wantLines[i])
				}
			}
		})
	}
	if t.Logf("%d of %d checkpoints held everything", moves, saves); moves < saves*3/4 {
		t.Error("that is too few")
	}
}

func TestOmissionsAreNamed(t *testing.T) {
	for code, want := range map[string]string{
		"g = (n for n in range(3)); next(g)":                                     "[{g it is an unfinished generator}]",
		"g = (n for n in range(3)); inner = [g]; del g; outer = {'a': inner}":    "[{inner it holds an unfinished generator} {outer it holds an unfinished generator}]",
		"f = open('a', 'w')":                                                     "[{f it is an open file} {the open files a file was not closed}]",
		"import os; fd = os.open('a', os.O_CREAT)":                               "[{the open files a file was not closed}]",
		"import json; json.saved = memoryview(b'')":                              "[{the module json it is a memoryview}]",
		"import logging; logging.root.handlers.append(iter({1}))":                "[{the module logging it holds a set_iterator}]",
		"globals()[1] = 2":                                                       "[{a global its name is not a str}]",
		"import asyncio; asyncio.set_event_loop(asyncio.new_event_loop())":       "[{the state of asyncio a script has set an event loop}]",
		"def f(): pass\nf.__code__ = f.__code__.replace(co_name='g')":            "[{f it holds code that code.replace() has made}]",
		"import os; os.dup2(2, 1)":                                               "[{the open files a file was not closed}]",
		"import json, sys; del sys.modules['json']":                              "[{json it is part of a standard module that is no longer in sys.modules}]",
		"open('a', 'w').write('dropped, and so closed'); open('a').read(); pass": "[]",
	} {
		s := open(t, python.Options{})
		s.prints("kept = [1]\n"+code, "")
		saved := s.save()
		if got := fmt.Sprint(saved.Omitted); got != want {
			t.Errorf("%s\nomits %s, want %s", code, got, want)
		}
		s.loaded(saved.Parts).prints("print(kept, 'g' in globals(), 'outer' in globals())", "[1] False False\n")
	}
}

func TestDepthIsNoLimit(t *testing.T) {
	s := open(t, python.Options{Limits: python.Limits{MaxMemory: 256 << 20}})
	s.prints("class Link: pass\nchain = None\nfor i in range(100_000):\n link = Link(); link.next = ([{'next': chain}],); chain = link", "")
	s.loaded(s.save().Parts).prints("n = 0\nwhile chain: chain, n = chain.next[0][0]['next'], n + 1\nprint(n)", "100000\n")
}

func newBytes(before, after python.Checkpoint) (size int) {
	known := map[string]bool{}
	for _, part := range before.Parts {
		known[string(part)] = true
	}
	for _, part := range after.Parts {
		if !known[string(part)] {
			size += len(part)
		}
	}
	return size
}

func TestUnchangedVariablesKeepTheirParts(t *testing.T) {
	s := open(t, python.Options{Limits: python.Limits{MaxMemory: 512 << 20}})
	s.prints(`
import dataclasses, datetime, decimal, random
@dataclasses.dataclass
class Line:
    n: int
small, row = [], None
blob = random.Random(1).randbytes(100_000_000)
kinds = ["new", "paid", "x"]
rows = [{"id": i, "kind": kinds[i % 3], "name": f"row {i}", "line": Line(i), "day": datetime.date.fromordinal(1 + i), "sum": decimal.Decimal(i % 7)} for i in range(30_000)]
open("/tmp/large", "wb").write(blob[:3_000_000])`, "")
	last := s.save()
	for _, step := range []struct {
		code   string
		moves  bool
		atMost int
	}{
		{"small.append('more'); row = rows[5]; import json", false, 10_000},
		{"del small; row = [rows[9], kinds]", true, 10_000},
		{"def f(): pass", false, 10_000},
		{"rows[15_000]['id'] = 10**9; rows.append({})", false, 3 << 20},
	} {
		if step.moves {
			s = s.loaded(last.Parts)
		}
		s.prints(step.code, "")
		next := s.save()
		if size := newBytes(last, next); size > step.atMost {
			t.Errorf("%s: %d bytes are new", step.code, size)
		}
		last = next
	}
}

func TestLimitsHold(t *testing.T) {
	s := open(t, python.Options{Limits: python.Limits{MaxMemory: 16 << 20}})
	s.prints("text = 'ab' * 20\nrows = [{'id': i, 'text': text, 'name': f'row {i}'} for i in range(70_000)]", "")
	saved := s.save()
	s.loaded(saved.Parts).prints("print(len(rows), rows[-1]['text'] is text)", "70000 True\n")

	small := open(t, python.Options{Limits: python.Limits{MaxMemory: 4 << 20}})
	if _, err := small.Load(t.Context(), saved.Parts); err == nil || !strings.Contains(err.Error(), "memory") {
		t.Errorf("a small session's Load: %v", err)
	}
	small.prints("print('rows' in globals())", "False\n")
	if _, err := small.Load(t.Context(), saved.Parts); err == nil || !strings.Contains(err.Error(), "has run nothing") {
		t.Errorf("a used session's Load: %v", err)
	}
	hurried := open(t, python.Options{Limits: python.Limits{MaxDuration: time.Microsecond}})
	if _, err := hurried.Load(t.Context(), saved.Parts); !errors.Is(err, budget.ErrCPU) {
		t.Errorf("a Load with no CPU time: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Save(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled Save: %v", err)
	}
}

func TestNoCodeRuns(t *testing.T) {
	s := open(t, python.Options{})
	if err := os.WriteFile(filepath.Join(s.options.Workspace, "noisy.py"), []byte("open('log', 'a').write('imported ')\nitems = []"), 0o644); err != nil {
		t.Fatal(err)
	}
	s.prints(`
import noisy, time
calls = []
def note(name): return lambda *args, **kwargs: calls.append(name) or 1
class Meta(type): __getattribute__ = lambda cls, name: calls.append(name) or type.__getattribute__(cls, name)
class Loud(metaclass=Meta): __hash__, __eq__, __reduce_ex__, __getstate__, __setstate__, __set_name__, __init_subclass__ = map(note, "abcdefg")
class Louder(Loud): member = Loud()
table = {Louder(): {Loud()}}
noisy.items.append(1)
calls.clear()
began, used, mark = time.monotonic(), time.process_time(), id(object())`, "")
	const check = "print(calls, noisy.items, open('log').read(), time.monotonic() >= began, id(object()) - mark)"
	loaded := s.loaded(s.save().Parts)
	s.prints(check, "[] [1] imported  True 16\n")
	loaded.prints(check, "[] [1] imported  True 16\n")
}

// TestAllStateIsAccountedFor fails when native code gets state that no Python object leads to. Give that
// state an object.Setting, or show that a session goes on alike without it, and then list it here.
func TestAllStateIsAccountedFor(t *testing.T) {
	const (
		saved   = "abc.registrations asyncio.scheduler contextvars.Active csv.settings decimal.session lifetime.Watchlist lifetime.duties osfile.table sqlite3.session sys.Settings threads.Scheduler"
		caches  = "dataclasses.sites hashlib.scratch json.recordCache pickle.spares re.session struct.recentLayouts vm.compiledFiles zoneinfo.cache"
		passing = "archivewriter.compressors hostcall.table interp.roots"
	)
	known, use := strings.Fields(saved+" "+caches+" "+passing), regexp.MustCompile(`\bState\[(\w+)\]\(`)
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		for _, match := range use.FindAllStringSubmatch(read(t, path), -1) {
			if name := filepath.Base(filepath.Dir(path)) + "." + match[1]; !slices.Contains(known, name) {
				t.Errorf("%s: checkpoints know nothing of %s", path, name)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
