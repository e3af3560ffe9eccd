package syntax

import "strings"

const (
	maxNestedFStrings = 150
	maxNestedFields   = 3
)

// stringFlags has one bit for each of prefixLetters.
type stringFlags uint8

const prefixLetters = "ubrft"

const (
	flagUnicode stringFlags = 1 << iota
	flagBytes
	flagRaw
	flagFormat
	flagTemplate
)

func (f stringFlags) noun() string {
	if f&flagTemplate != 0 {
		return "t-string"
	}
	return "f-string"
}

// stringPrefix reads the distinct prefix letters that text starts with.
func stringPrefix(text string) (flags stringFlags, length int) {
	for ; length < len(text); length++ {
		bit := strings.IndexByte(prefixLetters, text[length]|0x20)
		if bit < 0 || flags&(1<<bit) != 0 {
			break
		}
		flags |= 1 << bit
	}
	return flags, length
}

// openingQuote returns the one or three quote marks that text starts with.
func openingQuote(text string) string {
	if len(text) >= 3 && text[1] == text[0] && text[2] == text[0] {
		return text[:3]
	}
	return text[:1]
}

// openFString is an f-string or t-string whose end has not been reached.
type openFString struct {
	start      Pos
	flags      stringFlags
	quote      string
	nesting    int // how many f-strings are open, with this one
	fields     int // how many replacement fields are open
	fieldLevel int // how many brackets are open directly inside the innermost field
}

// atFieldLevel reports whether the innermost bracket is that of a replacement field.
func (l *lexer) atFieldLevel() bool {
	return l.fstring != nil && len(l.brackets) == l.fstring.fieldLevel
}

func (l *lexer) checkPrefix(start int, flags stringFlags) {
	if flags&(flags-1) == 0 {
		return
	}
	for _, pair := range [...]string{"ub", "ur", "uf", "ut", "bf", "bt", "ft"} {
		if both, _ := stringPrefix(pair); flags&both == both {
			l.fail(l.span(start), "'%c' and '%c' prefixes are incompatible", pair[0], pair[1])
		}
	}
}

// scanString scans from the opening quote of a literal whose prefix is at start.
func (l *lexer) scanString(start int, flags stringFlags) tokenKind {
	l.checkPrefix(start, flags)
	quote := openingQuote(l.src[l.at:])
	l.at += len(quote)
	first := l.span(start)
	if flags&(flagFormat|flagTemplate) != 0 {
		return l.scanFString(start, &openFString{start: first, flags: flags, quote: quote, nesting: 1})
	}
	escapedQuote, continued := false, false
	for l.at < len(l.src) {
		switch c := l.src[l.at]; {
		case c == quote[0] && strings.HasPrefix(l.src[l.at:], quote):
			l.at += len(quote)
			return l.emitAt(tokString, start, l.spanFrom(first))
		case c == '\\' && l.at+1 < len(l.src):
			l.at++
			escapedQuote = escapedQuote || l.src[l.at] == quote[0]
			continued = l.src[l.at] == '\n' && l.at+1 == len(l.src)
		case c == '\n' && len(quote) == 1:
			return l.failUnterminatedString(first, quote, escapedQuote)
		}
		l.passByte()
	}
	l.failUnterminatedString(first, quote, escapedQuote)
	if continued {
		l.markIncomplete()
	}
	return tokFailure
}

func (l *lexer) passByte() {
	if l.src[l.at] == '\n' {
		l.passNewline()
	} else {
		l.at++
	}
}

func (l *lexer) failUnterminatedString(first Pos, quote string, escapedQuote bool) tokenKind {
	switch {
	case l.fstring != nil && l.fstring.quote == quote:
		return l.fail(startOf(first), "%s: expecting '}'", l.fstring.flags.noun())
	case escapedQuote && len(quote) == 1:
		return l.failUnterminated(first, quote, "string", "; perhaps you escaped the end quote?")
	}
	return l.failUnterminated(first, quote, "string", "")
}

func (l *lexer) failUnterminated(first Pos, quote, noun, hint string) tokenKind {
	line := l.line
	if l.lineStart == len(l.src) {
		line--
	}
	if len(quote) == 3 && l.err == nil {
		noun = "triple-quoted " + noun
		defer l.markIncomplete()
	}
	return l.fail(startOf(first), "unterminated %s literal (detected at line %d)%s", noun, line, hint)
}

func (l *lexer) scanFString(start int, f *openFString) tokenKind {
	outer := l.fstring
	if outer != nil {
		f.nesting += outer.nesting
	}
	if f.nesting >= maxNestedFStrings {
		return l.failAt(l.at-1, "too many nested f-strings or t-strings")
	}
	l.emit(tokFStringStart, start)
	l.fstring = f
	l.scanFStringParts(f)
	l.fstring = outer
	if l.err != nil {
		return tokFailure
	}
	l.at += len(f.quote)
	return l.emit(tokFStringEnd, l.at-len(f.quote))
}

// scanFStringParts scans text and fields up to the closing quote or, in a
// format spec, the closing brace.
func (l *lexer) scanFStringParts(f *openFString) {
	for startsSpec := f.fields > 0; l.err == nil; startsSpec = false {
		start, first := l.at, l.span(l.at)
		l.skipFStringText(f, startsSpec)
		// An empty format spec has a token too, which shows that "lambda:" was cut short.
		if l.at > start || f.fields > 0 && l.peek(l.at) == '}' {
			l.emitAt(tokFStringText, start, l.spanFrom(first))
		}
		if l.peek(l.at) != '{' {
			return
		}
		l.scanField(f)
	}
}

// skipFStringText moves to the next brace or closing quote. In a format spec,
// "{{" stands for a brace only once a nested field has been seen.
func (l *lexer) skipFStringText(f *openFString, startsSpec bool) {
	inSpec := f.fields > 0
	for l.at < len(l.src) && (l.src[l.at] != '\n' || len(f.quote) == 3) {
		switch c := l.src[l.at]; {
		case c == f.quote[0] && strings.HasPrefix(l.src[l.at:], f.quote):
			return
		case c == '{' || c == '}':
			if startsSpec || inSpec && c == '}' || l.peek(l.at+1) != c {
				if c == '}' && !inSpec {
					l.failAt(l.at, "%s: single '}' is not allowed", f.flags.noun())
				}
				return
			}
			l.at++
		case c == '\\':
			l.skipEscapeStart(f)
		}
		l.passByte()
	}
	if startsSpec && l.peek(l.at) == '\n' {
		l.failAt(l.at, "%[1]s: newlines are not allowed in format specifiers for single quoted %[1]ss", f.flags.noun())
	}
	l.failUnterminated(f.start, f.quote, f.flags.noun(), "")
}

// skipEscapeStart moves from a backslash to the last byte that it takes the meaning from.
func (l *lexer) skipEscapeStart(f *openFString) {
	if f.flags&flagRaw == 0 && strings.HasPrefix(l.src[l.at:], `\N{`) {
		l.at += len(`\N`)
		if n := strings.IndexAny(l.src[l.at+1:], "{}\n\\"+f.quote[:1]); n >= 0 && l.src[l.at+1+n] == '}' {
			l.at += n + 1
		}
	} else if next := l.peek(l.at + 1); next != '{' && next != '}' && next != 0 {
		l.at++
	}
}

func (l *lexer) scanField(f *openFString) {
	if f.fields >= maxNestedFields {
		l.failAt(l.at-1, "%s: expressions nested too deeply", f.flags.noun())
		return
	}
	l.scanOperator()
	outerLevel := f.fieldLevel
	f.fields++
	f.fieldLevel = len(l.brackets)
	for l.err == nil && len(l.brackets) >= f.fieldLevel {
		if l.scanToken() == tokColon && l.atFieldLevel() {
			l.scanFStringParts(f)
			if l.peek(l.at) != '}' {
				break // the closing quote came first; the parser says what is missing
			}
		}
	}
	f.fields--
	f.fieldLevel = outerLevel
}
