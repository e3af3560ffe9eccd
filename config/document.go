package config

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const (
	maxFileBytes = 1 << 20
	maxBrackets  = 50_000 // the parser recurses with no limit of its own
)

// document is a configuration file's text and syntax tree.
type document struct {
	path, dir string
	encoding  encoding.Encoding // how the file is stored
	text      []byte            // as UTF-8, with its outer braces
	root      hujson.Value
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

func newDocument(path string, stored []byte) (*document, error) {
	d := &document{path: path, dir: filepath.Dir(absolute(path)), encoding: detectEncoding(stored)}
	text, err := d.encoding.NewDecoder().Bytes(stored)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i, line := range bytes.Split(text, []byte("\n")) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("%s: line %d: the text is neither UTF-8 nor UTF-16; save the file as UTF-8", path, i+1)
		}
	}
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxBrackets {
		return nil, fmt.Errorf("%s has more than %d brackets, too many for a configuration", path, maxBrackets)
	}
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return d, d.parse(text)
}

func detectEncoding(stored []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(stored, []byte("\xEF\xBB\xBF")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(stored, []byte("\xFF\xFE")):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	case bytes.HasPrefix(stored, []byte("\xFE\xFF")):
		return unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
	case len(stored) > 1 && stored[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case len(stored) > 1 && stored[0] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}

func (d *document) parse(text []byte) (err error) {
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, lineEnd(text)...) // it ends a last comment
	}
	// A section pasted on its own has no braces around it, and a new file has nothing.
	leading := regexp.MustCompile(`^(?:\s+|//.*|/\*(?s:.*?)\*/)*`).Find(text)
	if rest := text[len(leading):]; len(rest) == 0 || rest[0] == '"' {
		text = []byte(string(leading) + "{" + string(rest) + "}" + lineEnd(text))
	}
	d.text = text
	if d.root, err = hujson.Parse(text); err != nil {
		return fmt.Errorf("%s: %s", d.path, syntaxProblem(err))
	}
	return nil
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

func (d *document) place(offset int) string {
	return fmt.Sprintf("%s: line %d", d.path, 1+bytes.Count(d.text[:offset], []byte("\n")))
}
