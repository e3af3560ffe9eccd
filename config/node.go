package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/settingkeys"
	"github.com/sandboa/sandboa/internal/units"
)

// node is a value in a document, with what an error about it must say.
type node struct {
	*hujson.Value
	document *document
	key      string // as it is written, unless it was translated
	path     string // as it is written, such as sandboxes.embedded.timeout
	offset   int
	// unset, if there is one, takes the error of an unset variable, so that it stops only what needs this value.
	unset *error
	// translated are the members of an object that the translation made.
	translated []node
}

// field is a key of a section, and how to read its value.
type field struct {
	key  string
	read reader
}

type reader func(node) error

func (n node) place() string {
	place := fmt.Sprintf("%s: line %d", n.document.path, n.document.line(n.offset))
	if n.path != "" {
		place += ": " + visible(n.path)
	}
	return place
}

func (n node) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", n.place(), fmt.Errorf(format, args...))
}

// written returns a literal as the file has it. Errors quote that, never what a variable in it holds.
func (n node) written() string { return visible(string(n.Value.Value.(hujson.Literal))) }

func (n node) kind() hujson.Kind { return n.Value.Value.Kind() }

func (n node) isNull() bool { return n.kind() == 'n' }

func (n node) expected(what string) error {
	found := map[hujson.Kind]string{'n': "null", 't': "true", 'f': "false", '"': "a string", '0': "a number", '{': "an object", '[': "a list"}
	return n.errorf("expected %s, not %s", what, found[n.kind()])
}

// members returns an object's members, in order. No key may come twice.
func (n node) members() ([]node, error) {
	if n.translated != nil {
		return n.translated, nil
	}
	object, ok := n.Value.Value.(*hujson.Object)
	if !ok {
		return nil, n.expected("an object, in { }")
	}
	members, seen := make([]node, len(object.Members)), map[string]bool{}
	for i := range object.Members {
		member := &object.Members[i]
		key := member.Name.Value.(hujson.Literal).String()
		members[i] = node{&member.Value, n.document, key, strings.TrimPrefix(n.path+"."+key, "."), member.Name.StartOffset, n.unset, nil}
		if seen[key] {
			return nil, members[i].errorf("it is given twice; remove one")
		}
		seen[key] = true
	}
	return members, nil
}

// member returns an object's member, in any spelling, or else a null.
func (n node) member(key string) node {
	members, _ := n.members() // decoding reports what is wrong
	if i := slices.IndexFunc(members, hasKey(key)); i >= 0 {
		return members[i]
	}
	return n.literal(key, hujson.Literal("null"))
}

func hasKey(key string) func(node) bool { return func(n node) bool { return n.isOneOf(key) } }

func (n node) isOneOf(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return foldKey(key) == foldKey(n.key) })
}

func (n node) eachMember(read reader) error {
	members, err := n.members()
	if err != nil {
		return err
	}
	return n.readAll(members, read)
}

// eachItem reads a list. A value on its own is a list of one.
func (n node) eachItem(read reader) error {
	list, ok := n.Value.Value.(*hujson.Array)
	if !ok {
		return read(n)
	}
	items := make([]node, len(list.Elements))
	for i := range list.Elements {
		item := &list.Elements[i]
		items[i] = node{item, n.document, n.key, fmt.Sprintf("%s[%d]", n.path, i), item.StartOffset, n.unset, nil}
	}
	return n.readAll(items, read)
}

// readAll goes on past a sealed value, to find the faults after it, and then reports that the whole is incomplete.
func (n node) readAll(parts []node, read reader) (incomplete error) {
	for _, part := range parts {
		part.unset = n.unset
		err := read(part)
		if err != nil && !errors.Is(err, errSealed) {
			return err
		}
		incomplete = cmp.Or(incomplete, err)
	}
	return incomplete
}

func foldKey(key string) string { return settingkeys.Fold(key) }

// section reads an object whose keys are fields. A null leaves the default.
func (n node) section(fields ...field) error { return n.openSection(fields, nil) }

// openSection is like section, but gives the other members to rest, if that is set.
func (n node) openSection(fields []field, rest reader) error {
	seen := map[int]string{}
	return n.eachMember(func(member node) error {
		i := slices.IndexFunc(fields, func(f field) bool { return foldKey(f.key) == foldKey(member.key) })
		switch {
		case i < 0 && rest != nil:
			return rest(member)
		case i < 0:
			return n.unknownKey(member, fields)
		case seen[i] != "":
			return member.errorf("it is the same key as %q; remove one", seen[i])
		}
		seen[i] = member.key
		if member.isNull() {
			return nil
		}
		return fields[i].read(member)
	})
}

func (n node) unknownKey(member node, fields []field) error {
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.key
	}
	n.offset = member.offset
	return n.errorf("unknown key %q.%s Valid keys: %s", member.key, didYouMean(member.key, keys), strings.Join(keys, ", "))
}

// didYouMean names the nearest candidate: one that is a slip of the hand away, or else one that holds the word or is held in it.
func didYouMean(word string, candidates []string) string {
	folded := make([]string, len(candidates))
	for i, candidate := range candidates {
		folded[i] = foldKey(candidate)
	}
	word = foldKey(word)
	i := slices.Index(folded, cmp.Or(object.Suggest(word, folded), word))
	if i < 0 {
		i = mostAlike(word, folded)
	}
	if i < 0 {
		return ""
	}
	return fmt.Sprintf(" Did you mean %q?", candidates[i])
}

// mostAlike returns the candidate that shares the most pairs of letters with word, if that is half of the shorter one's.
func mostAlike(word string, candidates []string) int {
	best, most := -1, 0
	for i, candidate := range candidates {
		shared := 0
		for at := range max(len(candidate)-1, 0) {
			if strings.Contains(word, candidate[at:at+2]) {
				shared++
			}
		}
		if shared > most && 2*shared >= min(len(word), len(candidate))-1 {
			best, most = i, shared
		}
	}
	return best
}

func (n node) text() (string, error) {
	if n.kind() != '"' {
		return "", n.expected("a string, in double quotes")
	}
	return n.expand(n.Value.Value.(hujson.Literal).String())
}

// scalar returns the text of a string, a number or a boolean.
func (n node) scalar(what string) (string, error) {
	switch n.kind() {
	case '"':
		return n.text()
	case '0', 't', 'f':
		return n.Value.Value.(hujson.Literal).String(), nil
	}
	return "", n.expected(what)
}

// resolve makes a path of the file absolute.
func (d *document) resolve(path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(d.dir, path)
}

func text(into *string) reader {
	return func(n node) (err error) {
		*into, err = n.text()
		return err
	}
}

func hostPath(into *string) reader {
	return func(n node) error {
		path, err := n.text()
		if err != nil {
			return err
		}
		if path == "" {
			return n.errorf("the path is empty")
		}
		*into = n.document.resolve(path)
		return nil
	}
}

func list(into *[]string, item func(*string) reader) reader {
	return func(n node) error {
		return n.eachItem(func(n node) error {
			*into = append(*into, "")
			return item(&(*into)[len(*into)-1])(n)
		})
	}
}

func parsed[T any](into *T, what string, parse func(string) (T, error)) reader {
	return scalar(what, func(text string) (err error) {
		*into, err = parse(text)
		return err
	})
}

// scalar reads a value that may also be written as a string, and so come from the environment.
func scalar(what string, set func(string) error) reader {
	return func(n node) error {
		var unset error
		outer := n.unset
		if outer != nil {
			n.unset = &unset
		}
		written, err := n.scalar(what)
		if unset != nil {
			*outer = cmp.Or(*outer, unset)
		}
		if err != nil || unset != nil {
			return err
		}
		if err := set(written); err != nil {
			return n.errorf("%s is not valid: %w", n.written(), err)
		}
		return nil
	}
}

func boolean(into *bool) reader {
	return parsed(into, "true or false", func(text string) (bool, error) {
		switch strings.ToLower(strings.TrimSpace(text)) {
		case "true":
			return true, nil
		case "false":
			return false, nil
		}
		return false, fmt.Errorf("give true or false")
	})
}

func count(into *int) reader { return parsed(into, "a number", units.Count) }

func choice(into *string, choices ...string) reader {
	return func(n node) error {
		word, err := n.text()
		if err != nil {
			return err
		}
		i := slices.IndexFunc(choices, func(c string) bool { return foldKey(c) == foldKey(strings.TrimSpace(word)) })
		if i < 0 {
			return n.errorf("unknown value %s.%s Valid values: %s", n.written(), didYouMean(word, choices), strings.Join(choices, ", "))
		}
		*into = choices[i]
		return nil
	}
}

func ignored(node) error { return nil }
