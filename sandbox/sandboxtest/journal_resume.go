package sandboxtest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/sandboa/sandboa/sandbox"
)

// replaysRaces covers what timing decides: the order of answers, and which calls and sleeps lose.
func replaysRaces(t *testing.T, config sandbox.Config) {
	const code = `import asyncio
async def chain(n):
    await asyncio.sleep(n % 3 / 2000)
    return await ask(await ask(n) + 100)
print([await done for done in asyncio.as_completed(map(chain, range(30)))])
tasks = [asyncio.create_task(c) for c in (hang(), ask(1), ask(2), asyncio.sleep(3600))]
await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
print([task.cancel() for task in tasks])
try:
    await asyncio.wait_for(hang(), 0.01)
except TimeoutError:
    print('too slow')`
	s, journal := new(desk).serve(open(t, config)), new(Journal)
	s.define("hang", func(ctx context.Context, _ json.RawMessage) (json.RawMessage, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	})
	first := s.runWith(code, journal)
	contains(t, "the output", first.Stdout, "True]\ntoo slow\n")
	d := new(desk)
	sameResult(t, d.serve(open(t, config)).runWith(code, journal.Again()), first)
	d.had(t, "")
}

func resumesInAnyOrder(t *testing.T, config sandbox.Config) {
	const code = "import asyncio\nasync def show(n): print(await ask(n), end='')\nawait asyncio.gather(*map(show, (1, 2, 3)))"
	for _, order := range [][]int{{1, 2, 3}, {1, 3, 2}, {2, 1, 3}, {2, 3, 1}, {3, 1, 2}, {3, 2, 1}} {
		journal, printed := new(Journal), ""
		for released := 0; released <= len(order); released++ {
			d := &desk{onHold: order[released:]}
			want := sandbox.Result{Stdout: printed, Suspended: len(d.onHold) > 0}
			for _, n := range slices.Sorted(slices.Values(d.onHold)) {
				want.Deferred = append(want.Deferred, uint64(n))
			}
			journal = journal.Again()
			got := d.serve(open(t, config)).runWith(code, journal)
			if got.Stdout != want.Stdout || got.Suspended != want.Suspended || !slices.Equal(got.Deferred, want.Deferred) {
				t.Fatalf("after %v of %v: got %+v, want %+v", order[:released], order, got, want)
			}
			if released < len(order) {
				printed += fmt.Sprint(order[released])
			}
		}
	}
}

// replaysWithChangedTools resumes a script where one function has gone, one has other parameters, and one is new.
func replaysWithChangedTools(t *testing.T, config sandbox.Config) {
	const code = `async def attempt(call):
    try:
        print(await call())
    except Exception as e:
        print(type(e).__name__)
async def survey():
    for call in (lambda: gone(1), lambda: changed(1), lambda: added(1)):
        await attempt(call)
await survey()
await ask(1)
await survey()`
	echo := func(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) { return arguments, nil }
	const before = "{'a': 1}\n{'b': 1}\nNameError\n"
	s, journal := (&desk{onHold: []int{1}}).serve(open(t, config)), new(Journal)
	s.define("gone", echo, sandbox.Param{Name: "a"})
	s.define("changed", echo, sandbox.Param{Name: "b"})
	sameResult(t, s.runWith(code, journal), sandbox.Result{Stdout: before, Suspended: true, Deferred: []uint64{3}})

	later, journal := new(desk).serve(open(t, config)), journal.Again()
	later.define("changed", echo, sandbox.Param{Name: "c"})
	later.define("added", echo, sandbox.Param{Name: "d"})
	result := later.runWith(code, journal)
	if want := before + "NameError\n{'c': 1}\n{'d': 1}\n"; result.Stdout != want {
		t.Errorf("got %+v, want the output %q", result, want)
	}
	sameResult(t, open(t, config).runWith(code, journal.Again()), result)
	sameResult(t, s.runWith(code, journal.Again()), result)
}

func keepsJournalSmall(t *testing.T, config sandbox.Config) {
	for code, limit := range map[string]int{
		"import asyncio\nawait asyncio.gather(*map(ask, range(2, 10)))\nawait ask(1)":    1000,
		"import asyncio\nfor _ in range(20_000): await asyncio.sleep(0)":                 1000,
		"import os\nlen(os.urandom(1_000_000))":                                          2000,
		"for n in range(20_000): print(n)":                                               1000,
		"with open('f', 'w') as f:\n  for n in range(20_000): f.write(f'{n:50}')":        2000,
		"import time\nfor _ in range(100_000): time.time(), time.monotonic()\nprint('')": 200_000,
	} {
		journal := new(Journal)
		first := (&desk{onHold: []int{1}}).serve(open(t, config)).runWith(code, journal)
		if size := len(slices.Concat(journal.Records...)); size > limit || first.Error != nil {
			t.Errorf("%s\nhas a journal of %d bytes, and the error %v", code, size, first.Error)
		}
	}
}

// bookkeeping changes files in every way that would show if it happened twice.
const bookkeeping = `import asyncio, os, pathlib, random, shutil, time
secret, began = random.random(), time.time()
os.mkdir('d')
with open('d/count', 'x') as f: f.write('0')
async def work(n):
    await ask(n)
    count = pathlib.Path('d/count')
    count.write_text(str(int(count.read_text()) + 1))
    with open('log', 'a') as f: f.write('x')
await asyncio.gather(work(1), work(2))
with open('large', 'w') as f: f.write('y' * 150_000)
os.truncate('large', 70_000)
open('/tmp/t', 'w').write(repr((secret, began)))
shutil.move('/tmp/t', 'moved')
print(await ask(3), open('moved').read() == repr((secret, began)))
os.remove('moved')
os.rename('d', 'e')
os.mkdir('d')
shutil.rmtree('d')
print(sorted(os.listdir()))`

func (s *session) finishesBookkeeping(journal *Journal, when string) {
	s.t.Helper()
	result, err := s.try(s.t.Context(), bookkeeping, journal)
	if err != nil || result.Error != nil || result.Stdout != "3 True\n['e', 'large', 'log']\n" {
		s.t.Fatalf("%s: got %+v, %v, %v", when, result, result.Error, err)
	}
	files := map[string]string{}
	err = fs.WalkDir(os.DirFS(s.workspace), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = fs.ReadFile(os.DirFS(s.workspace), name)
			files[name] = fmt.Sprintf("%d:%.3s", len(data), data)
		}
		return err
	})
	if want := map[string]string{"e/count": "1:2", "large": "70000:yyy", "log": "2:xx"}; err != nil || !maps.Equal(files, want) {
		s.t.Fatalf("%s: the files are %v, %v; want %v", when, files, err, want)
	}
}

// resumesFromEveryRecord has a workspace that a crash loses, and that the replay makes again.
func resumesFromEveryRecord(t *testing.T, config sandbox.Config) {
	whole := &Journal{Owns: true, Redo: true}
	new(desk).serve(open(t, config)).finishesBookkeeping(whole, "at first")
	unanswered := []string{"1:1", "2:2", "3:3"}
	for cut := range len(whole.Records) + 1 {
		d, journal := new(desk), whole.Again()
		journal.Records = journal.Records[:cut]
		d.serve(open(t, config)).finishesBookkeeping(journal, fmt.Sprintf("after %d records", cut))
		for _, call := range d.calls {
			if !slices.Contains(unanswered, call) || len(d.calls) > len(unanswered) {
				t.Fatalf("after %d records the calls were %v, and with one fewer %v", cut, d.calls, unanswered)
			}
		}
		unanswered = d.calls
		open(t, config).finishesBookkeeping(journal.Again(), fmt.Sprintf("replaying what went on from %d records", cut))
	}
	if len(unanswered) > 0 {
		t.Errorf("the whole journal still led to the calls %v", unanswered)
	}
}

// neverDoublesFileChanges has a workspace that outlasts a crash, which may or may not lose the records since the last Sync.
func neverDoublesFileChanges(t *testing.T, config sandbox.Config) {
	crash := errors.New("crash")
	for uses := 0; ; uses++ {
		for _, losesUnsynced := range []bool{false, true} {
			left := uses
			journal := &Journal{Fail: func() error {
				left--
				if left < 0 {
					return crash
				}
				return nil
			}}
			s := new(desk).serve(open(t, config))
			switch _, err := s.try(t.Context(), bookkeeping, journal); {
			case err == nil && uses > 0:
				return
			case !errors.Is(err, crash):
				t.Fatalf("a crash after %d uses of the journal gave %v", uses, err)
			case losesUnsynced:
				journal.Records = journal.Records[:journal.Synced]
			}
			later := new(desk).serve(openOn(t, config, s.workspace))
			later.finishesBookkeeping(journal.Again(), fmt.Sprintf("after %d uses of the journal, with %d records", uses, len(journal.Records)))
			if err := errors.Join(s.Close(), later.Close()); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// unsyncedJournal takes records, but cannot make them last.
type unsyncedJournal struct{ Journal }

var errUnsynced = errors.New("the disk has gone")

func (*unsyncedJournal) Sync() error { return errUnsynced }

func changesNothingUnsynced(t *testing.T, config sandbox.Config) {
	d := new(desk)
	s := d.serve(open(t, config))
	if _, err := s.try(t.Context(), "try: open('f', 'w').close()\nfinally: await ask(1)", new(unsyncedJournal)); !errors.Is(err, errUnsynced) {
		t.Errorf("got %v", err)
	}
	d.had(t, "")
	s.gives("import os\nos.listdir()", "[]")
}

func refusesDamagedJournal(t *testing.T, config sandbox.Config) {
	const code = "await ask(1)\nawait ask(2)\nawait ask(3)"
	d, whole := new(desk), new(Journal)
	s := d.serve(open(t, config))
	s.runWith(code, whole)
	d.had(t, "1:1 2:2 3:3")
	second := whole.Records[1]
	for want, replacement := range map[string][][]byte{
		"damaged: record 2 fails its checksum":         {second[:len(second)-1]},
		"damaged: record 2 is missing or out of place": {},
		"use a newer sandboa":                          {append([]byte{200}, second[1:]...)},
	} {
		journal := &Journal{Records: slices.Concat(whole.Records[:1], replacement, whole.Records[2:])}
		count := len(journal.Records)
		_, err := s.try(t.Context(), code, journal)
		contains(t, "the error", fmt.Sprint(err), want)
		d.had(t, "")
		if len(journal.Records) != count {
			t.Errorf("%s: the journal was added to", want)
		}
	}
}
