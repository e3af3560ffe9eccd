package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/store/internal/entries"
)

// format goes up with any change that an earlier release would misread. testdata has a store in each format.
const format = 1

// formatKnown is a condition of every statement, since a newer release may upgrade the store while this one has it open.
var formatKnown = fmt.Sprintf(`(SELECT max(version) FROM sandboa_format) = %d`, format)

// A session's fence goes up whenever its lease is taken or released. Keys are bytes, so that no collation orders them.
// Values are not compressed, which would take the server longer than writing them.
const schema = `
CREATE TABLE sandboa_format (version integer PRIMARY KEY);
CREATE TABLE sandboa_sessions (
	id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
	name    text COLLATE "C" NOT NULL UNIQUE,
	status  text NOT NULL DEFAULT '',
	created timestamptz NOT NULL DEFAULT now(),
	updated timestamptz NOT NULL DEFAULT now(),
	fence   bigint NOT NULL DEFAULT 0,
	holder  bigint NOT NULL DEFAULT 0,
	expires timestamptz NOT NULL DEFAULT '-infinity'
);
CREATE TABLE sandboa_entries (
	session  bigint NOT NULL REFERENCES sandboa_sessions ON DELETE CASCADE,
	key      bytea NOT NULL,
	checksum bigint NOT NULL,
	value    bytea NOT NULL,
	PRIMARY KEY (session, key)
);
ALTER TABLE sandboa_entries ALTER value SET STORAGE EXTERNAL;`

// setUp makes the tables if there are none, and otherwise checks them.
func (d *database) setUp(ctx context.Context) error {
	err := pgx.BeginFunc(ctx, d.pool, func(tx pgx.Tx) error {
		// Replicas start together. The lock's keys spell "sand" and "boa".
		_, err := tx.Exec(ctx, fmt.Sprintf(`SET LOCAL idle_in_transaction_session_timeout = %d;
			SELECT pg_advisory_xact_lock(x'73616e64'::int, x'626f61'::int)`, patience.Milliseconds()))
		if err != nil {
			return err
		}
		var exists bool
		err = tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_class
			WHERE relname IN ('sandboa_format', 'sandboa_sessions', 'sandboa_entries') AND pg_table_is_visible(oid))`).Scan(&exists)
		if err == nil && !exists {
			_, err = tx.Exec(ctx, fmt.Sprintf(`%s INSERT INTO sandboa_format VALUES (%d)`, schema, format))
		}
		return err
	})
	if err != nil {
		return err
	}
	_, err = d.query(ctx, `SELECT id, name, status, created, updated, fence, holder, expires, session, key, checksum, value
		FROM sandboa_sessions, sandboa_entries LIMIT 0`, nil, nil, nil)
	return err
}

func (d *database) checkFormat(ctx context.Context) error {
	var version int64
	err := d.pool.QueryRow(ctx, `SELECT coalesce(max(version), 0) FROM sandboa_format`).Scan(&version)
	switch {
	case isWrongShape(err):
		return fmt.Errorf("%w: %s", store.ErrDamaged, err.Error())
	case err != nil:
		return err
	case version > format:
		return entries.Newer(version, format)
	case version < 1:
		return fmt.Errorf("%w: it has no format number", store.ErrDamaged)
	}
	return nil
}

// The codes are in the appendix "PostgreSQL Error Codes" of its manual.
const (
	uniqueViolation   = "23505"
	undefinedColumn   = "42703"
	datatypeMismatch  = "42804"
	undefinedFunction = "42883"
	undefinedTable    = "42P01"
	dataCorrupted     = "XX001"
	indexCorrupted    = "XX002"
)

func codeOf(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}

// isWrongShape reports an error that our fixed statements get only if the tables are not those that were made.
func isWrongShape(err error) bool {
	switch codeOf(err) {
	case undefinedColumn, datatypeMismatch, undefinedFunction, undefinedTable, dataCorrupted, indexCorrupted:
		return true
	}
	return false
}

// explain puts an error of the server's in the terms of the contract.
func (d *database) explain(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case d.closed.Load():
		return entries.ErrClosed
	case isWrongShape(err):
		if err := d.checkFormat(ctx); err != nil {
			return err
		}
		return fmt.Errorf("%w: %s", store.ErrDamaged, err.Error())
	}
	return err
}
