// Package wire is the content of the frames that a host and its workers exchange,
// whether a worker is CPython on a machine or the interpreter in another process.
package wire

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/sandboa/sandboa/internal/calls"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/hostcall"
	"github.com/sandboa/sandboa/internal/toolspec/govalue"
	"github.com/sandboa/sandboa/internal/toolspec/schema"
)

// Request is a request as a worker reads it. In its frame, a newline and the data of each input follow.
type Request struct {
	Code, Filename            string
	Args                      []string
	Inputs                    []Input
	Functions                 []Function
	DiscardValue, DiscardJSON bool
	Last                      bool `json:",omitempty"`
	MaxCalls, MaxValueBytes   int
	MaxImages, MaxImageBytes  int
	// Digest asks for a summary of the working directory, before each tool call and at the end.
	Digest bool
	// Exit asks CPython to do what it does when a program ends.
	Exit bool
	// HoldStdout and HoldStderr ask the interpreter to hold that output, as the session's memory, until the end.
	HoldStdout, HoldStderr bool `json:",omitempty"`
	// HasJournal tells the interpreter that the host has a journal for the script, and OwnsWorkspace what that says.
	HasJournal, OwnsWorkspace bool `json:",omitempty"`
}

// Input is a variable for the script.
type Input struct {
	Name    string
	Size    int
	IsBytes bool
	Data    []byte `json:"-"`
}

// Function declares a host function.
type Function struct {
	Name, Signature, Doc    string
	Params                  []protocol.Param
	Schema                  string // text, which a worker reads only if a value needs it
	ExtraKeywords, HasBytes bool
}

// NewRequest checks and encodes a request's inputs. maxValueBytes bounds the JSON of its last value.
func NewRequest(request *protocol.Request, limits *protocol.Limits, maxValueBytes int) (*Request, error) {
	inputs, err := govalue.Inputs(request, limits.MaxResultBytes)
	if err != nil {
		return nil, err
	}
	r := &Request{
		Code: request.Code, Filename: request.Filename, Args: request.Args,
		Inputs: make([]Input, len(inputs)), Functions: make([]Function, len(request.Functions)),
		DiscardValue: request.DiscardValue, DiscardJSON: request.DiscardValue || request.DiscardJSON, Last: request.Last,
		MaxCalls: limits.MaxCalls, MaxValueBytes: maxValueBytes,
		MaxImages: protocol.MaxImages, MaxImageBytes: protocol.MaxImageBytes,
	}
	for i, input := range inputs {
		r.Inputs[i] = Input{input.Name, len(input.Data), input.IsBytes, input.Data}
	}
	for i, f := range request.Functions {
		if f.Name == hostcall.Display {
			return nil, fmt.Errorf("host function %q has the name of a built-in", f.Name)
		}
		r.Functions[i] = Function{f.Name, f.Signature, f.Doc, f.Params, string(f.Schema), f.ExtraKeywords, schema.MayTakeBytes(f.Schema)}
	}
	return r, nil
}

// Payload returns the content of the request's frame.
func (r *Request) Payload() []byte {
	payload, _ := json.Marshal(r) // it has only strings, numbers and switches
	payload = append(payload, '\n')
	for _, input := range r.Inputs {
		payload = append(payload, input.Data...)
	}
	return payload
}

// ParseRequest reads what [Request.Payload] returned, and gives back whatever follows it.
func ParseRequest(payload []byte) (r *Request, rest []byte, err error) {
	header, rest, _ := bytes.Cut(payload, []byte("\n"))
	r = new(Request)
	if err := json.Unmarshal(header, r); err != nil {
		return nil, nil, err
	}
	for i, input := range r.Inputs {
		if input.Size < 0 || input.Size > len(rest) {
			return nil, nil, protocol.ErrFrame
		}
		r.Inputs[i].Data, rest = rest[:input.Size], rest[input.Size:]
	}
	return r, rest, nil
}

// Answer returns the frame that gives a worker the outcome of one of its calls.
func Answer(outcome calls.Outcome) protocol.Frame {
	f := protocol.Frame{Kind: protocol.FrameResult, ID: uint32(outcome.ID), Payload: outcome.Result}
	if failure := outcome.Failure; failure != nil {
		f.Kind, f.Payload = protocol.FrameFailure, append([]byte{byte(failure.Kind)}, failure.Message...)
	}
	return f
}
