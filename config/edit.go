package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/sandbox"
)

// Change gives a key a value.
type Change struct {
	// Keys lead from the top of the file, such as sandboxes, embedded, timeout.
	// They find the file's own spelling, that of agent_configuration included.
	Keys []string
	// Value is encoded as JSON.
	Value any
}

// Set makes changes to a file, or to [DefaultFile] if path is empty, creating
// it if need be. Comments, layout and encoding are kept. The file is replaced in
// one step, and only if the result is valid.
//
// A [DefaultFile] that was trusted or harmless stays trusted, if the trust can
// be recorded. One that was not is edited, and gains no trust. [Inspect] tells which.
func Set(path string, changes ...Change) error {
	found := path == ""
	d, err := openForEdit(path)
	if err != nil {
		return err
	}
	before, err := d.review()
	if err != nil { // it is not valid, though the changes may mend it
		before = new(Review)
	}
	target := follow(d.path).end
	if found && !before.Trusted && !within(follow(d.dir).end, target) {
		return fmt.Errorf("nothing was changed: %s is a link to %s; run `sandboa trust` first, or name that file with --config", d.path, visible(target))
	}
	if err := d.apply(changes, found && !before.Trusted); err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	stored, err := d.encode()
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode().Perm()
	}
	if err := replaceFile(target, stored, mode); err != nil {
		return err
	}
	if before.Trusted && filepath.Base(d.path) == DefaultFile {
		_ = d.keepTrusted(before) // the edit is made, and Load says what is missing
	}
	return nil
}

func openForEdit(path string) (*document, error) {
	if path == "" {
		return findDocument(DefaultFile)
	}
	d, err := readDocument(path)
	if errors.Is(err, fs.ErrNotExist) {
		return absentDocument(path)
	}
	return d, err
}

// encode writes the text with the byte order mark that the file had.
func (d *document) encode() ([]byte, error) {
	for mark, e := range map[string]encoding.Encoding{
		"\xEF\xBB\xBF": unicode.UTF8BOM,
		"\xFF\xFE":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"\xFE\xFF":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if bytes.HasPrefix(d.stored, []byte(mark)) {
			return e.NewEncoder().Bytes(d.text)
		}
	}
	return d.text, nil
}

func (d *document) apply(changes []Change, sealed bool) error {
	for _, change := range changes {
		value, err := rawjson.Marshal(change.Value)
		if err != nil {
			return err
		}
		if len(change.Keys) == 0 || slices.Contains(change.Keys, "") {
			return errors.New("a key is empty")
		}
		keys := d.respell(change.Keys)
		// A new section must not take the place of the sandbox that was in use without one.
		if len(keys) > 1 && keys[0] == "sandboxes" && sandbox.CanonicalName(keys[1]) != embedded && !d.has("sandboxes") && !d.isZeta() {
			err = d.set([]string{"sandboxes", embedded, "enabled"}, "true")
		}
		if err := cmp.Or(err, d.set(keys, string(value))); err != nil {
			return err
		}
	}
	decode := d.decode
	if sealed {
		decode = d.decodeSealed
	}
	c, err := decode()
	if err != nil {
		return err
	}
	for _, s := range c.Sandboxes {
		if err := c.CheckWorkspace(s.Config); err != nil && s.Enabled {
			return err
		}
	}
	sets := func(key string) bool {
		return slices.ContainsFunc(changes, func(c Change) bool { return c.Value != nil && foldKey(strings.Join(c.Keys, ".")) == foldKey(key) })
	}
	if c.REPL.Sandbox != "" && sets("repl.sandbox") {
		_, err = c.Select("")
	}
	if err == nil && sets("sandboxes.embedded.escalate_to") {
		_, err = c.Select(embedded)
	}
	return err
}

func (d *document) has(keys ...string) bool {
	_, missing := d.find(keys)
	return len(missing) == 0
}

// find returns the deepest value that keys lead to, and the keys that are left.
func (d *document) find(keys []string) (node, []string) {
	at := d.rootNode()
	for ; len(keys) > 0; keys = keys[1:] {
		members, _ := at.members() // decoding reports what is wrong
		i := slices.IndexFunc(members, func(member node) bool {
			switch foldKey(at.key) {
			case "sandboxes":
				return sandbox.CanonicalName(member.key) == sandbox.CanonicalName(keys[0])
			case "readonlymounts", "env", "mcpservers", "servers", "metadata": // the keys are the user's own
				return member.key == keys[0]
			}
			return foldKey(member.key) == foldKey(keys[0])
		})
		if i < 0 {
			break
		}
		at = members[i]
	}
	return at, keys
}

func (d *document) set(keys []string, value string) error {
	at, missing := d.find(keys)
	switch object, isObject := at.Value.Value.(*hujson.Object); {
	case len(missing) == 0:
		return d.splice(at.StartOffset, at.EndOffset, value)
	case isObject && len(missing) == 1:
		return d.addMember(at, object, missing[0], value)
	case isObject:
		if err := d.addMember(at, object, missing[0], "{}"); err != nil {
			return err
		}
	case at.isNull():
		if err := d.splice(at.StartOffset, at.EndOffset, "{}"); err != nil {
			return err
		}
	case keys[0] == "sandboxes" && len(keys)-len(missing) == 2 && (at.kind() == 't' || at.kind() == 'f'):
		if err := d.splice(at.StartOffset, at.EndOffset, fmt.Sprintf(`{ "enabled": %s }`, at.Value.Value)); err != nil {
			return err
		}
	default:
		return at.expected("an object, in { }")
	}
	if _, still := d.find(keys); len(still) > len(missing) || len(still) == len(missing) && at.kind() == '{' {
		_, err := at.members()
		return cmp.Or(err, at.errorf("cannot add %s", missing[0]))
	}
	return d.set(keys, value)
}

// addMember writes a member after an object's last one and its comments, in the object's own layout.
func (d *document) addMember(at node, object *hujson.Object, key, value string) error {
	member, closing := string(rawjson.Quote(key))+": "+value, at.EndOffset-1
	start, comma := at.StartOffset+1, ""
	indent := d.indentAt(at.StartOffset) + "  "
	if n := len(object.Members); n > 0 {
		last := object.Members[n-1]
		if start = last.Value.EndOffset; last.Value.AfterExtra != nil {
			member += "," // it has a trailing comma
		} else {
			comma = ","
		}
		if bytes.Contains(d.text[at.StartOffset:last.Name.StartOffset], []byte("\n")) {
			indent = d.indentAt(last.Name.StartOffset)
		}
	}
	tail := comma + strings.TrimRight(string(d.text[start:closing]), " \t\r\n")
	if len(object.Members) > 0 && !bytes.Contains(d.text[at.StartOffset:closing], []byte("\n")) {
		return d.splice(start, closing, tail+" "+member+" ")
	}
	newline := lineEnd(d.text)
	return d.splice(start, closing, tail+newline+indent+member+newline+d.indentAt(at.StartOffset))
}

func (d *document) indentAt(offset int) string {
	line := d.text[bytes.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func (d *document) splice(start, end int, text string) error {
	return d.parse(slices.Concat(d.text[:start], []byte(text), d.text[end:]))
}

// replaceFile renames a whole new file into place.
func replaceFile(path string, contents []byte, mode fs.FileMode) error {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(contents)
	if err := errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
