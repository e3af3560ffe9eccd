package syntax

import "strings"

const noConversion = -1

// stringParts collects the pieces of adjacent literals, merging neighbouring text.
type stringParts struct {
	values []Expr
	texts  []string
	pos    Pos    // of texts
	kind   string // of texts
}

func (s *stringParts) addText(pos Pos, text, kind string) {
	if len(s.texts) == 0 {
		s.pos, s.kind = pos, kind
	}
	s.pos = between(s.pos, pos)
	s.texts = append(s.texts, text)
}

func (s *stringParts) addField(field Expr) { s.values = append(s.finish(), field) }

func (s *stringParts) finish() []Expr {
	if text := strings.Join(s.texts, ""); text != "" {
		s.values = append(s.values, &Constant{s.pos, text, s.kind})
	}
	s.texts = s.texts[:0]
	return s.values
}

func (p *parser) atString() bool { return p.kind == tokString || p.kind == tokFStringStart }

// strings parses one or more adjacent string literals.
func (p *parser) strings() Expr {
	start, previous := p.at, p.at
	var parts stringParts
	first, _ := stringPrefix(p.text(&p.tokens[start]))
	var seen stringFlags
	mixesBytes := false
	for p.atString() {
		current := p.at
		flags, _ := stringPrefix(p.text(&p.tokens[current]))
		if (flags^first)&flagTemplate != 0 {
			if last := p.since(previous); p.diagnosing && p.stringLiteral(&parts, flags) {
				p.diagnose(between(last, p.since(current)), "cannot mix t-string literals with string or bytes literals")
			}
			p.rewind(current)
			break
		}
		if p.kind == tokString && current == start && p.peek() != tokString && p.peek() != tokFStringStart {
			text := p.stringValue()
			return p.stringConstant(p.since(start), text, flags, p.stringKind(start))
		}
		if !p.stringLiteral(&parts, flags) {
			return nil
		}
		previous, seen, mixesBytes = current, seen|flags, mixesBytes || (flags^first)&flagBytes != 0
	}
	switch {
	case mixesBytes:
		p.fail(p.furthest().Pos, "cannot mix bytes and nonbytes literals")
		return nil
	case seen&flagTemplate != 0:
		return &TemplateStr{p.since(start), parts.finish()}
	case seen&flagFormat != 0:
		return &JoinedStr{p.since(start), parts.finish()}
	}
	return p.stringConstant(p.since(start), strings.Join(parts.texts, ""), first, p.stringKind(start))
}

// stringKind is Constant.Kind for the literal at a token.
func (p *parser) stringKind(at int) string {
	if p.src[p.tokens[at].start] == 'u' {
		return "u"
	}
	return ""
}

func (p *parser) stringConstant(pos Pos, text string, flags stringFlags, kind string) Expr {
	if flags&flagBytes != 0 {
		return p.constant(pos, Bytes(text))
	}
	return p.constants.new(Constant{pos, text, kind})
}

// stringLiteral adds one literal of any kind to parts.
func (p *parser) stringLiteral(parts *stringParts, flags stringFlags) bool {
	if p.kind == tokString {
		pos, kind := p.here(), p.stringKind(p.at)
		parts.addText(pos, p.stringValue(), kind)
		return true
	}
	outer := p.fstringFlags
	p.fstringFlags = flags
	p.next()
	ok := p.fstringParts(parts, false) && p.accept(tokFStringEnd)
	p.fstringFlags = outer
	return ok
}

// stringValue takes a tokString and decodes it.
func (p *parser) stringValue() string {
	text := p.text(&p.tokens[p.at])
	flags, prefix := stringPrefix(text)
	quote := len(openingQuote(text[prefix:]))
	body := text[prefix+quote : len(text)-quote]
	if flags&flagBytes != 0 && !isASCII(body) {
		p.fail(p.here(), "bytes can only contain ASCII literal characters")
	}
	p.checkEscapes(p.here(), body, flags)
	value, problem := unescape(body, flags)
	if problem != "" {
		p.fail(p.here(), "%s", problem)
	}
	p.next()
	return value
}

// fstringParts parses the text and fields of an f-string, a t-string or a format spec.
func (p *parser) fstringParts(parts *stringParts, inSpec bool) bool {
	for {
		switch p.kind {
		case tokFStringText:
			if pos, text := p.here(), p.fstringText(); text != "" {
				parts.addText(pos, text, "")
			}
		case tokLBrace:
			if !p.field(parts, p.fstringFlags&flagTemplate != 0 && !inSpec) {
				return false
			}
		default:
			return true
		}
	}
}

func (p *parser) fstringText() string {
	t := p.next()
	p.checkEscapes(t.Pos, p.text(t), p.fstringFlags)
	var text strings.Builder
	for rest := p.text(t); rest != ""; {
		var piece string
		piece, rest = cutDoubledBrace(rest, p.fstringFlags)
		value, problem := unescape(piece, p.fstringFlags)
		if problem != "" {
			p.fail(p.endOfFString(), "%s", problem)
		}
		if rest == "" && text.Len() == 0 {
			return value
		}
		text.WriteString(value)
	}
	return text.String()
}

// endOfFString returns the position of the closing quote of the f-string that holds the cursor.
func (p *parser) endOfFString() Pos {
	open := 1
	for _, t := range p.tokens[p.at:] {
		switch t.kind {
		case tokFStringStart:
			open++
		case tokFStringEnd:
			if open--; open == 0 {
				return t.Pos
			}
		}
	}
	return p.here()
}

// cutDoubledBrace splits f-string text in the first "{{" or "}}", dropping the second brace.
func cutDoubledBrace(text string, flags stringFlags) (before, after string) {
	for i := 0; i < len(text)-1; i++ {
		switch {
		case text[i] == '{' || text[i] == '}':
			return text[:i+1], text[i+2:]
		case text[i] != '\\' || flags&flagRaw != 0:
		case text[i+1] == '\\':
			i++
		case strings.HasPrefix(text[i:], `\N{`):
			end := strings.IndexByte(text[i:], '}')
			if end < 0 {
				return text, ""
			}
			i += end
		}
	}
	return text, ""
}

// diagnoseField reports a mistake in a replacement field.
func (p *parser) diagnoseField(pos Pos, msg string) {
	p.diagnose(pos, "%s: %s", p.fstringFlags.noun(), msg)
}

// field adds a replacement field to parts.
func (p *parser) field(parts *stringParts, isInterpolation bool) bool {
	open := p.at
	value := p.fieldValue()
	if value == nil {
		return false
	}
	valueEnd := p.at
	isDebug := p.accept(tokAssign)
	if p.kind != tokBang && p.kind != tokColon && p.kind != tokRBrace {
		if isDebug {
			p.diagnoseField(p.here(), "expecting '!', or ':', or '}'")
		}
		p.diagnoseField(p.here(), "expecting '=', or '!', or ':', or '}'")
		return false
	}
	if isDebug {
		brace, after := p.tokens[open], p.here()
		parts.addText(Pos{brace.EndLine, brace.EndCol, after.Line, after.Col}, p.sourceBetween(open, p.at), "")
	}
	conversion, ok := p.conversion()
	if !ok {
		return false
	}
	spec, ok := p.formatSpec()
	if !ok {
		return false
	}
	if isDebug && conversion == noConversion && spec == nil {
		conversion = 'r'
	}
	if isInterpolation {
		source := p.sourceBetween(open, valueEnd)
		parts.addField(&Interpolation{p.since(open), value, source, conversion, spec})
	} else {
		parts.addField(&FormattedValue{p.since(open), value, conversion, spec})
	}
	return true
}

func (p *parser) fieldValue() Expr {
	p.next()
	first := &p.tokens[p.at]
	switch p.kind {
	case tokAssign, tokBang, tokColon, tokRBrace:
		p.diagnoseField(first.Pos, "valid expression required before '"+p.text(first)+"'")
		return nil
	}
	value := p.assignedValue()
	if value == nil {
		p.diagnoseField(first.Pos, "expecting a valid expression after '{'")
	}
	return value
}

func (p *parser) conversion() (conversion int, ok bool) {
	if p.kind != tokBang {
		return noConversion, true
	}
	bang := p.next()
	if p.kind != tokName {
		if p.kind == tokColon || p.kind == tokRBrace {
			p.diagnoseField(p.here(), "missing conversion character")
		}
		p.diagnoseField(p.here(), "invalid conversion character")
		return 0, false
	}
	noun, letter := p.fstringFlags.noun(), &p.tokens[p.at]
	if letter.start != bang.end {
		p.fail(between(bang.Pos, letter.Pos), "%s: conversion type must come right after the exclamation mark", noun)
		return 0, false
	}
	name := p.text(letter)
	if name != "s" && name != "r" && name != "a" {
		p.fail(letter.Pos, "%s: invalid conversion character '%s': expected 's', 'r', or 'a'", noun, name)
		return 0, false
	}
	if p.next(); p.kind != tokColon && p.kind != tokRBrace {
		p.diagnoseField(p.here(), "expecting ':' or '}'")
		return 0, false
	}
	return int(name[0]), true
}

// formatSpec parses any format spec, and the closing brace of the field.
func (p *parser) formatSpec() (spec Expr, ok bool) {
	start := p.at
	if p.accept(tokColon) {
		var parts stringParts
		if !p.fstringParts(&parts, true) {
			return nil, false
		}
		spec = &JoinedStr{p.since(start), parts.finish()}
		if p.kind != tokRBrace {
			p.diagnoseField(p.here(), "expecting '}', or format specs")
		}
	}
	return spec, p.accept(tokRBrace)
}

// sourceBetween returns the text between two tokens, without comments.
func (p *parser) sourceBetween(first, last int) string {
	text := p.src[p.tokens[first].end:p.tokens[last].start]
	if err := p.budget.Reserve(len(text)); err != nil {
		p.halt(err)
		return ""
	}
	if strings.IndexByte(text, '#') < 0 {
		return text
	}
	var out strings.Builder
	for i := first + 1; i <= last; i++ {
		for line := range strings.Lines(p.src[p.tokens[i-1].end:p.tokens[i].start]) {
			code, _, hasComment := strings.Cut(line, "#")
			if out.WriteString(code); hasComment {
				out.WriteByte('\n')
			}
		}
		if i < last {
			out.WriteString(p.text(&p.tokens[i]))
		}
	}
	return out.String()
}
