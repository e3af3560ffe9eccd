// Package checkpoint saves a session's state as a graph of values, and loads it into a new session.
// docs/formats-checkpoint.md gives the format, which a machine's Python reads and writes too.
//
// What importing the standard library makes is not saved. It is named by a path from its module, and
// only its differences from a fresh import are written. Whatever is neither saved nor named is reported.
package checkpoint

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

type (
	thread = object.Thread
	value  = object.Value
)

// The tags that start each value of the body.
const (
	tagNone, tagTrue, tagFalse, tagEllipsis, tagNotImplemented, tagAbsent = 'N', 'T', 'F', 'E', 'X', '_'
	tagInt, tagFloat                                                      = 'i', 'f'
	// tagRef has the number of an earlier node of its section. tagFar names one of another section, and is a node itself.
	tagRef, tagFar = 'r', 'R'
	// tagIdentity comes before a node whose id has been asked for.
	tagIdentity = '#'
	tagSection  = '|'

	// These nodes have a length and bytes.
	tagStr, tagBytes, tagByteArray, tagBigInt = 's', 'b', 'y', 'I'
	// These have two counts, then the arguments from which they are made, then the state with which they are filled.
	tagTuple, tagList, tagDict, tagRecord, tagObject, tagEntry = 't', 'l', 'd', 'k', 'o', 'e'
)

// The kinds of entry.
const (
	entryWriter     = "writer"
	entrySession    = "session"
	entryImports    = "imports"
	entryIdentified = "identified"
	entryFile       = "file"
	entryVariable   = "variable"
	entrySetting    = "setting"
	entryMember     = "member"
	entryRefill     = "refill"
	entryClasses    = "classes"
)

const writerName = "interpreter"

// An object's state starts with its __dict__ and the values of its __slots__. Its recipe's own follows.
const (
	stateAttributes = iota
	stateSlots
	stateOwn
)

// Clocks keeps a loaded session's clocks from going back.
type Clocks struct {
	// Origin is when the monotonic clock read zero.
	Origin time.Time
	// CPU is the CPU time that scripts would be told.
	CPU time.Duration
}

// hashProbe changes if a release hashes differently. The hashes and layouts in a checkpoint are then of no use to it.
func hashProbe(t *thread) int64 {
	hash, _ := t.HashItems([]value{ // they all have hashes
		t.NewStr("a probe of the hash of text"), t.NewStr("short"), t.NewBytes("bytes"), object.None, object.Float(0.1), object.Int(-7),
	})
	return hash
}

// hasPlainHash reports whether a key's hash takes no code to find, and so is not saved.
func hasPlainHash(key value) bool {
	switch key.Object().(type) {
	case *object.Str, *object.Bytes:
		return true
	}
	return key.IsSmallInt() || key.IsLargeInt() || key.IsBool() || key.IsNone()
}

func textOf(v value) (string, bool) {
	s, ok := v.Object().(*object.Str)
	if !ok {
		return "", false
	}
	return s.String(), true
}

// sizeLimit bounds the bytes of a checkpoint, and the scratch memory for reading one. An honest one is smaller than the session.
func sizeLimit(t *thread) int {
	const most = 1<<31 - 1
	if memory := t.Limits().Memory; memory > 0 {
		return int(min(3*min(memory, most)+1<<20, most))
	}
	return most
}

func tooLarge(t *thread) error {
	return fmt.Errorf("the checkpoint takes more than %d bytes, which is too much for the session's memory limit", sizeLimit(t))
}

// addOmission gives each name one reason, and keeps the list short enough to store and show.
func addOmission(all []protocol.Omission, name, reason string) []protocol.Omission {
	const most, longest = 1000, 300
	if len(all) >= most {
		name, reason = "further variables", "there are too many to list"
	}
	name, reason = clip(name, longest), clip(reason, longest)
	if slices.ContainsFunc(all, func(o protocol.Omission) bool { return o.Name == name }) {
		return all
	}
	return append(all, protocol.Omission{Name: name, Reason: reason})
}

func clip(text string, most int) string {
	return strings.ToValidUTF8(strings.Clone(text[:min(len(text), most)]), "?")
}

// isFatal reports whether an error ends the whole work, and not just that on one variable.
func isFatal(err error) bool {
	_, stopped := errors.AsType[*budget.Stop](err)
	return stopped || object.Matches(err, object.MemoryError)
}

// mutedHost lets code that runs during a load, such as a module's body, change nothing outside.
type mutedHost struct{ files vfs.View }

func (*mutedHost) Write(object.Stream, string) error { return nil }
func (*mutedHost) Now() time.Time                    { return time.Unix(0, 0) }
func (*mutedHost) Monotonic() time.Duration          { return 0 }
func (*mutedHost) Entropy(p []byte)                  { clear(p) }
func (*mutedHost) Sleep(time.Duration)               {}
func (h *mutedHost) Files() *vfs.View                { return &h.files }
func (*mutedHost) Cancel(object.CallID)              {}

func (*mutedHost) Wait(time.Duration) []object.Completion { return nil }

func (*mutedHost) Start(string, []byte) (object.CallID, error) {
	return 0, errors.New("no function can be called while a checkpoint is loaded")
}
