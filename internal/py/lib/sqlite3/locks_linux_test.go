package sqlite3_test

import (
	"bufio"
	"fmt"
	"os/exec"
	"sync"
	"testing"

	"github.com/sandboa/sandboa/internal/testing/cpythontest"
	"github.com/sandboa/sandboa/python"
)

func TestSessionsAndProgramsShareADatabase(t *testing.T) {
	const add = `
import sqlite3
for n in range(40):
    db = sqlite3.connect("a.db", timeout=60, isolation_level=None)
    db.execute("BEGIN IMMEDIATE")
    db.execute("INSERT INTO t SELECT count(*), zeroblob(3000) FROM t")
    db.execute("COMMIT")
    db.close()
`
	for _, mode := range []string{"DELETE", "WAL"} {
		options := python.Options{Workspace: t.TempDir()}
		converse(t, options, fmt.Sprintf(`db = sqlite3.connect("a.db"); db.executescript("PRAGMA journal_mode = %s; CREATE TABLE t(n PRIMARY KEY, b)"); db.close()`, mode), "")
		program := exec.Command(cpythontest.Path(t), "-c", add)
		program.Dir = options.Workspace
		var writers sync.WaitGroup
		writers.Go(func() {
			if output, err := program.CombinedOutput(); err != nil {
				t.Errorf("%s: %v: %s", mode, err, output)
			}
		})
		for range 2 {
			session := converse(t, options)
			writers.Go(func() {
				if result, err := session.Run(t.Context(), python.Request{Code: add}); err != nil || result.Error != nil {
					t.Error(mode, err, result.Error)
				}
			})
		}
		writers.Wait()
		converse(t, options, `sqlite3.connect("a.db").execute("SELECT count(*), (SELECT * FROM pragma_integrity_check) FROM t").fetchall()`, "[(120, 'ok')]")
	}
}

func TestAnotherProgramsTransactionIsLeftAlone(t *testing.T) {
	options := python.Options{Workspace: t.TempDir()}
	program := exec.Command(cpythontest.Path(t), "-c", `
import sqlite3
db = sqlite3.connect("a.db")
db.execute("CREATE TABLE t AS SELECT 1 AS n")
db.execute("UPDATE t SET n = 2")
print(flush=True)
input()
db.commit()`)
	program.Dir = options.Workspace
	input, _ := program.StdinPipe()
	output, _ := program.StdoutPipe()
	if err := program.Start(); err != nil {
		t.Fatal(err)
	}
	defer input.Close()
	_, _ = bufio.NewReader(output).ReadString('\n')
	const read = `db.execute("SELECT n FROM t").fetchall()`
	session := converse(t, options, `db = sqlite3.connect("a.db", timeout=0.01)`, "", read, "[(1,)]", `db.execute("DELETE FROM t")`, "database is locked", "db.rollback()", "")
	fmt.Fprintln(input)
	if err := program.Wait(); err != nil {
		t.Fatal(err)
	}
	if result, _ := session.Run(t.Context(), python.Request{Code: read}); result.Value != "[(2,)]" {
		t.Error(result.Value, result.Error)
	}
}
