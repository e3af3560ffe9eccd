package config

import (
	"fmt"
	"strings"

	"github.com/sandboa/sandboa/internal/lazy"
)

var (
	assignment = lazy.Regexp(`^[ \t]*(?:export[ \t]+)?([^#=\s][^=\n]*?)[ \t]*=[ \t]*`)
	// A quoted value ends at a quote that only a comment follows. It may span lines, as a PEM key
	// does, but then has no bare quote in it, so that one left open does not swallow the next variable.
	quotedValue = lazy.Regexp(`^(?:"(.*?|(?:[^"]|\\")*?)"|'(.*?|[^']*)')[ \t]*(?:#.*)?(?:\n|$)`)
)

// readEnvFile reads lines of NAME=value, which may be quoted, exported or followed by a comment. No error quotes the file.
func (d *document) readEnvFile(path string) (map[string]string, error) {
	stored, err := d.readOnce(path)
	if err != nil {
		return nil, err
	}
	decoded, err := decodeText(stored)
	if err != nil {
		return nil, err
	}
	text := strings.ReplaceAll(string(decoded), "\r\n", "\n")
	if strings.Contains(text, "\x00") {
		return nil, fmt.Errorf("the file has NUL bytes; %s", howToSave)
	}
	variables := map[string]string{}
	for rest := text; rest != ""; {
		start := assignment().FindStringSubmatch(rest)
		if start == nil {
			_, rest, _ = strings.Cut(rest, "\n")
			continue
		}
		name := start[1]
		rest = rest[len(start[0]):]
		switch quoted := quotedValue().FindStringSubmatch(rest); {
		case quoted != nil:
			variables[name] = strings.ReplaceAll(quoted[1], `\"`, `"`) + quoted[2]
			rest = rest[len(quoted[0]):]
		case strings.HasPrefix(rest, `"`), strings.HasPrefix(rest, "'"):
			return nil, fmt.Errorf("line %d: a quoted value must end with its quote", 1+strings.Count(text[:len(text)-len(rest)], "\n"))
		default:
			var value string
			value, rest, _ = strings.Cut(rest, "\n")
			value, _, _ = strings.Cut(value, " #")
			variables[name] = strings.TrimSpace(value)
		}
	}
	return variables, nil
}
