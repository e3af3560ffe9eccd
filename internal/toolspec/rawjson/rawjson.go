// Package rawjson walks JSON text in place. Nothing is converted, so key
// order, 64-bit integers and the difference between 1 and 1.0 stay visible.
package rawjson

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"iter"
	"math/big"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// Value is the text of one valid JSON value, with no space around it.
type Value []byte

// Kind is a JSON type.
type Kind uint8

// The JSON types.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// Parse checks that text is JSON, of at most 10,000 levels.
func Parse(text []byte) (Value, error) {
	if !json.Valid(text) {
		return nil, json.Unmarshal(text, new(json.RawMessage))
	}
	return bytes.TrimSpace(text), nil
}

// Kind returns the value's type; that of an absent value is Null.
func (v Value) Kind() Kind {
	if len(v) == 0 {
		return Null
	}
	switch v[0] {
	case 'n':
		return Null
	case 't', 'f':
		return Bool
	case '"':
		return String
	case '[':
		return Array
	case '{':
		return Object
	}
	return Number
}

// Text returns a string's contents, which may share memory with v; other kinds have none.
func (v Value) Text() []byte {
	if v.Kind() != String {
		return nil
	}
	if bytes.IndexByte(v, '\\') < 0 {
		return v[1 : len(v)-1]
	}
	return v.AppendText(make([]byte, 0, len(v)))
}

// AppendText appends a string's contents, which are never longer than the string. It makes
// no other copy, where encoding/json would make three. Half a surrogate pair becomes U+FFFD.
func (v Value) AppendText(out []byte) []byte {
	if v.Kind() != String {
		return out
	}
	rest := v[1 : len(v)-1]
	out = slices.Grow(out, len(rest))
	for {
		slash := bytes.IndexByte(rest, '\\')
		if slash < 0 {
			return append(out, rest...)
		}
		out, rest = append(out, rest[:slash]...), rest[slash:]
		if rest[1] != 'u' {
			out, rest = append(out, unescaped[rest[1]]), rest[2:]
			continue
		}
		r := escapedRune(rest)
		rest = rest[6:]
		if pair := utf16.DecodeRune(r, escapedRune(rest)); pair != utf8.RuneError {
			r, rest = pair, rest[6:]
		}
		out = utf8.AppendRune(out, r)
	}
}

var unescaped = [...]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// escapedRune returns the code of the \uXXXX that text starts with, or zero.
func escapedRune(text []byte) rune {
	var code [2]byte
	if bytes.HasPrefix(text, []byte(`\u`)) {
		_, _ = hex.Decode(code[:], text[2:6]) // the string is valid
	}
	return rune(code[0])<<8 | rune(code[1])
}

// Is reports whether v is a string with these contents. It copies no long string.
func (v Value) Is(text string) bool {
	const longestEscape = len(`\u0000`)
	if v.Kind() != String || len(v)-2 < len(text) || len(v)-2 > longestEscape*len(text) {
		return false
	}
	if bytes.IndexByte(v, '\\') < 0 {
		return string(v[1:len(v)-1]) == text
	}
	var scratch [256]byte
	return string(v.AppendText(scratch[:0])) == text
}

// IsIntLiteral reports whether v is a number with neither fraction nor exponent.
func (v Value) IsIntLiteral() bool { return v.Kind() == Number && !bytes.ContainsAny(v, ".eE") }

// maxExactDigits bounds the cost of exact arithmetic; it covers every float64.
const maxExactDigits = 400

// Rat returns a number's value: exact, or clamped if it is far outside the range of a float64.
func (v Value) Rat() *big.Rat {
	mantissa, exponent := []byte(v), 0
	if i := bytes.IndexAny(v, "eE"); i >= 0 {
		mantissa = v[:i]
		exponent, _ = strconv.Atoi(string(v[i+1:])) // saturates
	}
	if len(mantissa) <= maxExactDigits && -maxExactDigits <= exponent && exponent <= maxExactDigits {
		exact, _ := new(big.Rat).SetString(string(v))
		return exact
	}
	rounded, _ := strconv.ParseFloat(string(v), 64)
	return new(big.Rat).SetFloat64(max(-1.7e308, min(rounded, 1.7e308)))
}

// Items yields the elements of an array; other kinds have none.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() != Array {
			return
		}
		for at := v.skip(1); v[at] != ']'; {
			end := v.end(at)
			if !yield(v[at:end]) {
				return
			}
			at = v.skip(end)
		}
	}
}

// Members yields the keys and values of an object, in order; other kinds have none.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		if v.Kind() != Object {
			return
		}
		for at := v.skip(1); v[at] != '}'; {
			keyEnd := v.end(at)
			start := v.skip(keyEnd)
			end := v.end(start)
			if !yield(v[at:keyEnd], v[start:end]) {
				return
			}
			at = v.skip(end)
		}
	}
}

// Get returns an object's member, or nil. Of two with one name it takes the last, as
// encoding/json does: what a rule or a user has judged must be what is then run.
func (v Value) Get(name string) (found Value) {
	for key, value := range v.Members() {
		if key.Is(name) {
			found = value
		}
	}
	return found
}

// skip passes white space and separators.
func (v Value) skip(at int) int {
	for v[at] <= ' ' || v[at] == ',' || v[at] == ':' {
		at++
	}
	return at
}

// end returns where the element that starts at an offset ends.
func (v Value) end(at int) int {
	switch v[at] {
	case '"':
		return v.endOfString(at)
	case '[', '{':
		for depth := 0; ; at++ {
			switch v[at] {
			case '"':
				at = v.endOfString(at) - 1
			case '[', '{':
				depth++
			case ']', '}':
				if depth--; depth == 0 {
					return at + 1
				}
			}
		}
	}
	for v[at] > ' ' && v[at] != ',' && v[at] != ']' && v[at] != '}' {
		at++
	}
	return at
}

func (v Value) endOfString(at int) int {
	for {
		at += 1 + bytes.IndexByte(v[at+1:], '"')
		slashes := 0
		for v[at-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return at + 1
		}
	}
}

// MapStrings returns v with change applied to each string in it, except keys.
func MapStrings(v Value, change func(string) string) []byte {
	out := make([]byte, 0, len(v))
	for {
		start := bytes.IndexByte(v, '"')
		if start < 0 {
			return append(out, v...)
		}
		end := start + 1
		for ; v[end] != '"'; end++ {
			if v[end] == '\\' {
				end++
			}
		}
		literal, rest := v[start:end+1], v[end+1:]
		if !bytes.HasPrefix(bytes.TrimLeft(rest, " \t\r\n"), []byte(":")) {
			text := string(literal.Text())
			if changed := change(text); changed != text {
				literal = Quote(changed)
			}
		}
		out, v = append(append(out, v[:start]...), literal...), rest
	}
}

// Quote returns text as a JSON string.
func Quote(text string) Value {
	quoted, _ := Marshal(text) // a string always has an encoding
	return quoted
}

// Marshal is [json.Marshal] without the escapes for HTML, which a reader would have to undo.
func Marshal(value any) ([]byte, error) {
	var text written
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(text, []byte("\n")), err
}

// written takes no more room than its text, where a bytes.Buffer takes at least 64 bytes.
type written []byte

func (w *written) Write(text []byte) (int, error) {
	*w = append(*w, text...)
	return len(text), nil
}
