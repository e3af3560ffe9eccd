package wire

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

const (
	byteOrderMark = "\uFEFF"
	// maxTokenBytes is the longest id or method.
	maxTokenBytes = 512
	// maxMalformed is how many bad keys or values end the search. Each costs the allocation of an error.
	maxMalformed = 16
)

// Outline is what routes a message. It is found as the bytes pass, so a message that is
// too large, too deep or not quite JSON still fails its own call, and no other.
type Outline struct {
	// ID and Method are nil if they are missing, too long or of the wrong type.
	ID, Method rawjson.Value
	// Versioned says that it has a member "jsonrpc", unlike a line of some server's log.
	Versioned           bool
	HasResult, HasError bool

	depth, malformed        int
	inString, escaped, over bool
	token                   []byte // the top-level key or value so far
	field                   *rawjson.Value
}

func (o *Outline) scan(piece []byte) {
	for i := 0; i < len(piece) && !o.over; i++ {
		if o.depth > 1 {
			i += o.skipNested(piece[i:]) - 1
			continue
		}
		switch c := piece[i]; {
		case o.depth == 0:
			if c == '{' {
				o.depth = 1
			} else if c > ' ' && strings.IndexByte(byteOrderMark, c) < 0 {
				o.over = true
			}
		case o.inString:
			o.inString = o.escaped || c != '"'
			o.escaped = !o.escaped && c == '\\'
			o.keep(c)
		case c == ':':
			o.endKey()
		case c == ',' || c == '}':
			o.endValue()
			o.over = o.over || c == '}'
		case c == '{' || c == '[':
			o.depth++
		case c > ' ':
			o.inString = c == '"'
			o.keep(c)
		}
	}
}

// skipNested returns how much of piece is inside the present member's object or array.
func (o *Outline) skipNested(piece []byte) int {
	for i := 0; i < len(piece); i++ {
		switch c := piece[i]; {
		case o.escaped:
			o.escaped = false
		case o.inString:
			text, _, quoted := bytes.Cut(piece[i:], []byte(`"`))
			endsInEscape := (len(text)-len(bytes.TrimRight(text, `\`)))%2 == 1
			o.inString, o.escaped = !quoted || endsInEscape, !quoted && endsInEscape
			i += len(text)
		case c == '"':
			o.inString = true
		case c == '{' || c == '[':
			o.depth++
		case c == '}' || c == ']':
			o.depth--
			if o.depth == 1 {
				return i + 1
			}
		}
	}
	return len(piece)
}

func (o *Outline) keep(c byte) {
	if len(o.token) <= maxTokenBytes {
		o.token = append(o.token, c)
	}
}

// takeToken returns a string or a number, which is good until the next byte is kept, or nil.
func (o *Outline) takeToken() rawjson.Value {
	token := rawjson.Value(o.token)
	o.token = o.token[:0]
	if kind := token.Kind(); len(token) > maxTokenBytes || kind != rawjson.String && kind != rawjson.Number {
		return nil
	}
	if !json.Valid(token) {
		o.malformed++
		o.over = o.malformed >= maxMalformed
		return nil
	}
	return token
}

func (o *Outline) endKey() {
	switch key := o.takeToken(); {
	case key.Is("id"):
		o.field = &o.ID
	case key.Is("method"):
		o.field = &o.Method
	case key.Is("jsonrpc"):
		o.Versioned = true
	case key.Is("result"):
		o.HasResult = true
	case key.Is("error"):
		o.HasError = true
	}
}

func (o *Outline) endValue() {
	if o.field != nil {
		*o.field = append((*o.field)[:0], o.takeToken()...)
		if len(*o.field) == 0 {
			*o.field = nil
		}
	}
	o.field, o.token = nil, o.token[:0]
}
