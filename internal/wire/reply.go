package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/calls"
	"github.com/sandboa/sandboa/internal/protocol"
)

const maxWarnings = 20

// Report is a worker's last word on a request.
type Report struct {
	Value    string              `json:",omitempty"`
	NotData  string              `json:",omitempty"`
	Error    *protocol.Exception `json:",omitempty"`
	ExitCode int                 `json:",omitempty"`
	Exited   bool                `json:",omitempty"`
	Warnings []string            `json:",omitempty"`
	// Omitted is for a save or a load.
	Omitted []protocol.Omission `json:",omitempty"`

	// These come only from CPython.

	// LateInterrupt tells that the script had succeeded, and only the making of its value's JSON was interrupted.
	LateInterrupt bool `json:",omitempty"`
	// Strays tells that an interrupted script left processes that the worker could not end.
	Strays bool    `json:",omitempty"`
	Digest *string `json:",omitempty"`

	// These come only from the interpreter.

	Reset bool `json:",omitempty"`
	// HasExitWork tells that closing the session will still write files.
	HasExitWork bool `json:",omitempty"`
	// Failure is the text of the Go error that the request ended with. CPython has one for a save or a load.
	Failure string `json:",omitempty"`
	// Diverged marks a Failure that is the Where of a divergence.
	Diverged bool `json:",omitempty"`
	// Deferred lists the open calls of a script that is suspended.
	Deferred []uint64 `json:",omitempty"`
}

// Reply is the host's side of the frames that a worker sends while it runs a request. It trusts none of them.
type Reply struct {
	Request        *Request
	Stdout, Stderr io.Writer
	Calls          *calls.Dispatcher
	// MaxWaitingBytes bounds the arguments that the host holds.
	MaxWaitingBytes int64

	made   int
	images []protocol.Image
	last   json.RawMessage
}

// Take reports whether a frame is one that an honest worker could have sent.
func (r *Reply) Take(f protocol.Frame) bool {
	switch f.Kind {
	case protocol.FrameStdout:
		_, _ = r.Stdout.Write(f.Payload) // a writer that fails stops the request itself
	case protocol.FrameStderr:
		_, _ = r.Stderr.Write(f.Payload)
	case protocol.FrameValue:
		if r.last != nil || len(f.Payload) > r.Request.MaxValueBytes || !utf8.Valid(f.Payload) || !json.Valid(f.Payload) {
			return false
		}
		r.last = f.Payload
	case protocol.FrameImage:
		image, ok := protocol.ReadImage(f.Payload)
		if !ok || len(r.images) == protocol.MaxImages {
			return false
		}
		r.images = append(r.images, image)
	case protocol.FrameCall:
		r.made++
		if limit := r.Request.MaxCalls; limit > 0 && r.made > limit || r.Calls.HeldBytes()+int64(len(f.Payload)) > r.MaxWaitingBytes {
			return false
		}
		name, arguments, _ := bytes.Cut(f.Payload, []byte("\n"))
		// The interpreter's calls may arrive in any order, so each has its number after its name.
		name, digits, numbered := bytes.Cut(name, []byte(" "))
		number, err := strconv.ParseUint(string(digits), 10, 64)
		if !numbered {
			number, err = uint64(r.made), nil
		}
		return err == nil && r.Calls.StartNumbered(uint64(f.ID), number, string(name), arguments)
	case protocol.FrameCancel:
		r.Calls.Cancel(uint64(f.ID))
	default:
		return false
	}
	return true
}

// Invoke calls a function with a worker's arguments, once they have proved to be a JSON object.
func Invoke(ctx context.Context, function *protocol.Function, arguments json.RawMessage) (json.RawMessage, error) {
	if !bytes.HasPrefix(arguments, []byte("{")) || !json.Valid(arguments) {
		return nil, &protocol.CallError{Kind: protocol.WrongArguments, Message: "the arguments are not a JSON object"}
	}
	return function.Call(ctx, arguments)
}

// Result returns what a report says, with the images that came before it.
func (r *Reply) Result(done *Report) protocol.Result {
	return protocol.Result{
		Value: done.Value, Error: done.Error, ExitCode: done.ExitCode, Exited: done.Exited, Reset: done.Reset,
		Warnings: done.Warnings[:min(len(done.Warnings), maxWarnings)], Images: r.images,
	}
}

// AddJSON gives the result of a script that has succeeded its JSON, or the reason for having none.
func (r *Reply) AddJSON(result *protocol.Result, done *Report) {
	switch {
	case result.Error != nil || r.Request.DiscardJSON:
	case done.NotData != "":
		result.NotData = done.NotData
	case r.last == nil:
		result.JSON = json.RawMessage("null")
	default:
		result.JSON = r.last
	}
}
