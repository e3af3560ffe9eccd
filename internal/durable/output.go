package durable

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/sandboa/sandboa/sandbox"
)

const (
	// showDelay is too short for a reader to notice, and long enough for a loop's prints to share a commit.
	showDelay = 50 * time.Millisecond
	maxUnseen = 256 << 10
)

// output shows what a script prints once, however often the script is replayed. It holds text until the
// records that led to it are stored, so that what has been seen is also what a replay prints.
type output struct {
	log *log
	// to gets what is new, and repeat what was shown before. Any may be nil.
	to, repeat [2]io.Writer

	showing sync.Mutex

	lock sync.Mutex
	// before is how much of each stream had been shown when this run began, and printed how much this run has printed.
	before, printed [2]int64
	unseen          []piece
	unseenBytes     int
	timer           *time.Timer
	failure         error
}

type piece struct {
	stream int
	text   []byte
}

type stream struct {
	*output
	number int
}

// writer is nil where the caller gave none, since the sandbox then holds the text within its memory limit.
func (o *output) writer(number int) io.Writer {
	if o.to[number] == nil {
		return nil
	}
	return stream{o, number}
}

func (s stream) Write(text []byte) (int, error) {
	s.lock.Lock()
	seen := min(max(s.before[s.number]-s.printed[s.number], 0), int64(len(text)))
	s.printed[s.number] += int64(len(text))
	if fresh := text[seen:]; len(fresh) > 0 {
		if last := len(s.unseen) - 1; last < 0 || s.unseen[last].stream != s.number {
			s.unseen = append(s.unseen, piece{stream: s.number})
		}
		last := &s.unseen[len(s.unseen)-1]
		last.text, s.unseenBytes = append(last.text, fresh...), s.unseenBytes+len(fresh)
		if s.timer == nil {
			s.timer = time.AfterFunc(showDelay, func() { _ = s.show() }) // the next write reports a failure
		}
	}
	err, large := s.failure, s.unseenBytes >= maxUnseen
	s.lock.Unlock()
	if repeat := s.repeat[s.number]; repeat != nil && seen > 0 && err == nil {
		_, err = repeat.Write(text[:seen])
	}
	if large && err == nil {
		err = s.show()
	}
	if err != nil {
		return 0, err
	}
	return len(text), nil
}

// show passes on what is held. A crash between that and the commit that follows shows it again, which is better than losing it.
func (o *output) show() error {
	o.showing.Lock()
	defer o.showing.Unlock()
	o.lock.Lock()
	pieces, shown, err := o.unseen, o.shown(), o.failure
	o.unseen, o.unseenBytes = nil, 0
	if o.timer != nil {
		o.timer.Stop()
		o.timer = nil
	}
	o.lock.Unlock()
	if len(pieces) == 0 || err != nil {
		return err
	}
	if err = o.log.sync(); err == nil {
		entry := jsonEntry(shownKey, shown)
		if err = o.pass(pieces); err == nil {
			o.log.put(entry)
			err = o.log.sync()
		}
	}
	o.lock.Lock()
	defer o.lock.Unlock()
	o.failure = err
	return err
}

func (o *output) shown() [2]int64 {
	return [2]int64{max(o.before[0], o.printed[0]), max(o.before[1], o.printed[1])}
}

func (o *output) pass(pieces []piece) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the writer panicked: %v", cause)
		}
	}()
	for _, p := range pieces {
		if _, err := o.to[p.stream].Write(p.text); err != nil {
			return err
		}
	}
	return nil
}

// trim leaves in a result only the held output that is new, and counts it as shown.
func (o *output) trim(result *sandbox.Result) {
	o.lock.Lock()
	defer o.lock.Unlock()
	for i, text := range []*string{&result.Stdout, &result.Stderr} {
		seen := min(max(o.before[i]-o.printed[i], 0), int64(len(*text)))
		o.printed[i] += int64(len(*text))
		*text = (*text)[seen:]
	}
}
