package postgres_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/sandboa/sandboa/internal/testing/pgtest"
	"github.com/sandboa/sandboa/store"
	_ "github.com/sandboa/sandboa/store/postgres"
	"github.com/sandboa/sandboa/store/storetest"
)

var golden = flag.String("golden", "", "write a golden store in today's format to this new file")

func TestSuite(t *testing.T) {
	storetest.Run(t, storetest.Subject{
		New: func(t *testing.T) string { return pgtest.URL(t) },
		Open: func(ctx context.Context, location string, lease time.Duration) (store.Store, error) {
			return store.Open(ctx, location+"&lease="+lease.String())
		},
		Damage: func(t *testing.T, location string, value []byte) {
			pgtest.Exec(t, location, fmt.Sprintf(`UPDATE sandboa_entries SET value = set_byte(value, 3, 0) WHERE value = '\x%x'`, value))
		},
		MakeNewer: func(t *testing.T, location string) {
			pgtest.Exec(t, location, `UPDATE sandboa_format SET version = version + 1`)
		},
		Dump: func(t *testing.T, location string) []byte {
			return []byte(pgtest.Exec(t, location, `SELECT string_agg(line, ' ' ORDER BY line) FROM (
				SELECT f::text FROM sandboa_format f UNION ALL SELECT e::text FROM sandboa_entries e
				UNION ALL SELECT (id, name, status, created, updated)::text FROM sandboa_sessions) AS lines (line)`))
		},
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, location string) store.Store {
	s := must(store.Open(t.Context(), location))
	t.Cleanup(func() { s.Close() })
	return s
}

func TestGoldenStores(t *testing.T) {
	if *golden != "" {
		location := pgtest.URL(t)
		storetest.WriteSample(t, open(t, location))
		dump := must(exec.Command("pg_dump", "--inserts", "--no-owner", location).Output())
		file := must(os.OpenFile(*golden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666))
		defer file.Close()
		must(file.Write(regexp.MustCompile(`(?m)^((--|\\|SET ).*)?\n`).ReplaceAll(dump, nil)))
	}
	files := must(filepath.Glob("testdata/format-*.sql"))
	if len(files) == 0 {
		t.Fatal("there is no golden store")
	}
	for _, file := range files {
		t.Run(file, func(t *testing.T) {
			location := pgtest.URL(t)
			pgtest.Exec(t, location, string(must(os.ReadFile(file))))
			storetest.CheckSample(t, open(t, location))
		})
	}
}

func TestErrorsHoldNoPassword(t *testing.T) {
	nowhere := "host=" + url.QueryEscape(t.TempDir())
	for location, want := range map[string]string{
		"postgres://u:hush@/db?" + nowhere:                    `cannot open the store "db"`,
		"POSTGRESQL:///db?password=hush&" + nowhere:           `cannot open the store "db"`,
		"postgres://u:hush@hush@/db?" + nowhere:               "percent-encoded",
		"postgres://u:12/hush@/db?" + nowhere:                 "percent-encoded",
		"postgres://u:hush%zz@/db?" + nowhere:                 "percent-encoded",
		"postgres://?password=hush@hush&" + nowhere:           "percent-encoded",
		"postgres:///db?password=a&hush&" + nowhere:           "percent-encoded",
		"postgres://u:hush/db?" + nowhere:                     "invalid port",
		"postgres://u:hush@/db?connect_timeout=x&" + nowhere:  "connect_timeout",
		"postgres://u:hush@/db?lease=30&" + nowhere:           "lease=30s",
		"postgres://u:hush@/db?lease=-1s&" + nowhere:          "between 10ms and 24h",
		"postgres://u:hush@/db?pool_max_conns=few&" + nowhere: "pool_max_conns",
	} {
		_, err := store.Open(t.Context(), location)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v, want %q and no password", location, err, want)
		}
	}
	wrong := must(url.Parse(pgtest.URL(t)))
	wrong.User = url.UserPassword(wrong.User.Username(), "hush")
	if _, err := store.Open(t.Context(), wrong.String()); err == nil || strings.Contains(err.Error(), "hush") {
		t.Errorf("with the wrong password: %v", err)
	}
}

func TestAlteredTablesAreRefusedAndNotMadeAgain(t *testing.T) {
	for _, damage := range []string{
		`DROP TABLE sandboa_format`, `DELETE FROM sandboa_format`, `DROP TABLE sandboa_entries`, `ALTER TABLE sandboa_sessions DROP fence`,
	} {
		location := pgtest.URL(t)
		open(t, location)
		const columns = `SELECT count(*) FROM information_schema.columns WHERE table_name LIKE 'sandboa%'`
		before := pgtest.Exec(t, location, damage+";"+columns)
		if _, err := store.Open(t.Context(), location); !errors.Is(err, store.ErrDamaged) || pgtest.Exec(t, location, columns) != before {
			t.Errorf("after %s: %v", damage, err)
		}
	}
}

func TestSchemasAreSeparateStores(t *testing.T) {
	location := pgtest.URL(t)
	pgtest.Exec(t, location, `CREATE SCHEMA a; CREATE SCHEMA b`)
	for _, schema := range []string{"a", "b"} {
		if _, err := open(t, location+"&search_path="+schema).Acquire(t.Context(), "s", true); err != nil {
			t.Error(err)
		}
	}
}

const dropConnections = `SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`

func TestALeaseOutlivesItsConnections(t *testing.T) {
	location := pgtest.URL(t)
	l := must(open(t, location+"&lease=4s").Acquire(t.Context(), "s", true))
	pgtest.Exec(t, location, dropConnections)
	time.Sleep(1100 * time.Millisecond) // the pool tries a connection that has been idle for a second
	if err := l.Commit(t.Context(), store.Change{Status: "idle"}); err != nil {
		t.Fatal(err)
	}
	other := open(t, location)
	for start := time.Now(); !must(other.Info(t.Context(), "s")).Held; time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > 30*time.Second {
			t.Fatal("the holder did not come back")
		}
	}
}

func TestAWriteInDoubtEndsTheLease(t *testing.T) {
	ctx, location := t.Context(), pgtest.URL(t)
	l := must(open(t, location).Acquire(ctx, "s", true))
	blocker := must(pgx.Connect(ctx, location))
	defer blocker.Close(ctx)
	must(blocker.Exec(ctx, `BEGIN; SELECT FROM sandboa_sessions FOR UPDATE`))
	outcome := make(chan error, 1)
	go func() { outcome <- l.Commit(ctx, store.Change{Status: "idle"}) }()
	for len(outcome) == 0 {
		pgtest.Exec(t, location, dropConnections+` AND wait_event_type = 'Lock'`)
	}
	if err := <-outcome; err == nil || !strings.Contains(err.Error(), "may have been made") {
		t.Errorf("got %v", err)
	}
	if err := l.Commit(ctx, store.Change{}); !errors.Is(err, store.ErrLeaseLost) {
		t.Errorf("the next write gave %v", err)
	}
}
