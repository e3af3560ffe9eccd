package sqlite

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/store/internal/entries"
)

const (
	// applicationID marks a SQLite file as a store. It spells "sboa".
	applicationID = 0x73626f61
	// format goes up with any change that an earlier release would misread. testdata has a store in each format.
	format = 1
)

// A value is its row's last column, so that SQLite reaches the others without reading it. Times are Unix microseconds.
const schema = `
CREATE TABLE sessions (
	id       INTEGER PRIMARY KEY AUTOINCREMENT,
	name     TEXT NOT NULL UNIQUE,
	status   TEXT NOT NULL DEFAULT '',
	created  INTEGER NOT NULL,
	updated  INTEGER NOT NULL,
	fence    INTEGER NOT NULL DEFAULT 0,
	revision INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE TABLE entries (
	session  INTEGER NOT NULL,
	key      TEXT NOT NULL,
	checksum INTEGER NOT NULL,
	value    BLOB NOT NULL,
	UNIQUE (session, key)
) STRICT;`

var errForeign = errors.New("it is the SQLite database of some other program; name another file")

func openDatabase(ctx context.Context, path string) (*database, error) {
	path, err := makeFile(path)
	if err != nil {
		return nil, err
	}
	complete, err := readHeader(path)
	if err != nil {
		return nil, err
	}
	d := &database{turn: make(chan struct{}, 1), path: path, locks: path + "-locks", statements: map[string]*sqlite3.Stmt{}}
	if !complete {
		// SQLite does not wait for others when it changes its kind of journal.
		lock, err := waitForLock(ctx, filepath.Join(d.locks, "creation"))
		if err != nil {
			return nil, err
		}
		defer lock.Close()
	}
	if d.conn, err = sqlite3.OpenContext(ctx, fileURI(path)); err != nil {
		return nil, d.explain(ctx, err)
	}
	d.conn.SetInterrupt(ctx)
	err = d.setUp(path, complete)
	d.conn.SetInterrupt(context.Background())
	if err == nil {
		err = d.read(ctx, func() error { return nil })
	}
	if err != nil {
		err = d.explain(ctx, err)
		_ = d.close()
		return nil, err
	}
	return d, nil
}

// makeFile makes the file if there is none, and returns its real path, so that all who use it find the same locks.
func makeFile(path string) (string, error) {
	if path == "" {
		return "", errors.New("its path is empty")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return "", err
		}
		var made *os.File
		if made, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600); err == nil {
			err = made.Close()
		}
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	case info.Size() == 0:
		err = os.Chmod(path, 0o600)
	}
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// readHeader refuses a file before SQLite sees it, since SQLite may write to a file merely to open it.
// It reports whether the making of the store was finished. See https://sqlite.org/fileformat.html.
func readHeader(path string) (complete bool, err error) {
	f, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer f.Close()
	var header [100]byte
	n, err := io.ReadFull(f, header[:])
	magic, journal, reserved := string(header[:16]), header[18], header[20]
	version, application := binary.BigEndian.Uint32(header[60:]), binary.BigEndian.Uint32(header[68:])
	switch {
	case n == 0 && errors.Is(err, io.EOF):
		return false, nil
	case err != nil && !errors.Is(err, io.ErrUnexpectedEOF):
		return false, err
	case err != nil || magic != "SQLite format 3\x00":
		return false, fmt.Errorf("%w, or is some other file: it does not start as a SQLite database does", store.ErrDamaged)
	case application != applicationID:
		return false, errForeign
	case version > format:
		return false, entries.Newer(int64(version), format)
	case reserved != checksumBytes:
		return false, fmt.Errorf("%w: its pages have no checksums", store.ErrDamaged)
	}
	const writeAheadLog = 2
	return journal == writeAheadLog, nil
}

// checksumBytes is the room at the end of each page that makes the library keep a checksum there.
const checksumBytes = 8

func fileURI(path string) string {
	slashed := filepath.ToSlash(path)
	if !strings.HasPrefix(slashed, "/") {
		slashed = "/" + slashed
	}
	// modeof gives the log and the journal the permissions of the store.
	query := "vfs=" + vfsName + "&modeof=" + strings.ReplaceAll(url.QueryEscape(path), "+", "%20")
	return (&url.URL{Scheme: "file", Path: slashed, RawQuery: query}).String()
}

func (d *database) setUp(path string, complete bool) error {
	if err := d.conn.BusyTimeout(patience); err != nil {
		return err
	}
	if !complete {
		if err := d.create(); err != nil {
			return err
		}
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	// The library would make these readable by all, the log for a moment and its index for good.
	for _, suffix := range []string{"-wal", "-shm"} {
		if made, err := os.OpenFile(path+suffix, os.O_RDWR|os.O_CREATE|os.O_EXCL, info.Mode().Perm()); err == nil {
			_ = made.Close()
		}
	}
	return d.conn.Exec(`PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA trusted_schema = OFF;
		PRAGMA secure_delete = FAST; PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 8388608`)
}

// create finishes the making of a store, from wherever another process left it.
func (d *database) create() error {
	version, err := d.number(`PRAGMA user_version`)
	if err != nil {
		return err
	}
	if version == 0 {
		if _, err := d.conn.FileControl("main", sqlite3.FCNTL_RESERVE_BYTES, checksumBytes); err != nil {
			return err
		}
		// The file's first write must hold the application's id, or a crash would leave what looks like a stranger's file.
		err := d.conn.Exec(fmt.Sprintf(`BEGIN; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA application_id = %d; PRAGMA user_version = %d; %s COMMIT`,
			applicationID, format, schema))
		if err != nil {
			return err
		}
	}
	return d.conn.Exec(`PRAGMA journal_mode = WAL`)
}

// checkFormat is part of every transaction, since a newer release may upgrade the store while this one has it open.
func (d *database) checkFormat() error {
	version, err := d.number(`PRAGMA user_version`)
	switch {
	case err != nil:
		return err
	case version > format:
		return entries.Newer(version, format)
	case version < 1:
		return fmt.Errorf("%w: it has no format number", store.ErrDamaged)
	}
	return nil
}
