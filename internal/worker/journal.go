package worker

import (
	"errors"

	"github.com/sandboa/sandboa/internal/protocol"
)

// The uses of a journal, which are the ids of a worker's frames. The host answers all but the first two.
const (
	// journalPiece is the start of a record that is too large for one frame, and journalAppend a record or its last piece.
	journalPiece = iota
	journalAppend
	journalNext
	journalSync
	// journalCatchUp waits only until the host has taken all that came before it.
	journalCatchUp
)

// The ids of the host's answers.
const (
	journalDone = iota
	journalRecord
	journalRecordToRedo
	journalFailed
)

// journalWindow is the most bytes of records that the host may not yet have taken.
const journalWindow = 4 << 20

// errJournal stands for the host's own error, which the host reports.
var errJournal = errors.New("the host could not use the script's journal")

// hostsJournal is a script's journal, as its worker sees it. Its records keep their order with the script's calls and output.
type hostsJournal struct {
	served        *served
	ownsWorkspace bool
	untaken       int
}

// ask waits for the host, which answers for as long as the script runs, even one that it has interrupted.
func (j *hostsJournal) ask(use uint32) (protocol.Frame, error) {
	s, answer := j.served, make(chan protocol.Frame, 1)
	s.lock.Lock()
	s.journaled = answer
	s.lock.Unlock()
	s.sendInOrder(protocol.Frame{Kind: protocol.FrameJournal, ID: use})
	f := <-answer
	j.untaken = 0
	if f.ID == journalFailed {
		return f, errJournal
	}
	return f, nil
}

func (j *hostsJournal) Next() (record []byte, redo bool, err error) {
	f, err := j.ask(journalNext)
	if err != nil || f.ID == journalDone {
		return nil, false, err
	}
	return f.Payload, f.ID == journalRecordToRedo, nil
}

func (j *hostsJournal) Append(record []byte) error {
	for len(record) > 0 {
		f := protocol.Frame{Kind: protocol.FrameJournal, ID: journalAppend, Payload: record}
		if len(record) > journalWindow {
			f.ID, f.Payload = journalPiece, record[:journalWindow]
		}
		record = record[len(f.Payload):]
		j.served.sendInOrder(f)
		j.untaken += len(f.Payload)
		if j.untaken >= journalWindow {
			if _, err := j.ask(journalCatchUp); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *hostsJournal) Sync() error {
	_, err := j.ask(journalSync)
	return err
}

func (j *hostsJournal) OwnsWorkspace() bool { return j.ownsWorkspace }

// journalKeeper is the host's side of a script's journal.
type journalKeeper struct {
	exchange *exchange
	journal  protocol.Journal
	limit    int64 // of one record
	stop     func(cause error)
	// release lets the timeout run, which stands still during a replay.
	release func()

	pieces []byte
	// failure is the journal's first error. After it the journal is not used, and no call or output is taken.
	failure error
}

func (k *journalKeeper) endReplay() {
	if k.release != nil {
		k.release()
		k.release = nil
	}
}

// take reports whether a frame is one that an honest worker could have sent.
func (k *journalKeeper) take(f protocol.Frame) bool {
	if f.ID > journalCatchUp || int64(len(k.pieces)+len(f.Payload)) > k.limit {
		return false
	}
	answer := protocol.Frame{Kind: protocol.FrameJournaled, ID: journalDone}
	if k.failure == nil {
		k.failure = k.use(f, &answer)
	}
	if k.failure != nil {
		k.stop(k.failure)
		answer = protocol.Frame{Kind: protocol.FrameJournaled, ID: journalFailed}
	}
	if f.ID != journalPiece && f.ID != journalAppend {
		k.exchange.send(answer)
	}
	return true
}

func (k *journalKeeper) use(f protocol.Frame, answer *protocol.Frame) error {
	if f.ID != journalNext {
		k.endReplay()
	}
	switch f.ID {
	case journalPiece:
		k.pieces = append(k.pieces, f.Payload...)
	case journalAppend:
		record := f.Payload
		if k.pieces != nil {
			record, k.pieces = append(k.pieces, record...), nil
		}
		return k.journal.Append(record)
	case journalSync:
		return k.journal.Sync()
	case journalNext:
		record, redo, err := k.journal.Next()
		answer.Payload = record
		switch {
		case record == nil:
			k.endReplay()
		case redo:
			answer.ID = journalRecordToRedo
		default:
			answer.ID = journalRecord
		}
		return err
	}
	return nil
}
