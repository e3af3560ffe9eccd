package wire

import (
	"errors"
	"strings"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/checkpoint/parts"
)

// AsideID returns the id of a session's nth save or load, which is that of none of its requests.
func AsideID(n uint32) uint32 { return n | 1<<31 }

// MaxCheckpointBytes is more than an honest worker sends of a checkpoint.
func MaxCheckpointBytes(limits *protocol.Limits) int {
	if limits.MaxMemory <= 0 {
		return parts.MaxBytes
	}
	return int(min(3*min(limits.MaxMemory, parts.MaxBytes)+2<<20, parts.MaxBytes))
}

// Outcome returns what a report says of a save or a load. It trusts none of it.
func (r *Report) Outcome() (omitted []protocol.Omission, err error) {
	const most, longest = 1001, 400
	if r.Failure != "" {
		return nil, errors.New(Clip(r.Failure, 2000))
	}
	for _, o := range r.Omitted[:min(len(r.Omitted), most)] {
		omitted = append(omitted, protocol.Omission{Name: Clip(o.Name, longest), Reason: Clip(o.Reason, longest)})
	}
	return omitted, nil
}

// Clip cuts a text that is longer than most bytes, and marks the cut.
func Clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}
