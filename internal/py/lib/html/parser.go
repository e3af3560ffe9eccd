package html

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

var (
	nameRawData        = object.StaticStr("rawdata")
	nameLine           = object.StaticStr("lineno")
	nameOffset         = object.StaticStr("offset")
	nameLastTag        = object.StaticStr("lasttag")
	nameRawElement     = object.StaticStr("cdata_elem")
	nameConvert        = object.StaticStr("convert_charrefs")
	nameEscapable      = object.StaticStr("_escapable")
	nameRawElements    = object.StaticStr("CDATA_CONTENT_ELEMENTS")
	nameTextElements   = object.StaticStr("RCDATA_CONTENT_ELEMENTS")
	nameHandleData     = object.StaticStr("handle_data")
	nameHandleStart    = object.StaticStr("handle_starttag")
	nameHandleEnd      = object.StaticStr("handle_endtag")
	nameHandleStartEnd = object.StaticStr("handle_startendtag")
	nameClearMode      = object.StaticStr("clear_cdata_mode")
	nameTagText        = object.StaticStr("_HTMLParser__tag_text")
	nameTextEnd        = object.StaticStr("_HTMLParser__text_end")
	nameConstruct      = object.StaticStr("_HTMLParser__construct")
	nameEnter          = object.StaticStr("_HTMLParser__enter")
)

// The methods whose work is done here unless they have been replaced, in the order of _OWN_METHODS in parser.py.
const (
	updatePosition = iota
	parseStartTag
	findTagEnd
	parseEndTag
)

var ownMethodNames = [...]*object.Str{
	object.StaticStr("updatepos"), object.StaticStr("parse_starttag"),
	object.StaticStr("check_for_whole_start_tag"), object.StaticStr("parse_endtag"),
}

// parser runs the loop of an HTMLParser. It handles text and whole tags, and leaves the rest to parser.py.
// A handler may change anything, so the instance is read again after each. The first failure is kept in err, and ends the loop.
// Positions count bytes here, and characters in Python.
type parser struct {
	t          *thread
	self, last value
	source     *object.Str
	text       string
	// own is empty if the module's patterns have been replaced.
	own []value
	// unescape is None unless the module's has been replaced.
	unescape value
	err      error
}

// advance handles as much of a text as can be, and returns how much that was.
func advance(t *thread, a []value) (value, error) {
	source, ok := object.As[*object.Str](a[1])
	if !ok {
		return value{}, object.WrongArgument("rawdata", "str", a[1])
	}
	p := parser{t: t, self: a[0], source: source, text: source.String(), last: a[2], unescape: a[4]}
	if own, ok := a[3].Object().(*object.Tuple); ok && len(own.Items) == len(ownMethodNames) {
		p.own = own.Items
	}
	at := 0
	for more := true; more && at < len(p.text) && p.err == nil; {
		scope := t.OpenScope()
		at, more = p.step(at)
		t.CloseScope(scope)
	}
	return p.index(at), p.err
}

// step handles a run of text and the construct after it.
func (p *parser) step(at int) (next int, more bool) {
	stop := p.textEnd(at)
	if stop < 0 {
		return at, false
	}
	if stop > at {
		p.data(at, stop)
		at = p.move(at, stop)
	}
	if at < 0 || at == len(p.text) {
		return len(p.text), false
	}
	if stop = p.tag(at); stop == 0 {
		stop = p.offset(p.call(nameConstruct, object.Ref(p.source), p.index(at), p.last))
	}
	if stop <= at {
		return at, false
	}
	return max(p.move(at, stop), 0), true
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// check keeps the error of a call, and returns its result or None.
func (p *parser) check(v value, err error) value {
	if p.fail(err); err != nil {
		return object.None
	}
	return v
}

func (p *parser) get(name *object.Str) value {
	if p.err != nil {
		return object.None
	}
	return p.check(p.t.GetAttr(p.self, name))
}

func (p *parser) set(name *object.Str, v value) {
	if p.err == nil {
		p.err = p.t.SetAttr(p.self, name, v)
	}
}

func (p *parser) call(name *object.Str, args ...value) value {
	if p.err != nil {
		return object.None
	}
	return p.check(p.t.CallMethod(p.self, name, args...))
}

func (p *parser) holds(name *object.Str) bool {
	holds, err := p.t.Truth(p.get(name))
	p.fail(err)
	return holds
}

func (p *parser) index(offset int) value { return object.Int(p.source.IndexAt(offset)) }

// offset converts a position that a method has returned. A negative one is -1.
func (p *parser) offset(index value) int {
	if p.err != nil {
		return -1
	}
	i, err := p.t.ToInt(index)
	if p.fail(err); err != nil || i < 0 {
		return -1
	}
	return p.source.Offset(min(i, p.source.Len()))
}

func (p *parser) isOwn(method int) bool {
	return p.own != nil && p.t.PlainMethod(p.self, ownMethodNames[method]).Is(p.own[method])
}

// hasSource reports whether rawdata, which the methods read, is still the text of this loop.
func (p *parser) hasSource() bool { return p.get(nameRawData).Is(object.Ref(p.source)) }

// textEnd returns where the text that starts at a position ends, or -1 if it must wait for more.
func (p *parser) textEnd(at int) int {
	p.fail(p.t.Tick())
	if !p.holds(nameRawElement) && p.holds(nameConvert) {
		if length := strings.IndexByte(p.text[at:], '<'); length >= 0 {
			return at + length
		}
	}
	return p.offset(p.call(nameTextEnd, object.Ref(p.source), p.index(at), p.last))
}

func (p *parser) data(from, to int) {
	switch {
	case !p.holds(nameConvert) || !p.holds(nameEscapable):
		p.call(nameHandleData, p.t.Substring(p.source, from, to))
	case p.unescape.IsNone():
		p.call(nameHandleData, p.check(resolveText(p.t, p.text[from:to], false)))
	default:
		p.call(nameHandleData, p.check(p.t.Call(p.unescape, p.t.Substring(p.source, from, to))))
	}
}

// move is updatepos.
func (p *parser) move(from, to int) int {
	if !p.isOwn(updatePosition) || !p.hasSource() {
		return p.offset(p.call(ownMethodNames[updatePosition], p.index(from), p.index(to)))
	}
	passed := p.text[from:to]
	p.fail(p.t.SpendBytes(len(passed)))
	if breaks := strings.Count(passed, "\n"); breaks > 0 {
		p.add(nameLine, breaks)
		p.set(nameOffset, object.Int(object.CountRunes(passed[strings.LastIndexByte(passed, '\n')+1:])))
	} else if p.source.IsASCII() {
		p.add(nameOffset, len(passed))
	} else {
		p.add(nameOffset, object.CountRunes(passed))
	}
	return to
}

func (p *parser) add(name *object.Str, n int) {
	p.set(name, p.check(p.t.Binary(op.Add, p.get(name), object.Int(n))))
}

// tag handles a whole start tag or end tag, and returns where it ends. It returns 0 for anything else.
func (p *parser) tag(at int) int {
	r := tagReader{p.text, at + 1}
	isEnd := r.sees('/')
	if isEnd {
		r.at++
	}
	if p.text[at] != '<' || r.at >= len(p.text) || !isLetter(p.text[r.at]) || !p.hasSource() ||
		isEnd && !p.isOwn(parseEndTag) || !isEnd && !(p.isOwn(parseStartTag) && p.isOwn(findTagEnd)) {
		return 0
	}
	spelling := r.name(false)
	inside := r
	whole, isEmpty, err := r.end(p.t)
	if p.fail(err); !whole || p.err != nil {
		return 0
	}
	name := p.check(lowered(p.t, spelling))
	if isEnd {
		p.call(nameHandleEnd, name)
		p.call(nameClearMode)
		return r.at
	}
	p.set(nameTagText, p.t.Substring(p.source, at, r.at))
	p.set(nameLastTag, name)
	attributes := p.check(inside.attributes(p.t))
	if isEmpty {
		p.call(nameHandleStartEnd, name, attributes)
		return r.at
	}
	p.call(nameHandleStart, name, attributes)
	if strings.EqualFold(spelling, "plaintext") || strings.EqualFold(spelling, "noscript") ||
		p.lists(nameRawElements, name) || p.lists(nameTextElements, name) {
		p.call(nameEnter, name)
	}
	return r.at
}

func (p *parser) lists(attribute *object.Str, name value) bool {
	found, err := p.t.Contains(p.get(attribute), name)
	p.fail(err)
	return found
}
