package syntax

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Warning is a SyntaxWarning: the source is valid, but probably not what was meant.
type Warning struct {
	Pos
	Msg string
}

// Warnings holds the first warnings about a source, each once.
type Warnings []Warning

const maxWarnings = 50

// Add appends a warning, unless it is there already or there are many.
func (list *Warnings) Add(pos Pos, msg string) {
	if w := (Warning{pos, msg}); len(*list) < maxWarnings && !slices.Contains(*list, w) {
		*list = append(*list, w)
	}
}

// checkEscapes warns of the first backslash in the body of a literal that starts no escape.
func (p *parser) checkEscapes(pos Pos, body string, flags stringFlags) {
	for rest := body; flags&flagRaw == 0; {
		i := strings.IndexByte(rest, '\\')
		if i < 0 || i+1 == len(rest) {
			return
		}
		r, length, reason := decodeEscape(rest[i:], flags&flagBytes != 0)
		kind := ""
		switch next := rest[i+1]; {
		case reason != "":
			return
		case digitValue(next) < 8 && r > 0xFF:
			kind = "octal "
		case length == 1 && next < utf8.RuneSelf:
			length++
		default:
			rest = rest[i+length:]
			continue
		}
		if lines := strings.Count(body[:len(body)-len(rest)+i], "\n"); lines > 0 {
			pos.Line, pos.Col = pos.Line+int32(lines), 0
		}
		p.warnings.Add(pos, fmt.Sprintf(`"%s" is an invalid %sescape sequence. Such sequences will not work in the future. `+
			`Did you mean "\%[1]s"? A raw string is also an option.`, rest[i:i+length], kind))
		return
	}
}
