package durable

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/sandboa/sandboa/internal/fit"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/store"
)

// The most of a result that is stored with a script's ending.
const (
	maxEndingChars = 100_000
	maxEndingJSON  = 1 << 20
)

// ending is how the last script ended. It is kept for a caller that stopped before it had passed the result on.
type ending struct {
	Value    string          `json:"value,omitempty"`
	JSON     json.RawMessage `json:"json,omitempty"`
	NotData  string          `json:"not_data,omitempty"`
	Error    *exception      `json:"error,omitempty"`
	ExitCode int             `json:"exit_code,omitempty"`
	Exited   bool            `json:"exited,omitempty"`
	Images   []image         `json:"images,omitempty"`
	Calls    []Made          `json:"calls,omitempty"`
	Kept     json.RawMessage `json:"kept,omitempty"`
}

type exception struct {
	Type      string `json:"type"`
	Message   string `json:"message"`
	Traceback string `json:"traceback,omitempty"`
	Syntax    bool   `json:"syntax,omitempty"`
}

type image struct {
	Type string `json:"type"`
	Data []byte `json:"data"`
}

func encodeEnding(o Outcome, stopped error) store.Entry {
	cut := func(text string) string { return fit.Start("", text, maxEndingChars).Cut(maxEndingChars) }
	e := ending{Value: cut(o.Value), JSON: o.JSON, NotData: o.NotData, ExitCode: o.ExitCode, Exited: o.Exited, Calls: o.Calls, Kept: o.Kept}
	if len(o.JSON) > maxEndingJSON || o.JSON != nil && !json.Valid(o.JSON) {
		e.JSON, e.NotData = nil, "it was too large to keep after the script had ended"
	}
	switch {
	case stopped != nil:
		e.Error, e.ExitCode = &exception{Type: "SandboxError", Message: "the script was stopped: " + stopped.Error()}, 1
	case o.Error != nil:
		e.Error = &exception{cut(o.Error.Type), cut(o.Error.Message), cut(o.Error.Traceback), o.Error.Syntax}
	}
	for _, drawn := range o.Images {
		e.Images = append(e.Images, image{drawn.MediaType, drawn.Data})
	}
	return jsonEntry(endingKey, e)
}

func (get getter) ending(ctx context.Context) (Outcome, error) {
	var e *ending
	if err := get.decode(ctx, endingKey, &e); err != nil {
		return Outcome{}, err
	}
	if e == nil {
		return Outcome{}, damaged(endingKey, errors.New("it is missing"))
	}
	o := Outcome{Calls: e.Calls, Over: true, Ended: true, Kept: e.Kept}
	o.Result = sandbox.Result{Value: e.Value, JSON: e.JSON, NotData: e.NotData, ExitCode: e.ExitCode, Exited: e.Exited}
	if e.Error != nil {
		o.Error = &sandbox.Exception{Type: e.Error.Type, Message: e.Error.Message, Traceback: e.Error.Traceback, Syntax: e.Error.Syntax}
	}
	for _, kept := range e.Images {
		o.Images = append(o.Images, sandbox.Image{MediaType: kept.Type, Data: kept.Data})
	}
	return o, nil
}
