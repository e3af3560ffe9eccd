package openapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// toJSON reads a document as it is stored. Keys keep their order, and numbers their digits.
func toJSON(stored []byte) (rawjson.Value, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), stored)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("the text is not UTF-8; save it as UTF-8, or as UTF-16 with a byte order mark")
	}
	switch trimmed := bytes.TrimSpace(text); {
	case len(trimmed) == 0:
		return nil, errors.New("it is empty")
	case trimmed[0] == '<':
		return nil, errors.New("it is HTML or XML; give the JSON or YAML document itself")
	case trimmed[0] == '{':
		value, err := rawjson.Parse(text)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: not valid JSON: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
		}
		return value, err
	}
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		return nil, fmt.Errorf("%w%s", err, yamlHint(text))
	}
	if len(root.Content) == 0 {
		return nil, errors.New("it is empty")
	}
	const aliasGrowth = 20
	w := yamlWriter{room: min(aliasGrowth*len(text)+1<<20, 2*MaxDocumentBytes)}
	if err := w.write(root.Content[0], 0); err != nil {
		return nil, err
	}
	return w.out, nil
}

// yamlHint names the slips for which the parser's own words say little.
func yamlHint(text []byte) string {
	switch start := bytes.TrimSpace(text); {
	case bytes.HasPrefix(start, []byte("```")):
		return "; remove the ``` lines around the document"
	case bytes.HasPrefix(start, []byte("/")):
		return "; a JSON document cannot have comments"
	case bytes.Contains(text, []byte("\n\t")):
		return "; indent YAML with spaces, not tabs"
	case bytes.Contains(text, []byte(":\u00a0")):
		return "; a no-break space follows a colon, where YAML needs a plain one"
	}
	return ""
}

// yamlWriter writes YAML as JSON. The library's own decoding would go through maps and float64.
type yamlWriter struct {
	out  []byte
	room int // aliases can make a short text stand for a huge one
}

func (w *yamlWriter) spend(n *yaml.Node, depth int) error {
	const maxDepth = 500
	w.room -= 1 + len(n.Value)
	if w.room < 0 || depth > maxDepth {
		return fmt.Errorf("line %d: the YAML is nested too deeply, or its aliases make it too large; use $ref in their place", n.Line)
	}
	return nil
}

func (w *yamlWriter) write(n *yaml.Node, depth int) error {
	if err := w.spend(n, depth); err != nil {
		return err
	}
	switch n.Kind {
	case yaml.AliasNode:
		return w.write(n.Alias, depth+1)
	case yaml.SequenceNode:
		w.out = append(w.out, '[')
		for _, item := range n.Content {
			w.out = separated(w.out)
			if err := w.write(item, depth+1); err != nil {
				return err
			}
		}
		w.out = append(w.out, ']')
	case yaml.MappingNode:
		w.out = append(w.out, '{')
		if err := w.members(n, map[string]bool{}, depth); err != nil {
			return err
		}
		w.out = append(w.out, '}')
	default:
		w.out = append(w.out, yamlScalar(n)...)
	}
	return nil
}

// members writes a mapping's own members, and then those that << merges in and that are still missing.
func (w *yamlWriter) members(n *yaml.Node, written map[string]bool, depth int) error {
	var merged []*yaml.Node
	own := map[string]bool{}
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := unaliased(n.Content[i]), n.Content[i+1]
		if err := w.spend(key, depth); err != nil {
			return err
		}
		switch {
		case key.Tag == "!!merge" && unaliased(value).Kind == yaml.SequenceNode:
			merged = append(merged, unaliased(value).Content...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case own[key.Value]:
			return fmt.Errorf("line %d: the key %.80q is given twice; remove one", key.Line, key.Value)
		case !written[key.Value]:
			own[key.Value], written[key.Value] = true, true
			w.out = append(append(separated(w.out), rawjson.Quote(key.Value)...), ':')
			if err := w.write(value, depth+1); err != nil {
				return err
			}
		}
	}
	for _, other := range merged {
		if err := w.spend(other, depth); err != nil {
			return err
		}
		if err := w.members(unaliased(other), written, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func unaliased(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// yamlDecimal matches the spellings that JSON lacks, such as +1 and .5. One like 007 is meant as text.
var yamlDecimal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\+|(-))?(0|[1-9]\d*)?(?:\.(\d*))?([eE][-+]?\d+)?$`)
})

func yamlScalar(n *yaml.Node) []byte {
	switch n.ShortTag() {
	case "!!null":
		return []byte("null")
	case "!!bool":
		return fmt.Append(nil, strings.EqualFold(n.Value, "true"))
	case "!!int", "!!float":
		if parts := yamlDecimal().FindStringSubmatch(n.Value); parts != nil {
			whole, fraction := parts[2], parts[3]
			if whole == "" {
				whole = "0"
			}
			if fraction != "" {
				whole += "." + fraction
			}
			return []byte(parts[1] + whole + parts[4])
		}
		if strings.HasPrefix(n.Value, "0x") || strings.HasPrefix(n.Value, "0o") {
			if number, ok := new(big.Int).SetString(n.Value, 0); ok {
				return number.Append(nil, 10)
			}
		}
	}
	return rawjson.Quote(n.Value)
}

// separated adds the comma that the next part of an open object or array needs.
func separated(out []byte) []byte {
	if last := out[len(out)-1]; last == '{' || last == '[' {
		return out
	}
	return append(out, ',')
}

// object builds a JSON object, in order.
type object []byte

func (o *object) add(key string, value []byte) {
	if len(*o) == 0 {
		*o = append(*o, '{')
	}
	*o = append(append(append(separated(*o), rawjson.Quote(key)...), ':'), value...)
}

func (o object) close() []byte {
	if len(o) == 0 {
		return []byte("{}")
	}
	return append(o, '}')
}

func array(items ...[]byte) []byte {
	return append(append([]byte("["), bytes.Join(items, []byte(","))...), ']')
}
