package intake

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/sandboa/sandboa/gateway/internal/wire"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

const (
	// A batch is bounded in the goroutines that it starts, and in what the SDK is shown of it.
	maxBatch, maxBatchBytes = 100, 64 << 10
	// maxObjectBytes is how much the SDK is shown of a request's parameters, and of their _meta.
	maxObjectBytes = 8 * wire.SmallBytes
	// maxCopiedBytes is the size of arguments that are copied, so that the rest of their message can go.
	maxCopiedBytes = 64 << 10
	// The SDK is shown a user's answers whole or not at all. Their brackets keep them within its limit of 1,000 levels.
	maxAnswerBytes, maxAnswerBrackets = 64 << 10, 900
)

var errLargeAnswer = fmt.Errorf("the answer is larger than %d KB, or has too many parts", maxAnswerBytes>>10)

// isSmallAnswer counts the brackets in text too, which can only make it stricter.
func isSmallAnswer(answer rawjson.Value) bool {
	return len(answer) <= maxAnswerBytes && bytes.Count(answer, []byte("["))+bytes.Count(answer, []byte("{")) <= maxAnswerBrackets
}

// accept takes over a message. The delivery must be closed.
func (d *Desk) accept(m *wire.Message) (*delivery, error) {
	v := &delivery{desk: d, users: 1, marks: map[string][]byte{}}
	if err := v.skimAll(m); err != nil {
		m.Release()
		return nil, err
	}
	size := 0
	for _, call := range v.calls {
		size += len(call.Arguments)
	}
	if size > maxCopiedBytes {
		v.releases = append(v.releases, m.Release)
	} else {
		for _, call := range v.calls {
			call.Arguments = bytes.Clone(call.Arguments)
		}
		m.Release()
	}
	d.lock.Lock()
	defer d.lock.Unlock()
	for _, call := range v.calls {
		d.tickets[call.ticket] = call
	}
	return v, nil
}

func (v *delivery) skimAll(m *wire.Message) error {
	if m.Refused != nil {
		return m.Refused
	}
	message, err := rawjson.Parse(m.Text)
	if err != nil {
		return fmt.Errorf("the message is not JSON of at most 10,000 levels: %w", err)
	}
	if message.Kind() != rawjson.Array {
		v.shown, err = v.skim(message)
		return err
	}
	var batch [][]byte
	size := 0
	for item := range message.Items() {
		if len(batch) == maxBatch || size > maxBatchBytes {
			return fmt.Errorf("a batch may have at most %d messages, and %d KB apart from arguments", maxBatch, maxBatchBytes>>10)
		}
		shown, err := v.skim(item)
		if err != nil {
			return err
		}
		batch, size = append(batch, shown), size+len(shown)
	}
	if batch == nil {
		return errors.New("the batch is empty")
	}
	v.shown = fmt.Appendf(nil, "[%s]", bytes.Join(batch, []byte(",")))
	return nil
}

// skim returns a message without what is large in it. Apart from a call's arguments, the gateway has no use for that.
func (v *delivery) skim(message rawjson.Value) ([]byte, error) {
	names := [...]string{"jsonrpc", "id", "method", "params", "result", "error"}
	members := map[string]rawjson.Value{}
	for key, value := range message.Members() {
		for _, name := range names {
			if key.Is(name) {
				members[name] = value
			}
		}
	}
	shown := []byte("{")
	for _, name := range names {
		value := members[name]
		switch {
		case value == nil:
			continue
		case name == "params" && value.Kind() == rawjson.Object:
			var err error
			if value, err = v.skimParams(value, members["method"].Is("tools/call") || members["method"].Is("prompts/get")); err != nil {
				return nil, err
			}
		case name == "result" && members["method"] == nil:
			if !isSmallAnswer(value) { // so that the question does not go on waiting
				name, value = "error", rawjson.Value(wire.Failure(nil, jsonrpc.CodeInvalidRequest, errLargeAnswer)).Get("error")
			}
		case name == "id" && value.Kind() != rawjson.Null && !wire.ID(value).IsValid():
			return nil, errors.New("the message's id is not a number or a short string")
		default:
			value = wire.Prune(value, wire.SmallBytes)
		}
		if value == nil {
			return nil, fmt.Errorf("the message's %s is too large", name)
		}
		shown = wire.AppendMember(shown, []byte(`"`+name+`"`), value)
	}
	shown = wire.OneLine(append(shown, '}'))
	decoded, err := jsonrpc.DecodeMessage(shown)
	if request, ok := decoded.(*jsonrpc.Request); ok && request.IsCall() {
		v.requests = append(v.requests, request.ID)
	}
	return shown, err
}

func (v *delivery) skimParams(params rawjson.Value, isCall bool) ([]byte, error) {
	var arguments, meta, answers rawjson.Value
	shown := []byte("{")
	for key, value := range params.Members() {
		switch {
		case key.Is("_meta"):
			meta = value
		case isCall && key.Is("arguments"):
			arguments = value
		case isCall && key.Is("inputResponses"):
			answers = value
		default:
			shown = appendIfRoom(shown, key, value)
		}
	}
	if !isSmallAnswer(answers) {
		return nil, errLargeAnswer
	}
	if answers != nil {
		shown = wire.AppendMember(shown, []byte(`"inputResponses"`), answers)
	}
	if meta != nil {
		shown = wire.AppendMember(shown, []byte(`"_meta"`), skimMeta(meta))
	}
	if isCall {
		call := &Call{Arguments: json.RawMessage(arguments), ticket: rand.Text(), delivery: v}
		v.calls = append(v.calls, call)
		shown = wire.AppendMember(shown, []byte(`"arguments"`), fmt.Appendf(nil, `{"ticket":%q}`, call.ticket))
	}
	return append(shown, '}'), nil
}

// skimMeta keeps only the protocol's own members of a large _meta, so that no others can crowd them out.
func skimMeta(meta rawjson.Value) []byte {
	if len(meta) <= wire.SmallBytes {
		return meta
	}
	shown := []byte("{")
	for key, value := range meta.Members() {
		if key.Is("progressToken") || bytes.HasPrefix(key, []byte(`"io.modelcontextprotocol`)) {
			shown = appendIfRoom(shown, key, value)
		}
	}
	return append(shown, '}')
}

func appendIfRoom(object []byte, key, value rawjson.Value) []byte {
	if len(object)+len(key) > maxObjectBytes {
		return object
	}
	value = wire.Prune(value, wire.SmallBytes)
	if value == nil {
		return object
	}
	return wire.AppendMember(object, key, value)
}
