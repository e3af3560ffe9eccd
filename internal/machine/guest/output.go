package guest

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/sandbox"
)

// LimitError is the cause with which a limit ends a context.
type LimitError sandbox.Limit

func (e LimitError) Error() string { return "the limit on " + string(e) + " was reached" }

// explain says which limit ended the code.
func explain(limit sandbox.Limit, config sandbox.Config) string {
	switch limit {
	case sandbox.TimeLimit:
		return fmt.Sprintf("the call took longer than %g s", config.Limits.Timeout.Seconds())
	case sandbox.OutputLimit:
		return fmt.Sprintf("the code printed more than %d bytes", config.MaxOutput)
	case sandbox.MemoryLimit:
		return fmt.Sprintf("the code used more than %d bytes of memory", config.Limits.MaxMemory)
	case sandbox.ProcessLimit:
		return fmt.Sprintf("the code started more than %d processes and threads", config.MaxProcesses)
	case sandbox.DiskLimit:
		return fmt.Sprintf("the code added more than %d bytes or %d files to the disk", config.Limits.MaxDisk, config.Limits.MaxFiles)
	case sandbox.CPULimit:
		return fmt.Sprintf("the code used its %g s of CPU time", config.Limits.MaxDuration.Seconds())
	}
	return LimitError(limit).Error()
}

// Output passes on or holds what a call prints, and stops the call when there is too much.
type Output struct {
	lock    sync.Mutex
	writers [2]io.Writer
	held    [2]strings.Builder
	room    int64
	capped  bool
	midLine bool // in stderr
	stop    context.CancelCauseFunc
}

// NewOutput holds the output for which there is no writer. A negative limit is none.
func NewOutput(stdout, stderr io.Writer, limit int64, stop context.CancelCauseFunc) *Output {
	o := &Output{writers: [2]io.Writer{stdout, stderr}, room: limit, capped: limit >= 0, stop: stop}
	for i, writer := range o.writers {
		if writer == nil {
			o.writers[i] = &o.held[i]
		}
	}
	return o
}

// Stdout returns that stream's writer.
func (o *Output) Stdout() io.Writer { return stream{o, 0} }

// Stderr returns that stream's writer.
func (o *Output) Stderr() io.Writer { return stream{o, 1} }

type stream struct {
	*Output
	index int
}

// Write never fails, so that a process does not block or see a broken pipe before it is stopped.
func (s stream) Write(text []byte) (int, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	kept := text
	if s.capped {
		if int64(len(text)) > s.room {
			kept = text[:s.room]
			s.stop(LimitError(sandbox.OutputLimit))
		}
		s.room -= int64(len(kept))
	}
	if len(kept) > 0 {
		if _, err := s.writers[s.index].Write(kept); err != nil {
			s.stop(fmt.Errorf("the output cannot be written: %w", err))
		}
		if s.index == 1 {
			s.midLine = kept[len(kept)-1] != '\n'
		}
	}
	return len(text), nil
}

// Warn adds a line of our own to stderr, past any limit.
func (o *Output) Warn(text string) {
	o.lock.Lock()
	defer o.lock.Unlock()
	o.note("Warning: " + text)
}

func (o *Output) note(text string) {
	if o.midLine {
		text, o.midLine = "\n"+text, false
	}
	fmt.Fprintln(o.writers[1], text+".")
}

// Execution returns the outcome of a snippet that has ended. A limit is named in stderr and in the metadata.
func (o *Output) Execution(exit sandbox.Exit, config sandbox.Config) sandbox.Execution {
	o.lock.Lock()
	defer o.lock.Unlock()
	metadata := map[string]any{}
	if exit.Limit != "" {
		const timedOut, killed = 124, 137 // as timeout(1) and the shells report them
		if exit.Code = cmp.Or(exit.Code, killed); exit.Limit == sandbox.TimeLimit {
			exit.Code = timedOut
		}
		metadata["limit"] = string(exit.Limit)
		o.note(fmt.Sprintf("Stopped (%s): %s", exit.Limit, explain(exit.Limit, config)))
	}
	return sandbox.Execution{Success: exit.Code == 0, Stdout: o.held[0].String(), Stderr: o.held[1].String(), ExitCode: exit.Code, Metadata: metadata}
}
