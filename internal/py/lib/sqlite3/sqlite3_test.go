package sqlite3_test

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/testing/cpythontest"
	"github.com/sandboa/sandboa/internal/testing/hosttest"
	"github.com/sandboa/sandboa/python"
)

const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"

// converse runs pairs of code and a part of its value or its traceback, in a session that it returns.
func converse(t *testing.T, options python.Options, pairs ...string) *python.Session {
	t.Helper()
	session, err := python.NewSession(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	pairs = append([]string{"import os, sqlite3", ""}, pairs...)
	for i := 0; i < len(pairs); i += 2 {
		ctx, cancel := context.WithCancel(t.Context())
		if pairs[i+1] == context.Canceled.Error() {
			time.AfterFunc(100*time.Millisecond, cancel)
		}
		result, err := session.Run(ctx, python.Request{Code: pairs[i]})
		cancel()
		var got string
		switch {
		case err != nil:
			got = err.Error()
		case result.Error != nil:
			got = result.Error.Traceback
		default:
			got = result.Value
		}
		if want := pairs[i+1]; !strings.Contains(got, want) || want == "" && got != "" {
			t.Fatalf("%s\n got: %s\nwant: %s", pairs[i], got, want)
		}
	}
	return session
}

func names(t *testing.T, dir string) (all string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		all += entry.Name() + " "
	}
	return all
}

func TestFilesStayInsideTheMounts(t *testing.T) {
	outside := t.TempDir()
	converse(t, python.Options{Workspace: outside}, `sqlite3.connect("a.db").executescript("PRAGMA journal_mode = WAL; CREATE TABLE t AS SELECT 7") and None`, "").Close()
	pairs := []string{
		`db = sqlite3.connect("/data/a.db"); db.execute("SELECT * FROM t").fetchall()`, "[(7,)]",
		`db.execute("DELETE FROM t")`, "attempt to write a readonly database",
		`db = sqlite3.connect("own.db"); db.execute("VACUUM INTO '/data/b.db'")`, "unable to open database",
		`db.enable_load_extension(True)`, "cannot load SQLite extensions",
		`db.execute("SELECT load_extension('x')")`, "no such function",
	}
	for _, name := range []string{"%s/a.db", "%s/new.db", "../..%s/a.db", "file:%s/a.db?vfs=os", "file:%s/a.db?vfs=unix"} {
		name = strings.Replace(name, "%s", filepath.ToSlash(outside), 1)
		pairs = append(pairs,
			`sqlite3.connect("`+name+`", uri=True)`, "unable to open database",
			`db.execute("ATTACH '`+name+`' AS other")`, "unable to open database",
			`db.execute("VACUUM INTO '`+name+`'")`, "unable to open database")
	}
	converse(t, python.Options{Workspace: t.TempDir(), Mounts: []python.Mount{{Path: "/data", Dir: outside}}}, pairs...)
	if got := names(t, outside); got != "a.db " {
		t.Errorf("the folder holds %s", got)
	}
}

func TestQuotaCoversEveryFile(t *testing.T) {
	converse(t, python.Options{Workspace: t.TempDir(), Limits: python.Limits{MaxDisk: 1e6}},
		`db = sqlite3.connect("a.db", autocommit=True); db.execute("CREATE TABLE t AS SELECT zeroblob(600000) AS a").rowcount`, "-1",
		`db.execute("INSERT INTO t SELECT * FROM t")`, "database or disk is full",
		`db.execute("VACUUM INTO 'b.db'")`, "database or disk is full",
		`db.executescript("ATTACH '/tmp/c.db' AS c; CREATE TABLE c.t AS SELECT * FROM t")`, "database or disk is full",
		`db.execute("SELECT count(*), (SELECT * FROM pragma_integrity_check) FROM main.t").fetchall()`, "[(1, 'ok')]")
}

func TestLargeTemporaryFilesAreOnDiskIfThereIsOne(t *testing.T) {
	const sort = `sqlite3.connect(":memory:").execute("` + endless + ` SELECT count(*) FROM (SELECT DISTINCT i, zeroblob(50000) FROM (SELECT i FROM n LIMIT 700))").fetchall()`
	limits := python.Limits{MaxMemory: 30e6}
	converse(t, python.Options{Workspace: t.TempDir(), Limits: limits}, sort, "[(700,)]", `os.listdir("/tmp")`, "[]")
	converse(t, python.Options{Limits: limits}, sort, "MemoryError")
}

func TestConnectionOutlivesALimit(t *testing.T) {
	converse(t, python.Options{Workspace: t.TempDir(), Limits: python.Limits{MaxMemory: 20e6}},
		`db = sqlite3.connect("a.db"); db.executescript("CREATE TABLE t AS SELECT 1 AS a") and None`, "",
		`db.execute("`+endless+` INSERT INTO t SELECT i FROM n")`, context.Canceled.Error(),
		`sqlite3.connect("a.db").execute("SELECT * FROM t").fetchall()`, "[(1,)]",
		`db.execute("`+endless+` SELECT group_concat(zeroblob(1000) || i) FROM n")`, "MemoryError",
		`db.execute("SELECT * FROM t").fetchall()`, "[(1,)]",
		`db.close(); len(bytes(17_000_000))`, "17000000")
}

func TestConnectionsAreClosedWhenDroppedOrAtTheEnd(t *testing.T) {
	dir := t.TempDir()
	const change = `.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (a); BEGIN; INSERT INTO t VALUES (1)")`
	session := converse(t, python.Options{Workspace: dir},
		`sqlite3.connect("dropped.db")`+change+` and None`, "",
		`held = sqlite3.connect("held.db")`+change, "",
		`os.listdir()`, "['dropped.db', 'held.db', 'held.db-wal']")
	if err := session.Close(); err != nil {
		t.Fatal(err)
	}
	if got := names(t, dir); got != "dropped.db held.db " {
		t.Errorf("the workspace holds %s", got)
	}
}

func TestOverflowOfTheCStackCostsOnlyTheConnection(t *testing.T) {
	converse(t, python.Options{},
		`import sys; sys.setrecursionlimit(100_000); db = sqlite3.connect(":memory:")
db.create_function("again", 0, lambda: db.execute("SELECT again()").fetchone()[0])
db.execute("SELECT again()")`, "sqlite3.",
		`sqlite3.connect(":memory:").execute("SELECT 1").fetchall()`, "[(1,)]")
}

// CPython deadlocks on this.
func TestThreadsTakeTurnsInsideOneConnection(t *testing.T) {
	converse(t, python.Options{}, `import time
from concurrent.futures import ThreadPoolExecutor
db = sqlite3.connect(":memory:", check_same_thread=False)
db.create_function("slowly", 1, lambda n: time.sleep(0.002 * (4 - n)) or n)
list(ThreadPoolExecutor(4).map(lambda n: db.execute("SELECT slowly(?1) + slowly(?1)", [n]).fetchone()[0], range(4)))`, "[0, 2, 4, 6]")
}

func TestClockZoneAndRandomnessAreTheSessions(t *testing.T) {
	local := time.Local
	time.Local = time.FixedZone("far", 9*3600)
	defer func() { time.Local = local }()
	run := func() string {
		var out strings.Builder
		s := interp.New(&hosttest.Host{Stdout: &out}, budget.Limits{})
		s.Begin(t.Context())
		defer s.End()
		const query = "SELECT datetime(), datetime('now', 'localtime'), random(), hex(randomblob(8))"
		if _, err := s.Execute(`import sqlite3; print(*sqlite3.connect(":memory:").execute("`+query+`").fetchone())`, "<test>"); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	if first, second := run(), run(); first != second || !strings.HasPrefix(first, "2026-03-14 09:26:53 2026-03-14 09:26:53 ") {
		t.Errorf("two runs printed %q and %q", first, second)
	}
}

// BenchmarkLoadAndJoin reports the CPU time of the script as a multiple of CPython's.
func BenchmarkLoadAndJoin(b *testing.B) {
	const program = "testdata/load_and_join.py"
	code, err := os.ReadFile(program)
	if err != nil {
		b.Fatal(err)
	}
	seconds := func(printed string) float64 {
		n, err := strconv.ParseFloat(strings.TrimSpace(printed), 64)
		if err != nil {
			b.Fatal(err)
		}
		return n
	}
	var ours, theirs float64
	for b.Loop() {
		session, err := python.NewSession(python.Options{})
		if err != nil {
			b.Fatal(err)
		}
		result, err := session.Run(b.Context(), python.Request{Code: string(code)})
		if err != nil {
			b.Fatal(err)
		}
		_ = session.Close()
		ours += seconds(result.Stdout)
		theirs += seconds(cpythontest.Run(b, program))
	}
	b.ReportMetric(ours/theirs, "x-CPython")
}
