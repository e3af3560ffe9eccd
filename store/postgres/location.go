package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/store/internal/entries"
)

// patience is how long to wait for the server where no caller's context says.
const patience = 10 * time.Second

var errMalformed = errors.New("it must look like postgres://user:password@host:5432/database, " +
	"with each @ / ? & % and space in a name or password percent-encoded, such as %40 for @")

// parseLocation returns the settings of the connections, and the length of a lease.
func parseLocation(location string) (*pgxpool.Config, time.Duration, error) {
	_, rest, _ := strings.Cut(location, "://")
	if kind := store.KindOf(location); kind != "postgres" && kind != "postgresql" {
		return nil, 0, errMalformed
	}
	// Part of such a password would be taken for a host or a database, and be shown and sent as one.
	if at := strings.LastIndex(rest, "@"); at >= 0 && strings.ContainsAny(rest[:at], "@/?") {
		return nil, 0, errMalformed
	}
	config, err := pgxpool.ParseConfig("postgres://" + rest)
	if err != nil {
		return nil, 0, withoutLocation(err)
	}
	connection := config.ConnConfig
	length := entries.DefaultLease
	if text, given := connection.RuntimeParams["lease"]; given {
		delete(connection.RuntimeParams, "lease")
		if length, err = time.ParseDuration(text); err != nil {
			return nil, 0, errors.New("lease must be a time with its unit, such as lease=30s")
		}
	}
	connection.RuntimeParams["application_name"] = cmp.Or(connection.RuntimeParams["application_name"], "sandboa")
	connection.ConnectTimeout = cmp.Or(connection.ConnectTimeout, patience)
	// By default pgx drops the connection when a context ends, and nobody learns whether the write was made.
	connection.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: 2 * time.Second}
	}
	config.AfterConnect = overrideDefaults
	return config, length, entries.CheckLease(length)
}

// withoutLocation keeps only the reason of an error of pgx, whose hiding of passwords is a best effort.
func withoutLocation(err error) error {
	parsing, ok := errors.AsType[*pgconn.ParseConfigError](err)
	if !ok {
		return errMalformed
	}
	bare := *parsing
	bare.ConnString = ""
	reason, ok := strings.CutPrefix(bare.Error(), "cannot parse ``: ")
	if !ok || strings.HasPrefix(reason, "failed to parse") {
		return errMalformed
	}
	return errors.New(reason)
}

// overrideDefaults undoes the two settings of a server under which the store would break its promises.
func overrideDefaults(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `SET default_transaction_isolation = 'read committed';
		SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`)
	return err
}

func describeLocation(config *pgx.ConnConfig) string {
	return fmt.Sprintf("%q at %s:%d", cmp.Or(config.Database, config.User), config.Host, config.Port)
}
