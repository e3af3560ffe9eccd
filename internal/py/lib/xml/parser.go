package xml

import (
	"errors"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	parserType = object.NewType("_xml.Parser", nil, 0)
	parseError = object.NewExceptionType(treeModule+".ParseError", object.SyntaxError)
)

// The events that a handler can be given for, in the order of Parser's arguments.
const (
	onStart = iota
	onEnd
	onData
	onComment
	onInstruction
	onStartNamespace
	onEndNamespace
	onDoctype
	// The rest serve xml.parsers.expat.
	onDoctypeStart
	onEntity
	onExternalReference
	onXMLDeclaration
	onCDATA
	eventCount
)

// parser reads a document in pieces. It calls handlers, or without any, builds the tree itself.
type parser struct {
	object.Header
	t        *thread
	handlers [eventCount]value
	builds   bool
	busy     bool
	// asWritten turns namespaces off.
	asWritten bool
	failure   *fault

	// pending is text that has been fed and not used up; it starts at line and column.
	pending      string
	line, column int
	// left is how much of pending remains at the construct being read.
	left         int
	inDoctype    bool
	afterReturn  bool
	begun, ended bool
	// fed and expanded count the bytes of input, and those that entities and defaults added.
	fed, expanded int

	open []openTag
	// floor is how many tags were open when the entity being read began; expanding names those being read.
	floor     int
	expanding []string
	// prefixes maps the prefixes in scope to URIs, and shadowed lists prefix and former URI for each declaration.
	prefixes, names object.Dict
	shadowed        object.List
	// entities maps names to text, or to None if external. defaults maps a tag to a dict of attributes.
	entities, defaults object.Dict
	// lenient is set by an external DTD, which is never read: extra is the script's stand-in for its entities.
	lenient bool
	extra   value

	root, latest *element
	inTail       bool
	text         []byte
	// report is given a pair for each element that the parser starts or ends itself, if reported has the name of that event.
	report   value
	reported [onEnd + 1]value
}

type openTag struct {
	written  *object.Str
	name     value
	element  *element
	declared int
}

const openTagSize = 48

func (*parser) Type() *object.Type { return parserType }

func (p *parser) Walk(w *object.Walker) {
	w.Add(1024 + len(p.pending) + cap(p.text) + openTagSize*cap(p.open))
	w.Value(p.handlers[:]...)
	w.Value(p.extra, p.report, p.reported[onStart], p.reported[onEnd])
	object.Visit(w, &p.prefixes, &p.names, &p.entities, &p.defaults)
	object.Visit(w, p.root, p.latest)
	w.Object(&p.shadowed)
	for _, tag := range p.open {
		w.Value(tag.name, object.Ref(tag.written))
		object.Visit(w, tag.element)
	}
}

func defineParser(d *object.TypeDef) {
	d.New("(cls, entities, /, *handlers)", func(t *thread, a []value) (value, error) {
		t.Note(1024)
		p := &parser{t: t, extra: a[1], line: 1, builds: len(a) == 2}
		copy(p.handlers[:], a[2:])
		return object.Ref(p), p.prefixes.SetName(t, "xml", t.NewStr("http://www.w3.org/XML/1998/namespace"))
	})
	d.Method("keep_names(self, /)", func(_ *thread, a []value) (value, error) {
		object.Self[*parser](a[0]).asWritten = true
		return object.None, nil
	})
	d.Method("report_to(self, report, start, end, start_ns, end_ns, /)", func(_ *thread, a []value) (value, error) {
		p := object.Self[*parser](a[0])
		p.report, p.reported, p.handlers[onStartNamespace], p.handlers[onEndNamespace] = a[1], [...]value{a[2], a[3]}, a[4], a[5]
		return object.None, nil
	})
	// position returns the line, the column and the byte at which the construct being read starts.
	d.Method("position(self, /)", func(t *thread, a []value) (value, error) {
		p := object.Self[*parser](a[0])
		p.advance(min(p.left, len(p.pending)))
		return t.NewTuple(object.Int(p.line), object.Int(p.column), object.Int(p.fed-len(p.pending))), nil
	})
	// feed returns the root of the tree that the parser builds, or None.
	d.Method("feed(self, text, last, /)", func(_ *thread, a []value) (value, error) {
		p := object.Self[*parser](a[0])
		text, err := object.StrArgument("feed() argument", a[1], "")
		if err != nil {
			return value{}, err
		}
		if p.busy {
			return value{}, object.RuntimeErrorf("a parser cannot be fed by its own target")
		}
		if p.failure == nil {
			p.busy = true
			err = p.feed(text, a[2].Is(object.True))
			p.busy = false
		}
		if p.failure != nil {
			err = p.raise()
		}
		return object.RefOrNone(p.root), err
	})
}

// errUnfinished means that the text ends inside a construct.
var errUnfinished = errors.New("unfinished")

func (p *parser) feed(text string, last bool) error {
	t := p.t
	if err := t.Charge(3 * (len(p.pending) + len(text))); err != nil {
		return err
	}
	if err := t.Spend((len(p.pending) + len(text)) / 8); err != nil {
		return err
	}
	p.pending += p.normalise(text)
	rest, err := p.read(p.pending, last)
	switch {
	case errors.Is(err, errUnfinished) && !last:
		err = nil
	case errors.Is(err, errUnfinished) && strings.HasPrefix(rest, "<![CDATA["):
		err = fail(unclosedCDATA, "")
	case errors.Is(err, errUnfinished):
		err = fail(unclosedToken, rest)
	case err == nil && last && !p.ended:
		err = fail(noElement, "")
	}
	if mistake, ok := errors.AsType[*fault](err); ok {
		p.failure, rest = mistake, p.pending[len(p.pending)-mistake.left:]
	}
	p.advance(len(rest))
	p.pending, p.left = strings.Clone(rest), len(rest)
	return err
}

// advance uses up pending, except for its last bytes.
func (p *parser) advance(left int) {
	used := p.pending[:len(p.pending)-left]
	p.pending = p.pending[len(used):]
	if i := strings.LastIndexByte(used, '\n'); i >= 0 {
		p.line, p.column, used = p.line+strings.Count(used, "\n"), 0, used[i+1:]
	}
	p.column += object.CountRunes(used)
}

// normalise makes every line end in \n alone, and drops a byte order mark.
func (p *parser) normalise(text string) string {
	if text == "" {
		return ""
	}
	skipped, endsInReturn := "", text[len(text)-1] == '\r'
	if p.fed == 0 {
		skipped = "\uFEFF"
	} else if p.afterReturn {
		skipped = "\n"
	}
	p.fed, p.afterReturn = p.fed+len(text), endsInReturn
	return strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(text, skipped), "\r\n", "\n"), "\r", "\n")
}

// read handles the constructs of s, and returns the text from the first that it could not.
func (p *parser) read(s string, last bool) (string, error) {
	for s != "" {
		if len(p.expanding) == 0 {
			p.left = len(s)
		}
		scope := p.t.OpenScope()
		rest, err := p.construct(s, last)
		p.t.CloseScope(scope)
		if err == nil {
			err = p.t.Spend(4)
		}
		if err != nil {
			return s, err
		}
		s, p.begun = rest, true
	}
	return "", nil
}

func (p *parser) construct(s string, last bool) (string, error) {
	switch {
	case s[0] != '<' && len(p.open) == 0:
		return p.outside(s, last)
	case s[0] == '&':
		return p.contentReference(s)
	case s[0] != '<':
		return p.characters(s, last)
	case len(s) == 1:
		return "", errUnfinished
	case s[1] == '?':
		return p.instruction(s)
	case s[1] == '!':
		return p.declaration(s)
	case s[1] == '/' && len(p.open) > 0:
		return p.endTag(s)
	case p.ended && s[1] != '/':
		return "", fail(junk, s)
	}
	return p.startTag(s)
}

func (p *parser) emit(event int, args ...value) error {
	if !p.handlers[event].Given() {
		return nil
	}
	_, err := p.t.Call(p.handlers[event], args...)
	return err
}

func (p *parser) tell(event int, e *element) error {
	if !p.reported[event].Given() || e == nil {
		return nil
	}
	_, err := p.t.Call(p.report, p.t.NewTuple(p.reported[event], object.Ref(e)))
	return err
}

// str copies a part of the input.
func (p *parser) str(s string) value { return object.Ref(p.t.CopyStr(s)) }

func (p *parser) data(s string) error {
	if !p.builds {
		return p.emit(onData, p.str(s))
	}
	if needed := len(p.text) + len(s); needed > cap(p.text) {
		if err := p.t.Charge(2 * needed); err != nil {
			return err
		}
	}
	p.text = append(p.text, s...)
	return nil
}

// placeText gives the text since the latest tag to its element.
func (p *parser) placeText() {
	if len(p.text) == 0 {
		return
	}
	if text := object.Ref(p.t.StrOfBytes(p.text)); p.inTail {
		p.latest.tail = text
	} else {
		p.latest.text = text
	}
	p.text = p.text[:0]
}

func (p *parser) enter(tag openTag, attrib *object.Dict) (err error) {
	t := p.t
	t.Note(openTagSize)
	if !p.builds {
		if p.open = append(p.open, tag); attrib == nil {
			attrib = t.NewDict()
		}
		return p.emit(onStart, tag.name, object.Ref(attrib))
	}
	p.placeText()
	tag.element = newElement(t, tag.name, attrib)
	if len(p.open) == 0 {
		p.root = tag.element
	} else {
		err = p.open[len(p.open)-1].element.children.Append(t, object.Ref(tag.element))
	}
	p.open, p.latest, p.inTail = append(p.open, tag), tag.element, false
	if err != nil {
		return err
	}
	return p.tell(onStart, tag.element)
}

func (p *parser) leave() error {
	tag := p.open[len(p.open)-1]
	p.placeText()
	p.open, p.latest, p.inTail = p.open[:len(p.open)-1], tag.element, true
	p.ended = len(p.open) == 0
	err := p.tell(onEnd, tag.element)
	if err == nil && !p.builds {
		err = p.emit(onEnd, tag.name)
	}
	for ; tag.declared > 0 && err == nil; tag.declared-- {
		n := len(p.shadowed.Items) - 2
		prefix, former := p.shadowed.Items[n], p.shadowed.Items[n+1]
		p.shadowed.Truncate(p.t, n)
		if err = p.prefixes.Set(p.t, prefix, former); err == nil {
			err = p.emit(onEndNamespace, prefix)
		}
	}
	return err
}
