package gateway

import (
	"bytes"
	"encoding/json"
	"hash/maphash"
	"iter"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// Each level of nesting reads its part again, so comparisons stop at maxCompared. They look at so many members too.
const maxCompared = 32

// maxInflation is how much longer indentation and escapes can make a repeat. A longer block is kept unread.
const maxInflation = 16

// furtherBlocks returns the content blocks that say more than the structured content does, or nil.
//
// Servers repeat that content for older clients: as its JSON, as one of its members, or as one block for each item of a list.
func furtherBlocks(envelope rawjson.Value) json.RawMessage {
	structured, content := envelope.Get("structuredContent"), envelope.Get("content")
	if structured.Kind() == rawjson.Null || len(content) <= len("[]") {
		return nil
	}
	var prints fingerprints
	wholes := map[uint64]bool{prints.of(structured, 0): true}
	list, members := structured, 0
	for _, member := range structured.Members() {
		members++
		if members > maxCompared {
			break
		}
		wholes[prints.of(member, 0)] = true
		if list.Kind() != rawjson.Array {
			list = member
		}
	}
	nextItem, stop := iter.Pull(func(yield func(rawjson.Value) bool) { flatten(list, 0, yield) })
	defer stop()
	item, _ := nextItem()
	itemPrint := prints.of(item, 0)

	var further []byte
	for block := range content.Items() {
		var plain, parsed uint64
		if len(block) <= maxInflation*len(structured)+1<<10 {
			plain, parsed = prints.ofBlock(block)
		}
		switch {
		case item != nil && (plain == itemPrint || parsed == itemPrint):
			item, _ = nextItem()
			itemPrint = prints.of(item, 0)
		case wholes[plain] || wholes[parsed] || block.Get("text").Is(""):
		case further == nil:
			rest := len(content) - (cap(content) - cap(block)) // block is a slice of content
			further = append(append(make([]byte, 0, rest+1), '['), block...)
		default:
			further = append(append(further, ','), block...)
		}
	}
	if further == nil {
		return nil
	}
	return append(further, ']')
}

// flatten yields the items of a list as the Python SDK makes blocks of them: with inner lists opened, and without nulls.
func flatten(value rawjson.Value, depth int, yield func(rawjson.Value) bool) bool {
	if value.Kind() != rawjson.Array || depth == maxCompared {
		return value.Kind() == rawjson.Null || yield(value)
	}
	for item := range value.Items() {
		if !flatten(item, depth+1, yield) {
			return false
		}
	}
	return true
}

// fingerprintSeed is random, so that nobody can make two values collide.
var fingerprintSeed = maphash.MakeSeed()

// fingerprints hashes JSON values without decoding them. Spacing, escapes and the order of keys make no difference.
type fingerprints struct{ buffer []byte }

func (f *fingerprints) of(value rawjson.Value, depth int) uint64 {
	kind, sum := value.Kind(), uint64(0)
	switch {
	case kind == rawjson.String:
		sum = maphash.Bytes(fingerprintSeed, f.text(value))
	case kind == rawjson.Array && depth < maxCompared:
		for item := range value.Items() {
			sum = combine(sum, f.of(item, depth+1))
		}
	case kind == rawjson.Object && depth < maxCompared:
		for key, member := range value.Members() {
			sum += combine(f.of(key, 0), f.of(member, depth+1))
		}
	default:
		sum = maphash.Bytes(fingerprintSeed, value)
	}
	return combine(uint64(kind), sum)
}

// text returns a string's text, which is good until the next call.
func (f *fingerprints) text(value rawjson.Value) []byte {
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	if cap(f.buffer) < len(value) {
		f.buffer = make([]byte, 0, len(value))
	}
	return value.AppendText(f.buffer)
}

// ofBlock returns the fingerprints of a block's value, and of the JSON that is in its text, if there is any.
func (f *fingerprints) ofBlock(block rawjson.Value) (plain, parsed uint64) {
	value, _ := blockValue(block)
	plain = f.of(value, 0)
	if value.Kind() == rawjson.String {
		// The text is in the buffer, so its own strings need another.
		if inner, err := rawjson.Parse(f.text(value)); err == nil {
			return plain, new(fingerprints).of(inner, 0)
		}
	}
	return plain, plain
}

func combine(a, b uint64) uint64 { return maphash.Comparable(fingerprintSeed, [2]uint64{a, b}) }
