package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sandboa/sandboa/internal/toolspec/govalue"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// maxInputBytes is above the default limit on inputs, and stops the reading of an endless file.
const maxInputBytes = 64 << 20

// readInputs reads each NAME=JSON or NAME=@FILE. The file - is standard input, unless that is taken.
func readInputs(flags []string, stdinTaken bool) (map[string]any, error) {
	inputs := map[string]any{}
	for _, flag := range flags {
		name, text, found := strings.Cut(flag, "=")
		err := govalue.CheckName(name)
		switch file, isFile := strings.CutPrefix(text, "@"); {
		case !found:
			err = errors.New("write NAME=JSON or NAME=@FILE")
		case err != nil:
		case inputs[name] != nil:
			err = errors.New("it is given twice")
		case !isFile:
			inputs[name], err = inlineInput(name, text)
		case file == "-" && stdinTaken:
			err = errors.New("standard input can be read only once, by the script or by one input")
		default:
			stdinTaken = stdinTaken || file == "-"
			inputs[name], err = fileInput(file)
		}
		if err != nil {
			return nil, fmt.Errorf("--input %.60s: %w", name, err)
		}
	}
	return inputs, nil
}

// inlineInput never takes what is not JSON as text: then 007 would be a string, and 7 a number.
func inlineInput(name, text string) (json.RawMessage, error) {
	value, err := rawjson.Parse([]byte(text))
	switch {
	case !utf8.ValidString(text):
		return nil, errors.New("the value is not UTF-8")
	case err == nil:
		return json.RawMessage(value), nil
	case strings.ContainsAny(text, "{[\"'\\\n") || len(text) > 60:
		return nil, fmt.Errorf("the value is not JSON: %w. JSON's strings are in double quotes, which the shell must not remove", err)
	}
	return nil, fmt.Errorf(`%q is not JSON; for text, write --input %s='"%s"'`, text, name, text)
}

func fileInput(name string) (json.RawMessage, error) {
	file := os.Stdin
	if name != "-" {
		var err error
		if file, err = os.Open(name); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxInputBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > maxInputBytes:
		return nil, fmt.Errorf("%s is too large to be an input; let the script open it, from the workspace or a --mount", file.Name())
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return nil, fmt.Errorf("%s is not UTF-8 text, nor UTF-16 with a byte order mark", file.Name())
	}
	value, err := rawjson.Parse(text)
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:max(fault.Offset-1, 0)], []byte("\n"))
		err = fmt.Errorf("%s is not JSON: line %d: %w. A script can open any other file from the workspace or a --mount", file.Name(), line, err)
	}
	return json.RawMessage(value), err
}
