// Package protocol holds what crosses between a host and the place where code
// runs: requests, results, limits, and the frames that carry them to another
// process. It imports nothing of ours, so that both tiers can share it.
package protocol

import (
	"context"
	"errors"
	"io"
)

// ErrClosed is the error of a call to a closed session, and of the call that Close ended.
var ErrClosed = errors.New("the session is closed")

// Request is one piece of code to run in a session.
type Request struct {
	Code string
	// Filename names the code in tracebacks and becomes __file__, unless it is
	// in angle brackets. The default is <call N>.
	Filename string
	// Args, if set, become sys.argv.
	Args []string
	// Inputs become variables before the code runs, so that data need never be
	// pasted into source. Each is a Go value that encodes as JSON, or a json.RawMessage.
	// A []byte becomes bytes. Together they may be as large as Limits.MaxResultBytes.
	Inputs map[string]any
	// Functions are the host functions of this call. A function that a script
	// saved in an earlier call stands for the one of the same name here.
	Functions []Function
	// Stdout and Stderr receive output as it is printed, and are not used after
	// the call returns. Where one is nil, the Result holds that output, and it
	// counts as the session's memory.
	Stdout, Stderr io.Writer
	// DiscardValue skips the last expression's repr and its JSON, and DiscardJSON only the latter.
	DiscardValue, DiscardJSON bool
	// Last says that no code will follow. The embedded sandbox then does in this call what Python does when a program
	// ends, such as calling atexit's functions, so that their output is seen. It is ignored if there is a Journal.
	Last bool
	// Journal, if set, is replayed and then added to. Only a session whose description has Replays takes one.
	// A replay prints again, but makes no call. When it ends, the calls that had no answer yet are made again.
	Journal Journal
	// MayInstall, if set, is asked before a package is installed because the code imports it. An error refuses.
	MayInstall func(ctx context.Context, name string) error
	// Prepared says that nothing is to be installed or moved for the code's imports, since the
	// description's Prepare has done so. A request with a Journal is always taken to be prepared.
	Prepared bool
}
