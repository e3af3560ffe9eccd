package syntax

import (
	"fmt"
	"strings"
)

// ErrorKind is the name of the Python exception class for an Error.
type ErrorKind string

// The kinds of Error.
const (
	SyntaxError      ErrorKind = "SyntaxError"
	IndentationError ErrorKind = "IndentationError"
	TabError         ErrorKind = "TabError"
)

// Error is a mistake in the source.
type Error struct {
	Kind ErrorKind
	Msg  string
	// Col and EndCol count characters from 1, as SyntaxError's offset and
	// end_offset do. As there, an EndCol of 0 or -1 means that the error has no extent.
	Line, Col, EndLine, EndCol int
	// Text is the source line, which may end in a newline.
	Text string
	// Incomplete reports that more input could make the source valid.
	Incomplete bool
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s (line %d)", e.Kind, e.Msg, e.Line) }

// NewError returns a SyntaxError that covers pos in source.
func NewError(source string, pos Pos, msg string) *Error {
	return errorIn(normalizeSource(source), pos, msg)
}

func errorIn(src string, pos Pos, msg string) *Error {
	text := sourceLine(src, int(pos.Line))
	endText := text
	if pos.EndLine != pos.Line {
		endText = sourceLine(src, int(pos.EndLine))
	}
	return &Error{
		Kind: SyntaxError, Msg: msg, Text: text,
		Line: int(pos.Line), Col: charColumn(text, int(pos.Col)),
		EndLine: int(pos.EndLine), EndCol: charColumn(endText, int(pos.EndCol)),
	}
}

// normalizeSource drops a byte order mark and makes every line end in "\n" alone.
func normalizeSource(src string) string {
	src = strings.TrimPrefix(src, "\ufeff")
	if strings.IndexByte(src, '\r') >= 0 {
		src = strings.ReplaceAll(strings.ReplaceAll(src, "\r\n", "\n"), "\r", "\n")
	}
	return src
}

func sourceLine(src string, number int) string {
	for line := range strings.Lines(src) {
		if number--; number == 0 {
			return line
		}
	}
	return ""
}

// charColumn turns a byte offset from 0 into a character offset from 1.
func charColumn(line string, offset int) int {
	col := offset + 1
	for i := range min(offset, len(line)) {
		if line[i]&0xC0 == 0x80 {
			col--
		}
	}
	return col
}
