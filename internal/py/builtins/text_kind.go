package builtins

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// textKind is str, bytes or bytearray. The methods that they share are written once, on Go strings.
type textKind uint8

const (
	kindStr textKind = iota
	kindBytes
	kindByteArray
)

func (k textKind) defineShared(d *object.TypeDef) {
	k.defineSearch(d)
	k.defineSplit(d)
	k.defineJoin(d)
	k.definePadding(d)
	k.defineCase(d)
}

// textView is the receiver of a shared method.
type textView struct {
	s string
	// whole is the str or bytes that holds s; a bytearray's content is a copy, and has none.
	whole object.Object
	kind  textKind
	// wide is set for a str in which characters and bytes differ.
	wide bool
}

func (k textKind) view(t *thread, self value) (textView, error) {
	switch k {
	case kindStr:
		s := object.Self[*object.Str](self)
		return textView{s: s.String(), whole: s, wide: !s.IsASCII()}, nil
	case kindBytes:
		b := object.Self[*object.Bytes](self)
		return textView{s: b.String(), whole: b, kind: k}, nil
	default:
		s, err := t.BytesOf(self)
		return textView{s: s, kind: k}, err
	}
}

// scan is view for a method that reads all of its receiver.
func (k textKind) scan(t *thread, self value) (textView, error) {
	v, err := k.view(t, self)
	if err == nil {
		err = t.SpendBytes(len(v.s))
	}
	return v, err
}

// length counts characters.
func (v *textView) length() int {
	if s, ok := v.whole.(*object.Str); ok {
		return s.Len()
	}
	return len(v.s)
}

// make returns a value of the receiver's type, for content that has only characters of the receiver or of ASCII.
func (v *textView) make(t *thread, s string) value {
	if v.kind == kindStr && !v.wide {
		return t.NewASCII(s)
	}
	return v.kind.make(t, s)
}

func (k textKind) make(t *thread, s string) value {
	switch k {
	case kindStr:
		return t.NewStr(s)
	case kindBytes:
		return t.NewBytes(s)
	default:
		t.Note(32 + len(s))
		return object.Ref(&object.ByteArray{Data: []byte(s)})
	}
}

func (k textKind) finish(t *thread, b *object.Builder) (value, error) {
	if k == kindStr {
		return b.Str()
	}
	s, err := b.Text()
	if err != nil {
		return value{}, err
	}
	return k.make(t, s), nil
}

// unchanged returns the receiver's content in its built-in type.
func (v *textView) unchanged(t *thread) value {
	if v.whole == nil {
		return v.make(t, v.s)
	}
	return object.Ref(v.whole)
}

// part returns the content between two byte offsets.
func (v *textView) part(t *thread, from, to int) value {
	switch {
	case v.kind == kindStr:
		s, _ := v.whole.(*object.Str)
		return t.Substring(s, from, to)
	case v.kind == kindByteArray:
		return v.make(t, v.s[from:to])
	case to-from == len(v.s):
		return v.unchanged(t)
	}
	return v.make(t, strings.Clone(v.s[from:to]))
}

// argument returns the content of a value of a matching type. For a str, a wrong type gives "<what>must be str".
func (k textKind) argument(t *thread, v value, what string) (string, error) {
	if k != kindStr {
		return t.BytesOf(v)
	}
	if s, ok := object.As[*object.Str](v); ok {
		return s.String(), nil
	}
	if what == "" {
		return "", object.TypeErrorf("must be str, not %s", v.TypeName())
	}
	return "", object.WrongArgument(what, "str", v)
}
