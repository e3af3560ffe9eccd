package sandboa

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/fit"
	"github.com/sandboa/sandboa/internal/py/hostcall"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

const maxBlockNotes, maxQuotedBlockChars = 10, 500

// resultForScript returns a result as a sandbox takes it, and notes for the answer that it has blocks.
func (p *script) resultForScript(function string, result tool.Result) json.RawMessage {
	if result.Blocks == nil {
		return result.Value
	}
	blocks := rawjson.Value(result.Blocks)
	value, _ := rawjson.Parse(result.Value)
	note := fmt.Sprintf("Note: %s returned more than its value (%s). That is in the value's .blocks, as a list of dicts.", function, blockKinds(blocks))
	if text := string(value[:min(len(value), len("false"))]); text == "null" || text == "true" || text == "false" { // these can have no attribute
		note = fmt.Sprintf("Note: beside its value, %s returned %s", function, fit.StartOfBytes(blocks, maxQuotedBlockChars).Cut(maxQuotedBlockChars))
	}
	p.lock.Lock()
	if len(p.blockNotes) < maxBlockNotes && !slices.Contains(p.blockNotes, note) {
		p.blockNotes = append(p.blockNotes, note)
	}
	p.lock.Unlock()
	return slices.Concat([]byte{hostcall.BlocksMark, '['}, result.Value, []byte(","), result.Blocks, []byte("]"))
}

// blockKinds names only the protocol's kinds, so that the note holds no text of the tool's.
func blockKinds(blocks rawjson.Value) string {
	known := []string{"text", "image", "audio", "resource", "resource_link"}
	var kinds []string
	for block := range blocks.Items() {
		kind := "other content"
		if i := slices.IndexFunc(known, block.Get("type").Is); i >= 0 {
			kind = known[i]
		}
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return strings.Join(kinds, ", ")
}

func (p *script) notesOnBlocks() string {
	p.lock.Lock()
	defer p.lock.Unlock()
	return strings.Join(p.blockNotes, "\n")
}
