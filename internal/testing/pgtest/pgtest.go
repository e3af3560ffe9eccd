// Package pgtest gives tests databases on the PostgreSQL server that scripts/test-postgres starts.
package pgtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/sandboa/sandboa/internal/testing/testenv"
)

// URL makes an empty database that lasts as long as the test. The URL has a query, so "&lease=1s" can be added.
// If there is no server the test is skipped, or under CI=true fails.
func URL(t testing.TB) string {
	t.Helper()
	server := os.Getenv("SANDBOA_POSTGRES")
	if server == "" {
		testenv.Lacks(t, `it needs PostgreSQL: eval "$(scripts/test-postgres up)"`)
	}
	location, err := url.Parse(server)
	if err != nil {
		t.Fatal("SANDBOA_POSTGRES is not a URL")
	}
	name := "test_" + strings.ToLower(rand.Text())
	Exec(t, server, "CREATE DATABASE "+name)
	t.Cleanup(func() { Exec(t, server, "DROP DATABASE "+name+" WITH (FORCE)") })
	query := location.Query()
	query.Set("application_name", name)
	location.Path, location.RawQuery = "/"+name, query.Encode()
	return location.String()
}

// Exec runs statements on a connection of their own, and returns the first column of the last row.
func Exec(t testing.TB, location, sql string) string {
	t.Helper()
	ctx := context.Background() // it is used in cleanups
	conn, err := pgx.Connect(ctx, location)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	results, err := conn.PgConn().Exec(ctx, sql).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	rows := results[len(results)-1].Rows
	if len(rows) == 0 {
		return ""
	}
	return string(rows[len(rows)-1][0])
}
