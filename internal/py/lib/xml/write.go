package xml

import "github.com/sandboa/sandboa/internal/py/object"

var (
	nameSpell        = object.StaticStr("name")
	nameWriteElement = object.StaticStr("element")

	textEscapes      = [256]string{'&': "&amp;", '<': "&lt;", '>': "&gt;"}
	attributeEscapes = [256]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;", '\n': "&#10;", '\r': "&#13;", '\t': "&#09;"}
)

// treeWriter writes as XML the elements that hold only strs. It hands any other to owner, the _Writer of writing.py.
type treeWriter struct {
	t     *thread
	owner value
	// parts is the owner's output, which out is added to.
	parts     *object.List
	spellings *object.Dict
	short     bool
	out       object.Builder
}

// writeChildren adds the children of an element to a _Writer's parts.
func writeChildren(t *thread, a []value) (value, error) {
	parts, isList := a[1].Object().(*object.List)
	spellings, isDict := a[2].Object().(*object.Dict)
	parent, isElement := a[4].Object().(*element)
	if !isList || !isDict || !isElement {
		return value{}, object.TypeErrorf("a writer's state and an element are required")
	}
	w := treeWriter{t: t, owner: a[0], parts: parts, spellings: spellings, short: a[3].Is(object.True), out: t.NewBuilder()}
	w.children(parent)
	w.flush()
	_, err := w.out.Text()
	return object.None, err
}

func (w *treeWriter) flush() {
	if w.out.Fail(w.t.Charge(w.out.Len())); w.out.Err() == nil {
		w.out.Fail(w.parts.Append(w.t, object.Ref(w.t.StrOfBytes(w.out.Peek()))))
		w.out.Truncate(0)
	}
}

func (w *treeWriter) children(parent *element) {
	for i := 0; i < len(parent.children.Items) && w.out.Err() == nil; i++ {
		child := parent.children.Items[i]
		if e, ok := child.Object().(*element); ok && e.holdsOnlyStrs(w.t) {
			w.element(e)
		} else if w.flush(); w.out.Err() == nil {
			_, err := w.t.CallMethod(w.owner, nameWriteElement, child)
			w.out.Fail(err)
		}
	}
}

func (e *element) holdsOnlyStrs(t *thread) bool {
	isStr := func(v value) bool { return v.Type() == object.StrType }
	if e.attrib != nil {
		t.Owe(e.attrib.Len())
		for key, v := range e.attrib.All() {
			if !isStr(key) || !isStr(v) {
				return false
			}
		}
	}
	return isStr(e.tag) && (e.text.IsNone() || isStr(e.text)) && (e.tail.IsNone() || isStr(e.tail))
}

// strText returns the text of a str, and "" for anything else.
func strText(v value) string {
	if s, ok := object.As[*object.Str](v); ok {
		return s.String()
	}
	return ""
}

func (w *treeWriter) element(e *element) {
	if err := w.t.Enter(); err != nil {
		w.out.Fail(err)
		return
	}
	defer w.t.Leave()
	name := w.spell(e.tag)
	w.out.Byte('<')
	w.out.WriteString(name)
	if e.attrib != nil {
		for key, v := range e.attrib.All() {
			w.out.Byte(' ')
			w.out.WriteString(w.spell(key))
			w.out.WriteString(`="`)
			w.escape(strText(v), &attributeEscapes)
			w.out.Byte('"')
		}
	}
	if text := strText(e.text); w.short && text == "" && len(e.children.Items) == 0 {
		w.out.WriteString(" />")
	} else {
		w.out.Byte('>')
		w.escape(text, &textEscapes)
		w.children(e)
		w.out.WriteString("</")
		w.out.WriteString(name)
		w.out.Byte('>')
	}
	w.escape(strText(e.tail), &textEscapes)
}

// spell returns a name with the prefix of its namespace.
func (w *treeWriter) spell(name value) string {
	if w.out.Err() != nil {
		return ""
	}
	spelling, err := w.spellings.Get(w.t, name)
	if err == nil && spelling.Absent() {
		spelling, err = w.t.CallMethod(w.owner, nameSpell, name)
	}
	if w.out.Fail(err); err != nil {
		return ""
	}
	w.t.Owe(len(strText(spelling)) >> 4)
	return strText(spelling)
}

func (w *treeWriter) escape(text string, escapes *[256]string) {
	if w.out.Fail(w.t.Spend(1 + len(text)/8)); w.out.Err() != nil {
		return
	}
	written := 0
	for i := range len(text) {
		if escape := escapes[text[i]]; escape != "" {
			w.out.WriteString(text[written:i])
			w.out.WriteString(escape)
			written = i + 1
		}
	}
	w.out.WriteString(text[written:])
}
