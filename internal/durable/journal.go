package durable

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/store"
)

// A journal is stored in pages, each the records of one commit. These are the tags of a page's fields.
const (
	tagRecord = 'r'
	// A tool wrote the file of that name, with the content that follows, or removed it.
	tagFileName, tagFileContent, tagFileRemoved = 'n', 'w', 'x'
)

// maxPage is the size at which records are written without waiting for a reason.
const maxPage = 1 << 20

var errScriptOver = errors.New("the script has ended")

// log gathers a running script's writes, so that those of parallel calls share a commit.
// Each commit has all that was added before it, so the store never holds an effect without the records that led to it.
type log struct {
	turn   *Turn
	script int
	// limit bounds bytes, unless it is not positive.
	limit int64

	committing sync.Mutex

	lock    sync.Mutex
	pages   int // in the store, or on their way
	bytes   int64
	page    []byte
	entries []store.Entry
	over    bool
	full    error
}

// put adds an entry to the next commit, in place of an earlier one of that key.
func (l *log) put(entries ...store.Entry) {
	l.lock.Lock()
	defer l.lock.Unlock()
	if !l.over {
		l.entries = append(l.entries, entries...)
	}
}

func (l *log) add(fields func(page []byte) []byte) error {
	l.lock.Lock()
	before := len(l.page)
	l.page = fields(l.page)
	l.bytes += int64(len(l.page) - before)
	if l.limit > 0 && l.bytes > l.limit {
		l.page = l.page[:before]
		l.full = fmt.Errorf("the script has read, written and been given more than %d bytes, which is all that a durable session records of one; "+
			"do the work in several scripts, or raise max_disk", l.limit)
	}
	full, large := l.full, len(l.page) >= maxPage
	l.lock.Unlock()
	if full == nil && large {
		return l.sync()
	}
	return full
}

// take returns what is not yet written. With last, nothing is written after it.
func (l *log) take(last bool) (change store.Change, err error) {
	l.lock.Lock()
	defer l.lock.Unlock()
	if l.over {
		return change, errScriptOver
	}
	change.Put = newestOfEach(l.entries)
	if len(l.page) > 0 {
		change.Put = append(change.Put, store.Entry{Key: journalKey(l.script, l.pages), Value: l.page})
		l.pages++
	}
	l.page, l.entries, l.over = nil, nil, last
	return change, nil
}

func newestOfEach(entries []store.Entry) (kept []store.Entry) {
	newest := make(map[string]int, len(entries))
	for i, entry := range entries {
		newest[entry.Key] = i
	}
	for i, entry := range entries {
		if newest[entry.Key] == i {
			kept = append(kept, entry)
		}
	}
	return kept
}

func (l *log) sync() error {
	l.committing.Lock()
	defer l.committing.Unlock()
	change, err := l.take(false)
	if err != nil {
		return err
	}
	if len(change.Put) == 0 { // another's commit has carried it, or has failed to
		return context.Cause(l.turn.stopped)
	}
	return l.turn.commit(change)
}

// close returns what is not yet written, for the commit that ends the script.
func (l *log) close() store.Change {
	l.committing.Lock()
	defer l.committing.Unlock()
	change, _ := l.take(true)
	return change
}

// journal is a script's [sandbox.Journal].
type journal struct {
	ctx    context.Context
	turn   *Turn
	script int
	// log takes the new records. It is nil for a script that has ended, which can have none.
	log *log
	// redoFrom is the first page whose changes the session's own files lack, or negative if there is none.
	redoFrom int
	// pages is how many are stored, and next the one to read.
	pages, next int
	page        []byte
	failure     error
	caughtUp    atomic.Bool
}

func (t *Turn) readJournal(ctx context.Context, script int) (*journal, error) {
	pages, err := t.lease.Keys(ctx, fmt.Sprintf("%s%d/", journalPrefix, script))
	return &journal{ctx: ctx, turn: t, script: script, redoFrom: -1, pages: len(pages)}, err
}

func (j *journal) Next() (record []byte, redo bool, err error) {
	if record, err = j.nextRecord(); err != nil {
		j.failure = err
	} else if record == nil {
		j.caughtUp.Store(true)
	}
	return record, j.redoes(), err
}

func (j *journal) redoes() bool { return j.redoFrom >= 0 && j.next > j.redoFrom }

func (j *journal) nextRecord() (_ []byte, err error) {
	for name := ""; ; {
		if len(j.page) == 0 {
			if j.next == j.pages {
				return nil, nil
			}
			if j.page, err = j.turn.get.required(j.ctx, journalKey(j.script, j.next)); err != nil {
				return nil, err
			}
			j.next++
			if j.log != nil {
				j.log.count(len(j.page))
			}
			continue
		}
		var tag byte
		var field []byte
		tag, field, j.page, err = cutField(j.page)
		switch {
		case err != nil:
			return nil, damaged(journalKey(j.script, j.next-1), err)
		case tag == tagRecord:
			return field, nil
		case tag == tagFileName:
			name = string(field)
		case tag != tagFileContent && tag != tagFileRemoved:
			return nil, damaged(journalKey(j.script, j.next-1), fmt.Errorf("it has the unknown field %q", tag))
		case j.redoes():
			if err := j.turn.session.own.redo(name, field, tag == tagFileRemoved); err != nil {
				return nil, err
			}
		}
	}
}

func (l *log) count(bytes int) {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.bytes += int64(bytes)
}

var errPastTheEnd = &sandbox.Divergence{Where: "it went on past the place where it had ended"}

func (j *journal) Append(record []byte) error {
	if j.log == nil {
		return errPastTheEnd
	}
	return j.log.add(func(page []byte) []byte { return appendField(page, tagRecord, record) })
}

func (j *journal) Sync() error {
	if j.log == nil {
		return errPastTheEnd
	}
	return j.log.sync()
}

func (j *journal) OwnsWorkspace() bool { return j.log != nil && j.turn.session.own != nil }
