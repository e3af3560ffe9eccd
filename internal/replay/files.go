package replay

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

// fileJournal is a script as its files' vfs.Journal.
type fileJournal Script

// refusal is the answer to every operation once the run has been given up.
var refusal = vfs.Answer{Err: &vfs.Error{Number: vfs.EIO, Reason: "the script has been stopped"}}

func fileEvent(k kind, request vfs.Request) event {
	return event{k, numbers{int64(request.Operation), int64(request.Digest)}, texts{[]byte(request.Path)}}
}

func (s *Script) expectFile(k kind, request vfs.Request) bool {
	e := fileEvent(k, request)
	return s.expect(&e, s.next.numbers[0] == e.numbers[0] && s.next.numbers[1] == e.numbers[1])
}

// Look implements vfs.Journal.
func (j *fileJournal) Look(request vfs.Request, perform func() vfs.Answer) vfs.Answer {
	s := (*Script)(j)
	switch {
	case s.recalls() && s.expectFile(fileAnswered, request):
		answer := s.recalledAnswer()
		s.advance()
		return answer
	case s.live():
		return s.addAnswer(request, perform())
	}
	return refusal
}

// Change implements vfs.Journal.
func (j *fileJournal) Change(request vfs.Request, change vfs.Change) vfs.Answer {
	s := (*Script)(j)
	if s.recalls() && s.next.kind == fileIntended && s.expectFile(fileIntended, request) {
		mark := s.next.numbers[2]
		s.advance()
		switch {
		case s.live() && change.Settle != nil:
			return s.addAnswer(request, change.Settle(mark))
		case s.live():
			return s.addAnswer(request, change.Perform())
		}
	}
	switch {
	case s.replaying && s.expectFile(fileAnswered, request):
		return s.recallChange(request, change)
	case !s.live():
		return refusal
	case change.Temporary || s.journal.OwnsWorkspace():
		return s.addAnswer(request, change.Perform())
	}
	return s.changeUsersFile(request, change)
}

func (s *Script) recallChange(request vfs.Request, change vfs.Change) vfs.Answer {
	answer := s.recalledAnswer()
	if (change.Temporary || s.redo) && answer.Err == nil {
		if err := change.Perform().Err; err != nil {
			s.fail(fmt.Errorf("the script's files cannot be restored: could not %s %s: %w", request.Operation, request.Path, err))
			return refusal
		}
	}
	s.advance()
	return answer
}

// changeUsersFile makes a change that would outlast a crash, once all that led to it would too.
func (s *Script) changeUsersFile(request vfs.Request, change vfs.Change) vfs.Answer {
	// If nothing new has led to it, a run that has lost its record makes the same change again, which does no harm.
	if !s.synced || !change.Repeatable {
		intent := fileEvent(fileIntended, request)
		if change.Mark != nil {
			intent.numbers[2] = change.Mark()
		}
		s.add(intent)
		if !s.flush() {
			return refusal
		}
		if err := s.journal.Sync(); err != nil {
			s.fail(err)
			return refusal
		}
		s.Thread.Awake()
	}
	answer := s.addAnswer(request, change.Perform())
	s.synced = change.Repeatable && answer.Err == nil
	return answer
}

func (s *Script) addAnswer(request vfs.Request, answer vfs.Answer) vfs.Answer {
	e := fileEvent(fileAnswered, request)
	if answer.Err != nil {
		failure, ok := errors.AsType[*vfs.Error](answer.Err)
		if !ok {
			failure = &vfs.Error{Number: vfs.EIO}
		}
		answer.Err = failure
		e.numbers[2], e.texts[3] = int64(failure.Number), []byte(failure.Reason)
	}
	e.texts[1] = answer.Data
	if info := answer.Info; info != nil {
		copy(e.numbers[3:], []int64{int64(info.Mode) + 1, info.Size, info.Modified.Unix(), int64(info.Modified.Nanosecond()), int64(info.Inode)})
	}
	for _, entry := range answer.Entries {
		e.texts[2] = appendText(binary.AppendVarint(e.texts[2], int64(entry.Type)), []byte(entry.Name))
	}
	s.add(e)
	return answer
}

func (s *Script) recalledAnswer() vfs.Answer {
	n := &s.next.numbers
	answer := vfs.Answer{Data: s.next.texts[1]}
	if n[2] != 0 {
		answer.Err = &vfs.Error{Number: vfs.Errno(n[2]), Reason: string(s.next.texts[3])}
	}
	if n[3] != 0 {
		answer.Info = &vfs.Info{Mode: fs.FileMode(n[3] - 1), Size: max(n[4], 0), Modified: time.Unix(n[5], n[6]), Inode: uint64(n[7])}
	}
	entries := reader{rest: s.next.texts[2]}
	for len(entries.rest) > 0 {
		mode := fs.FileMode(entries.number())
		answer.Entries = append(answer.Entries, vfs.Entry{Name: string(entries.text()), Type: mode})
	}
	if entries.failed {
		s.fail(damaged("record %d has a directory that cannot be read", s.records))
		return refusal
	}
	return answer
}
