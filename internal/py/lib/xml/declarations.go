package xml

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

func (p *parser) instruction(s string) (string, error) {
	target, after, err := cutName(s[2:])
	if err != nil {
		return "", err
	}
	content := skipSpace(after)
	if len(content) == len(after) && !strings.HasPrefix(after, "?>") {
		return "", unexpected(strings.TrimPrefix(after, "?"))
	}
	text, rest, err := cutUntil(content, "?>")
	switch {
	case err != nil:
		return "", err
	case !strings.EqualFold(target, "xml"):
		return rest, p.emit(onInstruction, p.str(target), p.str(text))
	case target != "xml":
		return "", unexpected(after)
	case p.ended:
		return "", fail(junk, s)
	case p.begun:
		return "", fail(misplacedDeclaration, s)
	}
	if left, ok := checkXMLDeclaration(after[:len(after)-len(rest)-len("?>")]); !ok {
		return "", fail(badDeclaration, s[len(s)-len(rest)-len("?>")-len(left):])
	}
	return rest, p.emit(onXMLDeclaration, p.str(text))
}

// checkXMLDeclaration reads the settings of <?xml ...?>, and returns the text from the first mistake.
func checkXMLDeclaration(s string) (left string, ok bool) {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-"
	for _, name := range [...]string{"version", "encoding", "standalone"} {
		start := skipSpace(s)
		after, found := strings.CutPrefix(start, name)
		if !found && name != "version" {
			continue
		} else if !found || len(start) == len(s) {
			return start, false
		}
		after, found = strings.CutPrefix(skipSpace(after), "=")
		if after = skipSpace(after); !found || after == "" || !isLiteral(after) {
			return after, false
		}
		if s, found = strings.CutPrefix(strings.TrimLeft(after[1:], allowed), after[:1]); !found {
			return s, false
		}
		if name == "version" && strings.TrimRight(after[1:len(after)-len(s)-1], "0123456789") != "1." {
			return after[1:], false
		}
	}
	return skipSpace(s), skipSpace(s) == ""
}

// cutComment reads from just after "<!--".
func cutComment(s string) (text, rest string, err error) {
	if text, rest, err = cutUntil(s, "--"); err != nil {
		return "", "", err
	} else if !strings.HasPrefix(rest, ">") {
		return "", "", unexpected(rest)
	}
	return text, rest[1:], nil
}

// declaration reads what starts with "<!".
func (p *parser) declaration(s string) (string, error) {
	const comment, cdata, doctype = "<!--", "<![CDATA[", "<!DOCTYPE"
	inside := len(p.open) > 0
	switch {
	case strings.HasPrefix(s, comment):
		text, rest, err := cutComment(s[len(comment):])
		if err != nil {
			return "", err
		}
		return rest, p.emit(onComment, p.str(text))
	case strings.HasPrefix(s, cdata) && inside:
		text, rest, err := cutUntil(s[len(cdata):], "]]>")
		if err == nil {
			err = p.emit(onCDATA, object.True)
		}
		if err == nil && text != "" {
			err = p.data(text)
		}
		if err != nil {
			return "", err
		}
		return rest, p.emit(onCDATA, object.False)
	case strings.HasPrefix(comment, s), strings.HasPrefix(cdata, s), strings.HasPrefix(doctype, s):
		return "", errUnfinished
	case inside:
		return "", unexpected(s[max(sharedLength(s, comment), sharedLength(s, cdata)):])
	case p.ended:
		return "", fail(junk, s)
	case strings.HasPrefix(s, doctype):
		return p.doctype(s[len(doctype):])
	}
	return "", fail(syntaxError, s)
}

func sharedLength(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// cutWord reads a quoted literal, a group in parentheses or a word of a declaration. It is "" at a ">" or "[".
func cutWord(s string) (word, rest string, err error) {
	s = skipSpace(s)
	end := strings.IndexAny(s, " \n\t>[")
	if s != "" && strings.Contains(`"'(`, s[:1]) {
		if end = strings.Index(s[1:], strings.Replace(s[:1], "(", ")", 1)); end >= 0 {
			end += 2
		}
	}
	if end < 0 {
		return "", "", errUnfinished
	}
	return s[:end], s[end:], nil
}

// cutWords reads the words of a declaration, up to a ">" or "[".
func (p *parser) cutWords(s string) (words []string, rest string, err error) {
	for {
		word, rest, err := cutWord(s)
		if err == nil && word != "" {
			err = p.t.Reserve(48)
		}
		if err != nil || word == "" {
			return words, rest, err
		}
		words, s = append(words, word), rest
	}
}

func isLiteral(word string) bool { return word[0] == '"' || word[0] == '\'' }

// doctype reads a document type. An unfinished one is read again, which is harmless since first declarations win.
func (p *parser) doctype(s string) (string, error) {
	words, rest, err := p.cutWords(s)
	if err != nil {
		return "", err
	}
	if len(words) == 0 {
		return "", fail(syntaxError, rest)
	}
	name := p.str(words[0])
	public, system := p.identifiers(words[1:])
	if !p.inDoctype {
		p.inDoctype = true
		if err := p.emit(onDoctypeStart, name, system, public, object.Bool(rest[0] == '[')); err != nil {
			return "", err
		}
	}
	if rest[0] == '[' {
		if rest, err = p.subset(rest[1:]); err != nil {
			return "", err
		}
	}
	if !strings.HasPrefix(rest, ">") {
		return "", unexpected(rest)
	}
	p.lenient = p.lenient || system.Given()
	return rest[1:], p.emit(onDoctype, name, public, system)
}

// identifiers returns the last two literals among some words, with None for those that are missing.
func (p *parser) identifiers(words []string) (public, system value) {
	public, system = object.None, object.None
	for _, word := range words {
		if isLiteral(word) {
			public, system = system, p.str(word[1:len(word)-1])
		}
	}
	return public, system
}

// subset reads the declarations between the brackets of a document type.
func (p *parser) subset(s string) (rest string, err error) {
	for err == nil {
		switch s = skipSpace(s); {
		case len(s) < len("<!--") && !strings.HasPrefix(s, "]"):
			err = errUnfinished
		case s[0] == ']':
			return skipSpace(s[1:]), nil
		case s[0] == '%':
			p.lenient = true
			_, s, err = cutUntil(s, ";")
		case strings.HasPrefix(s, "<?"):
			_, s, err = cutUntil(s, "?>")
		case strings.HasPrefix(s, "<!--"):
			_, s, err = cutComment(s[len("<!--"):])
		default:
			s, err = p.markupDeclaration(s)
		}
	}
	return "", err
}

func (p *parser) markupDeclaration(s string) (string, error) {
	defer p.t.CloseScope(p.t.OpenScope())
	words, rest, err := p.cutWords(s)
	if err != nil {
		return "", err
	}
	if len(words) < 2 || rest[0] != '>' {
		return "", fail(syntaxError, s)
	}
	switch words[0] {
	case "<!ENTITY":
		err = p.declareEntity(words[1:])
	case "<!ATTLIST":
		err = p.declareDefaults(words[1], words[2:])
	case "<!ELEMENT", "<!NOTATION": // documents are not validated
	default:
		err = fail(syntaxError, "")
	}
	return rest[1:], placedAt(err, s)
}

func (p *parser) declareEntity(words []string) error {
	name := words[0]
	if name == "%" && len(words) > 1 { // a parameter entity is reported, but never used
		name, words = name+words[1], words[1:]
	}
	switch {
	case len(words) < 2:
		return fail(syntaxError, "")
	case p.entities.GetName(name).Present():
		return nil
	case !isLiteral(words[1]):
		public, system := p.identifiers(words[1:])
		notation := object.None
		if words[len(words)-2] == "NDATA" {
			notation = p.str(words[len(words)-1])
		}
		if err := p.entities.Set(p.t, p.str(name), object.None); err != nil {
			return err
		}
		return p.emit(onEntity, p.str(name), object.None, system, public, notation)
	}
	// Numbered references are resolved now, and named ones when the entity is used.
	out := p.t.NewBuilder()
	for literal := words[1][1 : len(words[1])-1]; literal != ""; {
		plain, _, found := strings.Cut(literal, "&#")
		if out.WriteString(plain); !found {
			break
		}
		character, _, rest, err := cutReference(literal[len(plain):])
		if err != nil {
			return err
		}
		out.WriteString(character)
		literal = rest
	}
	text, err := out.Str()
	if err == nil {
		err = p.entities.Set(p.t, p.str(name), text)
	}
	if err != nil {
		return err
	}
	return p.emit(onEntity, p.str(name), text, object.None, object.None, object.None)
}

// declareDefaults takes the words of an attribute list: for each attribute a name, a type, and a default or #keyword.
func (p *parser) declareDefaults(tag string, words []string) error {
	slot, err := p.defaults.Slot(p.t, p.str(tag), object.Ref(p.t.NewDict()))
	if err != nil {
		return err
	}
	defaults, name := object.Self[*object.Dict](*slot), ""
	for _, word := range words {
		switch {
		case name == "":
			name = word
		case word == "#IMPLIED" || word == "#REQUIRED":
			name = ""
		case isLiteral(word):
			v, _, err := p.cutValue(word)
			if err == nil {
				_, err = defaults.Slot(p.t, p.str(name), v)
			}
			if name = ""; err != nil {
				return err
			}
		}
	}
	return nil
}
