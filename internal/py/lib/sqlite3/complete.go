package sqlite3

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// completeStatement reports whether SQL ends with a semicolon that is outside strings, comments and the body of a trigger.
func completeStatement(t *thread, a []value) (value, error) {
	sql, err := cStringOf(t, "complete_statement() argument 'statement'", a[0])
	if err != nil {
		return value{}, err
	}
	const (
		empty = iota
		ended
		ordinary
		afterExplain
		afterCreate
		inTrigger
		afterTriggerSemicolon
		afterTriggerEnd
	)
	state := empty
	for sql != "" {
		var token string
		var closed bool
		if token, sql, closed = cutToken(sql); !closed {
			return object.False, nil
		}
		if err := t.Tick(); err != nil {
			return value{}, err
		}
		is := func(word string) bool { return len(token) == len(word) && strings.EqualFold(token, word) }
		switch {
		case token == "":
		case token == ";" && (state == inTrigger || state == afterTriggerSemicolon):
			state = afterTriggerSemicolon
		case token == ";":
			state = ended
		case state == afterTriggerSemicolon && is("end"):
			state = afterTriggerEnd
		case state >= inTrigger, state == afterCreate && is("trigger"):
			state = inTrigger
		case state <= ended && is("explain"):
			state = afterExplain
		case (state <= ended || state == afterExplain) && is("create"), state == afterCreate && (is("temp") || is("temporary")):
			state = afterCreate
		case state != afterExplain:
			state = ordinary
		}
	}
	return object.Bool(state == ended), nil
}

// cutToken returns an empty token for white space or a comment.
func cutToken(sql string) (token, rest string, closed bool) {
	switch c := sql[0]; {
	case strings.IndexByte(" \t\n\r\f", c) >= 0:
		return "", sql[1:], true
	case strings.HasPrefix(sql, "--"):
		_, rest, _ = strings.Cut(sql, "\n")
		return "", rest, true
	case strings.HasPrefix(sql, "/*"):
		_, rest, closed = strings.Cut(sql[2:], "*/")
		return "", rest, closed
	case c == '[':
		_, rest, closed = strings.Cut(sql, "]")
		return "[", rest, closed
	case c == '\'' || c == '"' || c == '`':
		_, rest, closed = strings.Cut(sql[1:], sql[:1])
		return sql[:1], rest, closed
	}
	end := 0
	for end < len(sql) && isNameByte(sql[end]) {
		end++
	}
	end = max(end, 1)
	return sql[:end], sql[end:], true
}

func isNameByte(c byte) bool {
	return c >= 0x80 || c == '_' || c == '$' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
