package durable_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/embedded"
	"github.com/sandboa/sandboa/store"
)

// The outputs are CPython's, for each case's scripts run one after another in one process.
var survivals = map[string]struct{ first, second, want string }{
	"sharing and cycles": {"a = [1]; b = {'x': a, 'y': a}; a.append(b)", "b['x'].append(2); print(b['y'][2], a[1] is b)", "2 True\n"},
	"closures": {
		"def counter():\n n = 0\n def step():\n  nonlocal n; n += 1; return n\n return step, lambda: n\nstep, peek = counter(); step()",
		"print(step(), peek())", "2 2\n",
	},
	"classes": {
		"import dataclasses, enum\nclass Kind(enum.Enum):\n A = 1\n@dataclasses.dataclass\nclass P:\n x: int\n k: Kind\n def twice(self): return self.x * 2\np = P(2, Kind.A)",
		"print(p, p.twice(), p == P(2, Kind(1)), dataclasses.asdict(p)['x'])", "P(x=2, k=<Kind.A: 1>) 4 True 2\n",
	},
	"imports":   {"import json as j, os.path; from decimal import Decimal; d = Decimal('1.10')", "print(j.dumps([1]), os.path.basename('a/b'), d * 2)", "[1] b 2.20\n"},
	"random":    {"import random; random.seed(7); random.random()", "print(random.random())", "0.15084917392450192\n"},
	"generator": {"def g():\n yield from range(5)\nit = g(); next(it); next(it)", "print(list(it))", "[2, 3, 4]\n"},
	"failure":   {"x = 1\nraise ValueError\nx = 2", "print(x)", "1\n"},
	"open file": {"f = open('a.txt', 'w'); f.write('one ')", "f.write('two'); f.close(); print(open('a.txt').read())", "one two\n"},
	"tool":      {"row = await notify(id=1); it = (n for n in [row]); again = lookup", "print(next(it), await again(id=2))", "notified 1 {'total': 20}\n"},
}

func TestVariablesSurvive(t *testing.T) {
	for name, c := range survivals {
		for isolation, settings := range map[string][]byte{"in process": nil, "in workers": embedded.InWorkers()} {
			t.Run(name+"/"+isolation, func(t *testing.T) {
				t.Parallel()
				s := newShop(t)
				s.options.Sandbox.Settings = settings
				if _, err := s.execute(c.first); err != nil {
					t.Fatal(err)
				}
				s.prints("")(s.execute("unrelated = 1"))
				s.prints(c.want)(s.execute(c.second))
				if name == "tool" {
					s.did("lookup2 notify1")
				}
			})
		}
	}
}

func TestAnOpenDatabaseGoesOnInAFreshCopyOfItsFile(t *testing.T) {
	s := newShop(t)
	s.prints("")(s.execute("import sqlite3; db = sqlite3.connect('a.db', autocommit=True); db.execute('CREATE TABLE t(n)')"))
	for n := range 3 {
		_ = os.WriteFile(filepath.Join(t.TempDir(), "other"), nil, 0o600) // or the copy might get the same inode
		ids := s.waits("", "refund1")(s.execute("db.execute('BEGIN'); db.execute('INSERT INTO t VALUES (1)'); await refund(id=1); db.execute('COMMIT')"))
		s.prints("")(s.resume(sandboa.Approve(ids[0])))
		s.prints(fmt.Sprintln(n + 1))(s.execute("print(sqlite3.connect('a.db').execute('SELECT count(*) FROM t').fetchone()[0])"))
	}
}

func TestARevivedObjectIsFinalizedOnce(t *testing.T) {
	s := newShop(t)
	s.prints("once\n")(s.execute("saved = []\nclass Phoenix:\n def __del__(self): print('once'); saved.append(self)\nPhoenix(); pass"))
	s.prints("")(s.execute("pass"))
	s.prints("1\n")(s.execute("print(len(saved)); saved.clear()"))
}

func TestTwoProcessesTakeTurns(t *testing.T) {
	s := newShop(t)
	s.prints("")(s.execute("n = 0"))
	var users sync.WaitGroup
	for range 2 {
		session := s.open()
		defer session.Close()
		users.Go(func() {
			for range 10 {
				if result, err := session.Execute(t.Context(), sandbox.Request{Code: "n += 1; open('n', 'a').write('x')"}); err != nil || result.Error != nil {
					t.Error(result.Error, err)
				}
			}
		})
	}
	users.Wait()
	s.prints("20 20\n")(s.execute("print(n, len(open('n').read()))"))
}

func TestOwnFilesAreStoredForkedAndDeleted(t *testing.T) {
	s := newShop(t)
	s.prints("")(s.execute("import os; os.makedirs('d/empty'); open('d/a.txt', 'w').write('one'); x = 1"))
	if err := sandboa.Fork(t.Context(), s.options.Store, "s", "copy"); err != nil {
		t.Fatal(err)
	}
	fork := s.named("copy")
	fork.prints("")(fork.execute("open('d/a.txt', 'a').write(' two'); x += 1"))
	const show = "print(x, open('d/a.txt').read(), sorted(os.listdir('d')))"
	s.prints("1 one ['a.txt', 'empty']\n")(s.execute(show))
	if err := sandboa.Delete(t.Context(), s.options.Store, "s"); err != nil {
		t.Fatal(err)
	}
	fork.prints("2 one two ['a.txt', 'empty']\n")(fork.execute(show))
	s.prints("[] False\n")(s.execute("import os; print(os.listdir(), 'x' in globals())"))

	session := s.open()
	if err := errors.Join(session.Files().WriteFile(t.Context(), "given.txt", []byte("by Go")), session.Close()); err != nil {
		t.Fatal(err)
	}
	s.prints("by Go\n")(s.execute("print(open('given.txt').read())"))
}

func TestANamedWorkspaceStaysTheUsers(t *testing.T) {
	s := newShop(t)
	s.options.Sandbox.Workspace = t.TempDir()
	s.prints("")(s.execute("open('big', 'wb').write(bytes(range(256)) * 4000)"))
	if stored := s.stored(); stored.Files.Files != 0 || stored.Bytes > 10_000 {
		t.Errorf("it has stored %+v", stored)
	}
	if err := sandboa.Delete(t.Context(), s.options.Store, "s"); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(s.options.Sandbox.Workspace, "big")); err != nil {
		t.Error(err)
	}
}

func TestAStoreInsideTheWorkspaceIsRefused(t *testing.T) {
	dir := t.TempDir()
	_, err := sandboa.New(t.Context(), sandboa.Options{Store: openStore(t, filepath.Join(dir, "sessions.db")), Name: "s", Sandbox: sandbox.Config{Workspace: dir}})
	contains(t, err, "where scripts can reach it")
}

func TestWhatHasNotChangedIsNotWrittenAgain(t *testing.T) {
	s := newShop(t)
	var written atomic.Int64
	s.options.Store = watched{s.options.Store, func(change store.Change, write func() error) error {
		for _, entry := range change.Put {
			written.Add(int64(len(entry.Value)))
		}
		return write()
	}}
	s.prints("")(s.execute("import random\nblob = random.randbytes(5_000_000)\nrows = [{'id': i, 'name': str(i) * 9} for i in range(30_000)]\nopen('f', 'wb').write(blob[::-1])\nn = 0"))
	written.Store(0)
	s.prints("1 30000\n")(s.execute("n += 1; print(n, len(rows))"))
	if written.Load() > 200_000 {
		t.Errorf("it wrote %d bytes", written.Load())
	}
}

func TestANewerOrDamagedSessionIsRefusedAndLeft(t *testing.T) {
	for want, head := range map[error]string{store.ErrNewer: `{"version":2,"scripts":"many"}`, store.ErrDamaged: `{"version":1,"scr`} {
		s := newShop(t)
		s.prints("")(s.execute("x = 1"))
		s.tamper(func(store.Lease) store.Change {
			return store.Change{Put: []store.Entry{{Key: "head", Value: []byte(head)}}}
		})
		if _, err := sandboa.New(t.Context(), s.options); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		if stored, _ := s.options.Store.Get(t.Context(), "s", "head"); string(stored) != head {
			t.Errorf("the head is now %s", stored)
		}
	}
	s := newShop(t)
	s.prints("")(s.execute("open('a', 'w').write('text')"))
	s.tamper(func(lease store.Lease) store.Change {
		blobs, _ := lease.Keys(t.Context(), "blob/")
		return store.Change{Delete: blobs}
	})
	s.refuses(store.ErrDamaged)(s.execute("await notify(id=1)"))
	s.did("")
}

func TestAReplayThatDiffersMakesNoCall(t *testing.T) {
	s := newShop(t)
	s.prints("")(s.execute("before = 1"))
	ids := s.waits("", "refund2")(s.execute("await notify(id=1)\nawait refund(id=2)"))
	s.tamper(func(lease store.Lease) store.Change {
		script, _ := lease.Get(t.Context(), "script/2")
		return store.Change{Put: []store.Entry{{Key: "script/2", Value: bytes.Replace(script, []byte("id=1"), []byte("id=7"), 1)}}}
	})
	_, err := s.resume(sandboa.Approve(ids[0]))
	contains(t, err, "did not run as it did before", "<call 2>")
	result, _ := s.execute("print(before)")
	contains(t, result.Stdout, "1\n")
	contains(t, result.Warnings, "did not finish", "1 of notify (succeeded)")
	s.did("notify1")
}

func TestLoadingIsUnderTheBudget(t *testing.T) {
	s := newShop(t)
	s.prints("")(s.execute("rows = [str(i) * 20 for i in range(100_000)]"))
	s.options.Sandbox.Limits.MaxMemory = 4 << 20
	_, err := s.execute("print(len(rows))")
	contains(t, strings.ToLower(fmt.Sprint(err)), "memory")
	s.options.Sandbox.Limits.MaxMemory = 0
	s.prints("100000\n")(s.execute("print(len(rows))"))
}
