package hostcall

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/lib/json"
	"github.com/sandboa/sandboa/internal/py/object"
)

// BlocksMark starts a result that came with further content, and is followed by
// the JSON array [value, blocks]. No JSON starts with it, so no value can pass for one.
const BlocksMark = '\x1e'

// BlocksSource is the Python that gives a value its .blocks. Machines run it too.
//
//go:embed blocks.py
var BlocksSource string

const blocksModule = "_result_blocks"

func init() { object.RegisterModule(&object.ModuleSpec{Name: blocksModule, Source: BlocksSource}) }

// decodeResult decodes a function's result, which is not empty.
func decodeResult(t *object.Thread, result []byte) (object.Value, error) {
	if result[0] != BlocksMark {
		return json.Decode(t, result)
	}
	defer t.CloseScope(t.OpenScope())
	withBlocks, err := t.ImportFrom(blocksModule, "with_blocks")
	if err != nil {
		return object.Value{}, err
	}
	pair, err := json.Decode(t, result[1:])
	if err != nil {
		return object.Value{}, err
	}
	t.Keep(pair)
	return t.Call(withBlocks, pair)
}
