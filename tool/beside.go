package tool

import (
	"bytes"
	"context"
	"encoding/json"
	"sync"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// serving is a call whose handler is running, with what the handler has set beside its value.
// It is the handler's context too, which saves each call an allocation.
type serving struct {
	context.Context
	call Call

	lock    sync.Mutex
	blocks  json.RawMessage
	failure error
}

func (s *serving) Value(key any) any {
	if key == (callKey{}) {
		return s
	}
	return s.Context.Value(key)
}

func withServing(ctx context.Context, change func(*serving)) {
	if s, ok := ctx.Value(callKey{}).(*serving); ok {
		s.lock.Lock()
		defer s.lock.Unlock()
		change(s)
	}
}

// SetBlocks gives the result of a handler, whose context is ctx, further content: a JSON
// array of MCP content blocks, such as text or an [Image]. A script finds them in the value's .blocks.
func SetBlocks(ctx context.Context, blocks json.RawMessage) {
	withServing(ctx, func(s *serving) { s.blocks = blocks })
}

// SetFailure says that the result of a handler, whose context is ctx, describes work
// that failed, as the output of a command with a bad exit status does. See [Result.Failure].
func SetFailure(ctx context.Context, failure error) {
	withServing(ctx, func(s *serving) { s.failure = failure })
}

func (s *serving) addTo(result *Result) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.blocks != nil {
		result.Blocks = s.blocks
	}
	if result.Failure == nil {
		result.Failure = s.failure
	}
}

// checkBlocks returns what the rules leave of a result's blocks. If they changed the value and
// not the blocks, those are withheld, since they may say in other words what a rule took out.
func (g *Gate) checkBlocks(ctx context.Context, call Call, blocks json.RawMessage, valueChanged bool) json.RawMessage {
	call.Blocks = true
	if !isList(blocks) {
		return nil
	}
	checked, err := g.checkResult(ctx, call, blocks)
	if same := bytes.Equal(checked, blocks); err != nil || same && valueChanged || !same && !isList(checked) {
		return nil
	}
	return checked
}

// isList reports whether text is a JSON array with something in it.
func isList(text json.RawMessage) bool {
	list, _ := rawjson.Parse(text)
	for range list.Items() {
		return true
	}
	return false
}
