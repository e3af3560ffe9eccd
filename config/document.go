package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileBytes = 1 << 20
	maxBrackets  = 50_000 // the parser recurses with no limit of its own
)

const howToSave = "save the file as UTF-8, or as UTF-16 with a byte order mark"

// document is a configuration file's text and syntax tree.
type document struct {
	path, dir string
	absent    bool   // there is no such file, and the document is {}
	stored    []byte // as the file has it
	text      []byte // as UTF-8, with its outer braces
	lineEnds  []int  // offsets in text
	root      hujson.Value
	// clientProject is the folder that an MCP client has open, if it has named one.
	clientProject string
	// sealed keeps the environment and other files from being read.
	sealed bool
	// files holds the others that it has read, so that what is used is what was checked for trust.
	files map[string]fileContent
}

type fileContent struct {
	stored []byte
	err    error
}

// findDocument reads a file that the user has not vouched for, and that need not exist.
func findDocument(path string) (*document, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return absentDocument(path)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is a link to a file that does not exist; mend it, or delete it to use the defaults", path)
	case err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return readDocument(path)
}

func absentDocument(path string) (*document, error) {
	d, err := newDocument(path, []byte("{}\n"))
	if err != nil {
		return nil, err
	}
	d.absent = true
	return d, nil
}

func readDocument(path string) (*document, error) {
	stored, err := readFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the configuration: %w", err)
	}
	return newDocument(path, stored)
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	stored, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(stored) > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than %d bytes", path, maxFileBytes)
	}
	return stored, err
}

func (d *document) readOnce(path string) ([]byte, error) {
	file, read := d.files[path]
	if !read {
		file.stored, file.err = readFile(path)
		d.files[path] = file
	}
	return file.stored, file.err
}

// decodeText honours a byte order mark, and ends with \n the lines that end with \r alone.
func decodeText(stored []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), stored)
	return []byte(strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(string(text))), err
}

func newDocument(path string, stored []byte) (*document, error) {
	d := &document{path: path, dir: filepath.Dir(absolute(path)), stored: stored, files: map[string]fileContent{}}
	text, err := decodeText(stored)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	// A save that fails leaves nothing, or NUL bytes. To read that as {} would drop every rule.
	if written := bytes.Trim(text, "\x00"); len(blanksAndComments().Find(written)) == len(written) {
		return nil, fmt.Errorf("%s is empty; restore it, or write {} in it to use the defaults", path)
	}
	for i, line := range bytes.Split(text, []byte("\n")) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("%s: line %d: the text is not UTF-8; %s", path, i+1, howToSave)
		}
	}
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxBrackets {
		return nil, fmt.Errorf("%s has more than %d brackets, too many for a configuration", path, maxBrackets)
	}
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, lineEnd(text)...) // it ends a last comment
	}
	return d, d.parse(withBraces(text))
}

func (d *document) parse(text []byte) (err error) {
	d.text, d.lineEnds = text, nil
	for offset, b := range text {
		if b == '\n' {
			d.lineEnds = append(d.lineEnds, offset)
		}
	}
	d.root, err = hujson.Parse(text)
	if err != nil {
		return fmt.Errorf("%s: %s", d.path, visible(syntaxProblem(err)))
	}
	return nil
}

func (d *document) rootNode() node {
	return node{Value: &d.root, document: d, offset: d.root.StartOffset}
}

// syntaxProblem rewords the parser's error. It drops a quoted literal, which could be a secret.
func syntaxProblem(err error) string {
	const quoting = `; put keys and text in straight double quotes ("), and start comments with //`
	problem := strings.TrimPrefix(err.Error(), "hujson: ")
	place, literal, invalid := strings.Cut(problem, "invalid literal: ")
	switch {
	case invalid && strings.HasPrefix(literal, `"`):
		return place + `invalid string; write a backslash as \\ (or use / in paths), and close the string on the same line`
	case invalid:
		return place + "invalid value" + quoting
	case strings.Contains(problem, "at start of value"):
		return problem + quoting
	case strings.Contains(problem, "after object value"), strings.Contains(problem, "after array value"):
		return problem + "; is a comma missing before it?"
	}
	return problem
}

func lineEnd(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

func (d *document) line(offset int) int {
	before, _ := slices.BinarySearch(d.lineEnds, offset)
	return before + 1
}
