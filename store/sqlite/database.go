package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/store/internal/entries"
)

const (
	// patience is how long to wait for another process's write.
	patience = time.Minute
	// piece is the most of a value that SQLite is given at once, since its memory never shrinks.
	piece = 256 << 10
	// sparePages is how many free pages the file keeps for later writes.
	sparePages = 256
)

// A database is one connection, which goroutines use in turn. The package database/sql would keep a goroutine for it.
type database struct {
	path  string
	locks string // the directory of lock files

	turn       chan struct{}
	conn       *sqlite3.Conn // nil once it is closed
	statements map[string]*sqlite3.Stmt
}

func (d *database) read(ctx context.Context, work func() error) error {
	return d.transact(ctx, false, work)
}

func (d *database) write(ctx context.Context, work func() error) error {
	return d.transact(ctx, true, work)
}

func (d *database) transact(ctx context.Context, writes bool, work func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case d.turn <- struct{}{}:
		defer func() { <-d.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if d.conn == nil {
		return entries.ErrClosed
	}
	d.conn.SetInterrupt(ctx)
	shrunk, err := d.begin(writes, work)
	// An interrupt from here on would leave the outcome in doubt.
	d.conn.SetInterrupt(context.Background())
	if err == nil {
		err = d.exec(`COMMIT`)
	}
	if err != nil {
		if !d.conn.GetAutocommit() {
			err = errors.Join(err, d.exec(`ROLLBACK`))
		}
		return d.explain(ctx, err)
	}
	if shrunk {
		d.emptyLog()
	}
	return nil
}

// begin does all of a transaction but its end. It reports whether pages were given back.
func (d *database) begin(writes bool, work func() error) (shrunk bool, err error) {
	statement := `BEGIN`
	if writes {
		statement = `BEGIN IMMEDIATE`
	}
	if err := d.exec(statement); err != nil {
		return false, err
	}
	if err := d.checkFormat(); err != nil {
		return false, err
	}
	changes := d.conn.TotalChanges()
	if err := work(); err != nil || d.conn.TotalChanges() == changes {
		return false, err
	}
	free, err := d.number(`PRAGMA freelist_count`)
	if err != nil || free <= sparePages {
		return false, err
	}
	return true, d.exec(`PRAGMA incremental_vacuum`)
}

// emptyLog moves the write-ahead log into the file, which only then shrinks. If others are busy, it is left for later.
func (d *database) emptyLog() {
	_ = d.conn.BusyTimeout(0)
	_, _, _ = d.conn.WALCheckpoint("main", sqlite3.CHECKPOINT_TRUNCATE)
	_ = d.conn.BusyTimeout(patience)
}

// explain puts SQLite's errors in the terms of the contract.
func (d *database) explain(ctx context.Context, err error) error {
	switch {
	case errors.Is(err, sqlite3.IOERR_DATA):
		err = fmt.Errorf("%w: a page does not match its checksum", store.ErrDamaged)
	case errors.Is(err, sqlite3.CORRUPT), errors.Is(err, sqlite3.NOTADB), errors.Is(err, sqlite3.ERROR):
		// Our statements are fixed, so a plain error means that the tables are not those that were made.
		err = fmt.Errorf("%w: %s", store.ErrDamaged, err.Error())
	case ctx.Err() != nil && (errors.Is(err, sqlite3.INTERRUPT) || errors.Is(err, sqlite3.BUSY)):
		err = ctx.Err()
	case errors.Is(err, sqlite3.BUSY):
		err = fmt.Errorf("another process has kept the store locked, and may have been stopped while it wrote: %w", err)
	}
	if d.conn != nil && (errors.Is(err, store.ErrDamaged) || errors.Is(err, store.ErrNewer)) {
		_, _ = d.conn.Config(sqlite3.DBCONFIG_NO_CKPT_ON_CLOSE, true)
	}
	return err
}

func (d *database) close() error {
	d.turn <- struct{}{}
	defer func() { <-d.turn }()
	if d.conn == nil {
		return nil
	}
	for _, statement := range d.statements {
		_ = statement.Close() // it only repeats the statement's last error
	}
	conn := d.conn
	d.conn, d.statements = nil, nil
	return conn.Close()
}

// query runs a statement, and calls each for every row.
func (d *database) query(sql string, arguments []any, each func(*sqlite3.Stmt)) (err error) {
	statement := d.statements[sql]
	if statement == nil {
		if statement, _, err = d.conn.Prepare(sql); err != nil {
			return err
		}
		d.statements[sql] = statement
	}
	for i, argument := range arguments {
		if err := bind(statement, i+1, argument); err != nil {
			return err
		}
	}
	for statement.Step() {
		each(statement)
	}
	err = statement.Err()
	if reset := statement.Reset(); err == nil {
		err = reset
	}
	return err
}

// zeros is room for a value that is written afterwards.
type zeros int64

func bind(statement *sqlite3.Stmt, place int, argument any) error {
	switch argument := argument.(type) {
	case int64:
		return statement.BindInt64(place, argument)
	case string:
		return statement.BindText(place, argument)
	case zeros:
		return statement.BindZeroBlob(place, int64(argument))
	}
	return fmt.Errorf("cannot bind a %T", argument)
}

func (d *database) exec(sql string, arguments ...any) error {
	return d.query(sql, arguments, func(*sqlite3.Stmt) {})
}

func (d *database) number(sql string) (n int64, err error) {
	err = d.query(sql, nil, func(s *sqlite3.Stmt) { n = s.ColumnInt64(0) })
	return n, err
}

func (d *database) put(session int64, entry store.Entry) error {
	err := d.exec(`INSERT OR REPLACE INTO entries (session, key, checksum, value) VALUES (?, ?, ?, ?)`,
		session, entry.Key, entries.Checksum(entry.Key, entry.Value), zeros(len(entry.Value)))
	if err != nil {
		return err
	}
	blob, err := d.conn.OpenBlob("main", "entries", "value", d.conn.LastInsertRowID(), true)
	if err != nil {
		return err
	}
	for part := range slices.Chunk(entry.Value, piece) {
		if _, err = blob.Write(part); err != nil {
			break
		}
	}
	return errors.Join(err, blob.Close())
}

func (d *database) get(session int64, key string) ([]byte, error) {
	if err := entries.CheckKey(key); err != nil {
		return nil, err
	}
	var rowID, checksum int64
	err := d.query(`SELECT rowid, checksum FROM entries WHERE session = ? AND key = ?`, []any{session, key},
		func(s *sqlite3.Stmt) { rowID, checksum = s.ColumnInt64(0), s.ColumnInt64(1) })
	if err != nil {
		return nil, err
	}
	if rowID == 0 {
		return nil, entries.Missing(key)
	}
	blob, err := d.conn.OpenBlob("main", "entries", "value", rowID, false)
	if err != nil {
		return nil, err
	}
	defer blob.Close()
	value := make([]byte, blob.Size())
	for part := range slices.Chunk(value, piece) {
		if _, err := io.ReadFull(blob, part); err != nil {
			return nil, err
		}
	}
	if err := entries.Verify(key, value, checksum); err != nil {
		return nil, err
	}
	return value, nil
}
