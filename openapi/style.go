package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// Where a parameter goes.
const (
	inPath   = "path"
	inQuery  = "query"
	inHeader = "header"
	inCookie = "cookie"
)

// parameter is a part of a request that an argument fills.
type parameter struct {
	argument, name, in string
	style
}

// style says how a value is written as text.
type style struct {
	kind                           string
	explode, allowReserved, asJSON bool
}

// stylesIn lists the styles of a place, the default first.
func stylesIn(in string) []string {
	switch in {
	case inPath:
		return []string{"simple", "label", "matrix"}
	case inQuery:
		return []string{"form", "spaceDelimited", "pipeDelimited", "deepObject"}
	case inHeader:
		return []string{"simple"}
	case inCookie:
		return []string{"form"}
	}
	return nil
}

func styleOf(n node, in string) (style, error) {
	styles := stylesIn(in)
	s := style{kind: cmp.Or(n.get("style").text(), styles[0]), allowReserved: n.get("allowReserved").isTrue()}
	if !slices.Contains(styles, s.kind) {
		return s, fmt.Errorf("its style is %.40q, and must be one of %s", s.kind, strings.Join(styles, ", "))
	}
	s.explode = n.get("explode").isTrue() || s.kind == "form" && !n.get("explode").exists()
	return s, nil
}

// escape percent-encodes all but the unreserved characters and those in keep.
func escape(text, keep string) string {
	const digits = "0123456789ABCDEF"
	var out strings.Builder
	for _, b := range []byte(text) {
		if 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '-' || b == '.' || b == '_' || b == '~' || strings.IndexByte(keep, b) >= 0 {
			out.WriteByte(b)
		} else {
			out.Write([]byte{'%', digits[b>>4], digits[b&15]})
		}
	}
	return out.String()
}

// An escaper keeps a name or a value from being read as syntax.
type escaper func(string) string

func strictly(text string) string { return escape(text, "") }
func verbatim(text string) string { return text }

// asCookie escapes little, since many servers do not decode cookies.
func asCookie(text string) string { return escape(text, "!#$&'()*+/:<=>?@[]^`{|}") }

// forQuery never leaves a character that ends a value or a query, even where reserved ones are allowed.
func (s style) forQuery(text string) string {
	if s.allowReserved {
		return escape(text, ":/?@!$'()*,")
	}
	return strictly(text)
}

// pair is a name that is not yet escaped, and a value that is. An item of a list has no name.
type pair struct{ name, value string }

// parts takes a value apart, and leaves out nulls. What is nested deeper than a style can say is written as JSON.
func (s style) parts(value rawjson.Value, esc escaper) (parts []pair, named bool) {
	switch {
	case s.asJSON:
		return []pair{{value: esc(string(value))}}, false
	case value.Kind() < rawjson.Array:
		return []pair{{value: esc(plain(value))}}, false
	}
	for item := range value.Items() {
		if item.Kind() != rawjson.Null {
			parts = append(parts, pair{value: esc(plain(item))})
		}
	}
	for key, member := range value.Members() {
		if member.Kind() != rawjson.Null {
			parts = append(parts, pair{string(key.Text()), esc(plain(member))})
		}
	}
	return parts, value.Kind() == rawjson.Object
}

// flattened lists the values, each after its name if they have names.
func flattened(parts []pair, named bool, esc escaper) (texts []string) {
	for _, part := range parts {
		if named {
			texts = append(texts, esc(part.name))
		}
		texts = append(texts, part.value)
	}
	return texts
}

// expand writes a value in the simple, label or matrix style.
func (s style) expand(name string, value rawjson.Value, esc escaper) string {
	parts, named := s.parts(value, esc)
	prefix, separator := "", ","
	switch s.kind {
	case "label":
		prefix, separator = ".", "."
	case "matrix":
		prefix, separator = ";", ";"
	}
	if !s.explode {
		parts, named = []pair{{value: strings.Join(flattened(parts, named, esc), ",")}}, false
	}
	texts := make([]string, len(parts))
	for i, part := range parts {
		switch {
		case named:
			texts[i] = esc(part.name) + "=" + part.value
		case s.kind == "matrix":
			texts[i] = strings.TrimSuffix(esc(name)+"="+part.value, "=")
		default:
			texts[i] = part.value
		}
	}
	return prefix + strings.Join(texts, separator)
}

// pairs writes a value in one of the styles of a query, which forms and cookies share.
func (s style) pairs(name string, value rawjson.Value, esc escaper) ([]pair, error) {
	if s.kind == "deepObject" && !s.asJSON {
		return deepPairs(nil, name, value, esc, 0)
	}
	parts, named := s.parts(value, esc)
	if s.explode || len(parts) == 0 || s.asJSON || value.Kind() < rawjson.Array {
		for i := range parts {
			if !named {
				parts[i].name = name
			}
		}
		return parts, nil
	}
	texts := flattened(parts, named, esc)
	separator := ","
	if delimiter := map[string]string{"spaceDelimited": " ", "pipeDelimited": "|"}[s.kind]; delimiter != "" {
		separator = esc(delimiter)
	}
	if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, separator) }) {
		return nil, errors.New("an item contains the character that separates the items")
	}
	return []pair{{name, strings.Join(texts, separator)}}, nil
}

// deepPairs writes name[key]=value. Below the one level that OpenAPI defines, it writes what PHP, qs and Stripe read.
func deepPairs(pairs []pair, name string, value rawjson.Value, esc escaper, depth int) (_ []pair, err error) {
	const maxDepth, maxNameBytes = 32, 1024 // each pair repeats the whole name
	if depth > maxDepth || len(name) > maxNameBytes {
		return nil, errors.New("it is nested too deeply, or its keys are too long")
	}
	if kind := value.Kind(); kind != rawjson.Null && kind < rawjson.Array {
		return append(pairs, pair{name, esc(plain(value))}), nil
	}
	for key, member := range value.Members() {
		if strings.ContainsAny(plain(key), "[]") {
			return nil, fmt.Errorf("the key %.80s contains a bracket, which would be read as nesting", key)
		}
		if pairs, err = deepPairs(pairs, name+"["+plain(key)+"]", member, esc, depth+1); err != nil {
			return nil, err
		}
	}
	for i, item := range slices.Collect(value.Items()) {
		index := ""
		if item.Kind() >= rawjson.Array {
			index = strconv.Itoa(i)
		}
		if pairs, err = deepPairs(pairs, name+"["+index+"]", item, esc, depth+1); err != nil {
			return nil, err
		}
	}
	return pairs, nil
}

func encodePairs(pairs []pair) (texts []string) {
	for _, p := range pairs {
		texts = append(texts, strictly(p.name)+"="+p.value)
	}
	return texts
}

// template is a path with places for parameters. It has one more literal than it has names.
type template struct {
	literals, names []string
	query           string // some documents tell operations apart by a fixed query
}

func parseTemplate(path string) (t template, err error) {
	path, _, _ = strings.Cut(path, "#")
	path, query, _ := strings.Cut(path, "?")
	if strings.ContainsAny(query, "{}") {
		return t, errors.New("its path has a parameter after a ?; declare that as one in the query")
	}
	t.query = escape(query, "%&=+:/,")
	rest := "/" + strings.TrimPrefix(path, "/")
	for {
		literal, after, opens := strings.Cut(rest, "{")
		t.literals = append(t.literals, escape(literal, "%/:@!$&'()*+,;="))
		if !opens {
			return t, checkPath(strings.Join(t.literals, "x"))
		}
		name, after, closes := strings.Cut(after, "}")
		if !closes || name == "" {
			return t, errors.New("its path has a { with no name or no }")
		}
		t.names, rest = append(t.names, name), after
	}
}
