package wire

import (
	"bytes"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

const (
	// SmallBytes is the size of a value that the SDK may see. It is too short to pass the SDK's limit of 1,000 levels.
	SmallBytes = 1536
	// pruneDepth is how far down [Prune] looks, since each level is another pass over the text.
	pruneDepth = 4
)

// Prune returns a value of up to small bytes as it is. Of a larger object it returns the members that are
// small, then what is small in the other objects, within four times that size. Any other large value is nil.
func Prune(value rawjson.Value, small int) rawjson.Value {
	switch {
	case len(value) <= small:
		return value
	case value.Kind() == rawjson.Object:
		return appendPruned(nil, value, small, 4*small, pruneDepth)
	}
	return nil
}

func appendPruned(out []byte, object rawjson.Value, small, end, depth int) []byte {
	out = append(out, '{')
	var large [][2]rawjson.Value
	for key, value := range object.Members() {
		if len(value) <= small && len(out)+len(key)+len(value) < end {
			out = AppendMember(out, key, value)
		} else if len(value) > small && value.Kind() == rawjson.Object && depth > 1 && len(large) < 8 {
			large = append(large, [2]rawjson.Value{key, value})
		}
	}
	for i, member := range large {
		if key, value := member[0], member[1]; len(out)+len(key) < end {
			out = AppendMember(out, key, nil)
			out = appendPruned(out, value, small, len(out)+(end-len(out))/(len(large)-i), depth-1)
		}
	}
	return append(out, '}')
}

// AppendMember adds to an object that is not yet closed.
func AppendMember(object, key, value []byte) []byte {
	if object[len(object)-1] != '{' {
		object = append(object, ',')
	}
	return append(append(append(object, key...), ':'), value...)
}

// ID returns an id as the SDK holds it, so that 1 and 1.0 are the same. It is not valid if there is none.
func ID(text rawjson.Value) jsonrpc.ID {
	var value any
	if len(text) <= maxTokenBytes {
		_ = json.Unmarshal(text, &value)
	}
	id, _ := jsonrpc.MakeID(value)
	return id
}

// Failure returns the answer that refuses a request. Its id is null if it is not known.
func Failure(id rawjson.Value, code int64, why error) []byte {
	text, _ := rawjson.Marshal(struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", json.RawMessage(id), jsonrpc.Error{Code: code, Message: why.Error()}})
	return text
}

// Splice returns the pieces of text with part, which must be a slice of it, replaced.
func Splice(text, part []byte, replacement ...[]byte) [][]byte {
	start := cap(text) - cap(part)
	return append(append([][]byte{text[:start]}, replacement...), text[start+len(part):])
}

// OneLine returns JSON without its line breaks, which would end a message on stdio or in an event.
func OneLine(text []byte) []byte {
	if bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	text = bytes.Clone(text)
	for i, c := range text {
		if c == '\n' || c == '\r' {
			text[i] = ' '
		}
	}
	return text
}
