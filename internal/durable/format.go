package durable

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/sandboa/sandboa/internal/toolspec/govalue"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/store"
)

// version is that of the entries below. docs/formats.md describes them, and testdata has a store of each version.
const version = 1

const (
	headKey       = "head"
	pendingKey    = "pending"
	shownKey      = "shown"
	endingKey     = "ending"
	allowancesKey = "allowances"

	scriptPrefix  = "script/"
	journalPrefix = "journal/"
	callPrefix    = "call/"
	answerPrefix  = "answer/"
	blobPrefix    = "blob/"
)

func scriptKey(script int) string        { return fmt.Sprintf("%s%d", scriptPrefix, script) }
func journalKey(script, page int) string { return fmt.Sprintf("%s%d/%d", journalPrefix, script, page) }
func callKey(number uint64) string       { return fmt.Sprintf("%s%d", callPrefix, number) }
func answerKey(number uint64) string     { return fmt.Sprintf("%s%d", answerPrefix, number) }

// The statuses of a session.
const (
	Idle      = "idle"
	Running   = "running"
	Suspended = "suspended"
	// Interrupted is never stored. It is Running with nobody holding the lease.
	Interrupted = "interrupted"
)

// head says what the other entries add up to.
type head struct {
	Version int `json:"version"`
	// Revision changes with every write of the head, so a process can tell whether what it has in memory is current.
	Revision string `json:"revision"`

	// The variables are Base, with the scripts of Replay run on it. Newest is what a checkpoint could hold of that.
	Base        *checkpoint `json:"base,omitempty"`
	Replay      []int       `json:"replay,omitempty"`
	ReplayBytes int64       `json:"replay_bytes,omitempty"`
	Newest      *checkpoint `json:"newest,omitempty"`

	// Scripts counts those that have started, and Last is the newest of them.
	Scripts int         `json:"scripts"`
	Last    *lastScript `json:"last,omitempty"`

	// Files is the blob that lists the session's own files.
	Files     string `json:"files,omitempty"`
	FileBytes int64  `json:"file_bytes,omitempty"`
	FileCount int    `json:"file_count,omitempty"`

	Installed []string        `json:"installed,omitempty"`
	Moved     bool            `json:"moved,omitempty"`
	Notes     json.RawMessage `json:"notes,omitempty"`
}

type checkpoint struct {
	Parts   []string   `json:"parts,omitempty"`
	Omitted []omission `json:"omitted,omitempty"`
}

type omission struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

type lastScript struct {
	ID     string `json:"id"`
	Origin string `json:"origin,omitempty"`
	// Status is Running, Suspended or, once it has ended, Idle.
	Status string `json:"status"`
	// Unrecorded reports that it has no journal, and Diverged that it did not replay as its journal says.
	Unrecorded bool `json:"unrecorded,omitempty"`
	Diverged   bool `json:"diverged,omitempty"`
	// OwnFiles reports that it runs on the session's own files. Those that are stored have the changes of the journal's first FilePages pages.
	OwnFiles  bool            `json:"own_files,omitempty"`
	FilePages int             `json:"file_pages,omitempty"`
	Setup     json.RawMessage `json:"setup,omitempty"`
}

func (h *head) status() string {
	if h.Last == nil {
		return Idle
	}
	return h.Last.Status
}

func (h *head) usage() sandbox.Usage { return sandbox.Usage{Bytes: h.FileBytes, Files: h.FileCount} }

// getter reads a session's entries, with or without its lease.
type getter func(ctx context.Context, key string) ([]byte, error)

func unleased(from store.Store, name string) getter {
	return func(ctx context.Context, key string) ([]byte, error) { return from.Get(ctx, name, key) }
}

func damaged(key string, cause error) error {
	return fmt.Errorf("%w: the entry %s: %v", store.ErrDamaged, key, cause) //nolint:errorlint // a missing entry must not pass for a missing session
}

// required reads an entry that another names.
func (get getter) required(ctx context.Context, key string) ([]byte, error) {
	data, err := get(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return nil, damaged(key, errors.New("it is missing"))
	}
	return data, err
}

// decode leaves value as it is if there is no such entry.
func (get getter) decode(ctx context.Context, key string, value any) error {
	data, err := get(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return damaged(key, err)
	}
	return nil
}

func (get getter) head(ctx context.Context) (h head, err error) {
	// A later version's other fields may have other types, so its number counts even if they do not decode.
	err = get.decode(ctx, headKey, &h)
	if h.Version > version {
		return head{}, newer(h.Version)
	}
	h.Version = version
	return h, err
}

func newer(found int) error {
	return fmt.Errorf("%w: its format is %d, and this release reads up to %d; upgrade sandboa", store.ErrNewer, found, version)
}

func jsonEntry(key string, value any) store.Entry {
	data, err := rawjson.Marshal(value)
	if err != nil {
		panic(err) // only this package's own types come here, with JSON that has been checked
	}
	return store.Entry{Key: key, Value: data}
}

// Entries that hold bytes are a row of fields: a tag, a length and the bytes.
func appendField[T string | []byte](to []byte, tag byte, data T) []byte {
	return append(binary.AppendUvarint(append(to, tag), uint64(len(data))), data...)
}

func cutField(from []byte) (tag byte, data, rest []byte, err error) {
	size, n := binary.Uvarint(from[1:])
	if n <= 0 || size > uint64(len(from)-1-n) {
		return 0, nil, nil, errors.New("it is cut short")
	}
	end := 1 + n + int(size)
	return from[0], from[1+n : end : end], from[end:], nil
}

// The tags of a script's entry.
const (
	tagCode, tagFilename, tagArg   = 'c', 'f', 'a'
	tagInputName, tagJSON, tagData = 'n', 'j', 'b'
	tagNoValue, tagNoJSON          = 'V', 'J'
)

func encodeScript(request *sandbox.Request, inputs []govalue.Input) []byte {
	data := appendField(appendField(nil, tagCode, request.Code), tagFilename, request.Filename)
	for _, arg := range request.Args {
		data = appendField(data, tagArg, arg)
	}
	for _, input := range inputs {
		tag := byte(tagJSON)
		if input.IsBytes {
			tag = tagData
		}
		data = appendField(appendField(data, tagInputName, input.Name), tag, input.Data)
	}
	if request.DiscardValue {
		data = appendField(data, tagNoValue, "")
	}
	if request.DiscardJSON {
		data = appendField(data, tagNoJSON, "")
	}
	return data
}

func (get getter) script(ctx context.Context, number int) (sandbox.Request, error) {
	data, err := get.required(ctx, scriptKey(number))
	if err != nil {
		return sandbox.Request{}, err
	}
	request, err := decodeScript(data)
	if err != nil {
		err = damaged(scriptKey(number), err)
	}
	return request, err
}

func decodeScript(data []byte) (request sandbox.Request, err error) {
	request.Inputs = map[string]any{}
	for name := ""; len(data) > 0; {
		var tag byte
		var field []byte
		if tag, field, data, err = cutField(data); err != nil {
			return request, err
		}
		switch tag {
		case tagCode:
			request.Code = string(field)
		case tagFilename:
			request.Filename = string(field)
		case tagArg:
			request.Args = append(request.Args, string(field))
		case tagInputName:
			name = string(field)
		case tagJSON:
			request.Inputs[name] = json.RawMessage(field)
		case tagData:
			request.Inputs[name] = field
		case tagNoValue:
			request.DiscardValue = true
		case tagNoJSON:
			request.DiscardJSON = true
		default:
			return request, fmt.Errorf("it has the unknown field %q", tag)
		}
	}
	return request, nil
}
