package protocol

import (
	"context"
	"errors"
)

// Journal keeps what one script gets from outside, so that the script can be run again to the same
// point. Its records are the sandbox's own bytes. One goroutine at a time calls its methods.
type Journal interface {
	// Next returns the next record of an earlier run of this script, or nil after the last, from where the script
	// runs for real. It is called only when the script has used up the record before. With redo, the
	// workspace lacks the changes that the record tells of, and they are made again.
	Next() (record []byte, redo bool, err error)
	// Append adds a record, which it may keep. All that led to a call or to output is appended before that call or output.
	// An error stops the script, and is the error of its run.
	Append(record []byte) error
	// Sync returns once all that was appended would survive a crash.
	Sync() error
	// OwnsWorkspace reports that a crash loses the workspace along with what is not synced, so a change to a file need not wait for Sync.
	OwnsWorkspace() bool
}

// Divergence is the error of a replay in which the script did not do what its journal says.
type Divergence struct {
	// Where names the script's file and line, and what differed.
	Where string
}

func (d *Divergence) Error() string { return "the script did not run as it did before: " + d.Where }

// Checkpoint is a session's variables, its imports and its temporary files, in a form that any sandbox of any later release can load.
type Checkpoint struct {
	// Parts are its bytes. What has not changed since the last checkpoint gives the same parts, so a store need not write them again.
	Parts [][]byte
	// Omitted lists what it could not hold. If there is nothing, a session that loads it goes on as the saved one would.
	Omitted []Omission
}

// Omission is something that a checkpoint could not hold, or that a session could not load.
type Omission struct {
	// Name is the variable's, or describes other state, such as "the module logging".
	Name string
	// Reason says why, such as "it is a generator that has started".
	Reason string
}

// ErrNotEmpty is the error of a Load into a session that has variables of its own.
var ErrNotEmpty = errors.New("a checkpoint can be loaded only into a session that has run nothing")

// Checkpoints saves and loads a session's state between its calls, under the session's limits.
type Checkpoints interface {
	// Save leaves the session as it was, and has no effect outside it.
	Save(ctx context.Context) (Checkpoint, error)
	// Load fills a session that has run nothing, and returns what it had to leave out. It treats the parts as
	// data: damaged or newer ones are an error. It has no effect outside the session.
	Load(ctx context.Context, parts [][]byte) ([]Omission, error)
}
