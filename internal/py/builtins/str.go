package builtins

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/codec"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func init() {
	object.StrType.Define(defineStr)
	groups = append(groups, func(d *object.ModuleDef) {
		d.Func("chr(i, /)", builtinChr).Shortcut = chrShortcut
		d.Func("ord(character, /)", builtinOrd).Shortcut = ordShortcut
		d.Func("ascii(obj, /)", func(t *thread, a []value) (value, error) {
			s, err := t.ASCII(a[0])
			return object.Ref(s), err
		})
	})
}

func defineStr(d *object.TypeDef) {
	kindStr.defineShared(d)
	d.Doc("An immutable sequence of Unicode characters.")
	d.New("(cls, /, object=?, encoding=?, errors=?)", strNew).Shortcut = strShortcut
	d.Method("__str__(self, /)", func(_ *thread, a []value) (value, error) { return a[0].Base(), nil })
	d.Method("__repr__(self, /)", strRepr)
	d.Method("__len__(self, /)", func(_ *thread, a []value) (value, error) {
		return object.Int(object.Self[*object.Str](a[0]).Len()), nil
	})
	d.Method("__hash__(self, /)", func(_ *thread, a []value) (value, error) {
		return object.Int64(object.Self[*object.Str](a[0]).Hash()), nil
	})
	d.Method("__iter__(self, /)", func(t *thread, a []value) (value, error) {
		return object.Ref(object.Self[*object.Str](a[0]).Iterate(t)), nil
	})
	d.Method("__getitem__(self, key, /)", strGetItem)
	d.Method("__add__(self, value, /)", func(t *thread, a []value) (value, error) {
		other, ok := object.As[*object.Str](a[1])
		if !ok {
			return object.NotImplemented, nil
		}
		return t.Concat(object.Self[*object.Str](a[0]), other)
	})
	d.Compare(strCompare)
	d.Method("__getnewargs__(self, /)", func(t *thread, a []value) (value, error) { return t.NewTuple(a[0].Base()), nil })
	d.Method("encode(self, /, encoding='utf-8', errors='strict')", strEncode).Shortcut = encodeShortcut
	d.Method("translate(self, table, /)", strTranslate)
	d.StaticMethod("maketrans(x, y=?, z=?, /)", strMakeTrans)
}

func strNew(t *thread, a []value) (value, error) {
	if a[1].Present() && a[2].Absent() && a[3].Absent() {
		s, err := t.Str(a[1])
		return object.Ref(s), err
	}
	encoding, errors, err := codecArguments("str", a[2], a[3])
	switch {
	case err != nil || a[1].Absent():
		return object.Ref(object.EmptyStr), err
	case a[1].IsInstance(object.StrType):
		return value{}, object.TypeErrorf("decoding str is not supported")
	case !object.IsBytesLike(a[1]):
		return value{}, object.TypeErrorf("decoding to str: need a bytes-like object, %s found", a[1].TypeName())
	}
	data, err := t.BytesOf(a[1])
	if err != nil {
		return value{}, err
	}
	return codec.Decode(t, data, encoding, errors)
}

// codecArguments converts a function's encoding and errors, which may be absent.
func codecArguments(function string, encodingArgument, errorsArgument value) (encoding, errors string, err error) {
	names := [...]string{"utf-8", "strict"}
	for i, v := range [...]value{encodingArgument, errorsArgument} {
		if v.Absent() {
			continue
		}
		s, ok := object.As[*object.Str](v)
		if !ok {
			return "", "", object.WrongArgument(function+"() argument "+[...]string{"'encoding'", "'errors'"}[i], "str", v)
		}
		if names[i] = s.String(); strings.IndexByte(names[i], 0) >= 0 {
			return "", "", object.ValueErrorf("embedded null character")
		}
	}
	return names[0], names[1], nil
}

func strEncode(t *thread, a []value) (value, error) {
	encoding, errors, err := codecArguments("encode", a[1], a[2])
	if err != nil {
		return value{}, err
	}
	return codec.Encode(t, object.Self[*object.Str](a[0]), encoding, errors)
}

func strCompare(t *thread, o op.Compare, self, other value) (value, error) {
	y, ok := object.As[*object.Str](other)
	if !ok {
		return object.NotImplemented, nil
	}
	return compareText(t, o, object.Self[*object.Str](self).String(), y.String())
}

func compareText(t *thread, o op.Compare, x, y string) (value, error) {
	return object.Bool(o.Holds(strings.Compare(x, y))), t.SpendBytes(min(len(x), len(y)))
}

// textFit resolves a position that may count from the end.
func textFit(i, length int) (int, bool) {
	if i < 0 {
		i += length
	}
	return i, uint(i) < uint(length)
}

func strGetItem(t *thread, a []value) (value, error) {
	s := object.Self[*object.Str](a[0])
	if slice, ok := a[1].Object().(*object.Slice); ok {
		bounds, err := slice.Bounds(t)
		if err != nil {
			return value{}, err
		}
		return strSlice(t, s, bounds)
	}
	if !t.HasIndex(a[1]) {
		return value{}, object.TypeErrorf("string indices must be integers, not '%s'", a[1].TypeName())
	}
	i, err := IndexSized(t, a[1], object.IndexError)
	if err != nil {
		return value{}, err
	}
	if i, ok := textFit(i, s.Len()); ok {
		return t.CharAt(s, i), nil
	}
	return value{}, object.IndexErrorf("string index out of range")
}

func strSlice(t *thread, s *object.Str, bounds object.Bounds) (value, error) {
	count := bounds.Fit(s.Len())
	switch {
	case count == 0:
		return object.Ref(object.EmptyStr), nil
	case bounds.Step == 1:
		return t.Substring(s, s.Offset(bounds.Start), s.Offset(bounds.Stop)), nil
	case s.IsASCII():
		return sliceBytes(t, kindStr, s.String(), bounds, count)
	}
	b := t.NewBuilder()
	if bounds.Step == -1 {
		for rest := s.String()[s.Offset(bounds.Stop+1):s.Offset(bounds.Start+1)]; rest != ""; {
			r, size := object.DecodeLastRune(rest)
			b.Rune(r)
			rest = rest[:len(rest)-size]
		}
		b.Fail(t.Spend(count))
		return b.Str()
	}
	for n := range count {
		r, _ := object.DecodeRune(s.String()[s.Offset(bounds.Start+n*bounds.Step):])
		b.Rune(r)
		if err := t.Tick(); err != nil {
			return value{}, err
		}
	}
	return b.Str()
}

// sliceBytes returns count bytes that fitted bounds select.
func sliceBytes[T string | []byte](t *thread, k textKind, s T, bounds object.Bounds, count int) (value, error) {
	b := t.NewBuilder()
	b.Repeat(" ", count)
	selected := b.Peek()
	for n := range selected {
		selected[n] = s[bounds.Start+n*bounds.Step]
	}
	return k.finish(t, &b)
}

// reprQuote returns the quotation mark that needs no escaping, if there is one.
func reprQuote(s string) byte {
	if strings.IndexByte(s, '\'') >= 0 && strings.IndexByte(s, '"') < 0 {
		return '"'
	}
	return '\''
}

// writeQuoted writes a literal. Non-ASCII bytes are escaped unless they are printable characters of a str.
func writeQuoted(t *thread, b *object.Builder, s string, quote byte, k textKind) {
	b.Byte(quote)
	plain := 0
	for i := 0; i < len(s); {
		if c := s[i]; c > '\'' && c < 0x7F && c != '\\' {
			i++
			continue
		}
		if err := t.Tick(); err != nil {
			b.Fail(err)
			return
		}
		r, size := rune(s[i]), 1
		if r >= utf8.RuneSelf && k == kindStr {
			if r, size = object.DecodeRune(s[i:]); unicode.IsPrint(r) {
				i += size
				continue
			}
		} else if r >= ' ' && r < 0x7F && r != '\\' && r != rune(quote) && (r != '\'' || k != kindByteArray) {
			i++
			continue
		}
		b.WriteString(s[plain:i])
		b.ShortEscape(r)
		if b.Err() != nil {
			return
		}
		i += size
		plain = i
	}
	b.WriteString(s[plain:])
	b.Byte(quote)
}

func strRepr(t *thread, a []value) (value, error) {
	s := object.Self[*object.Str](a[0]).String()
	b := t.NewBuilder()
	b.Grow(len(s) + 2)
	writeQuoted(t, &b, s, reprQuote(s), kindStr)
	return b.Str()
}

func builtinChr(t *thread, a []value) (value, error) {
	n, err := t.ToClampedInt(a[0])
	if err != nil {
		return value{}, err
	}
	if uint(n) > unicode.MaxRune {
		return value{}, object.ValueErrorf("chr() arg not in range(0x110000)")
	}
	return t.NewChar(rune(n)), nil
}

func builtinOrd(_ *thread, a []value) (value, error) {
	var length int
	var r rune
	switch o := a[0].Base().Object().(type) {
	case *object.Str:
		length = o.Len()
		r, _ = object.DecodeRune(o.String())
	case *object.Bytes:
		if length = len(o.String()); length > 0 {
			r = rune(o.String()[0])
		}
	case *object.ByteArray:
		if length = len(o.Data); length > 0 {
			r = rune(o.Data[0])
		}
	default:
		return value{}, object.TypeErrorf("ord() expected string of length 1, but %s found", a[0].TypeName())
	}
	if length != 1 {
		return value{}, object.TypeErrorf("ord() expected a character, but string of length %d found", length)
	}
	return object.Int(int(r)), nil
}
