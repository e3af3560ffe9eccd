package format

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/sandboa/sandboa/internal/py/object"
)

// interpolation is one use of the % operator.
type interpolation struct {
	t        *thread
	template string
	rest     cursor
	isBytes  bool
	// The arguments not yet used: a tuple's items, or one other value.
	items   []value
	single  value
	mapping value
}

// Percent writes template % args, where the template is the text of a str or the content of a bytes.
func Percent(t *thread, b *builder, template string, args value, isBytes bool) error {
	p := interpolation{t: t, template: template, rest: cursor(template), isBytes: isBytes}
	if tuple, ok := object.As[*object.Tuple](args); ok {
		p.items = tuple.Items
	} else if p.single = args; p.isMapping(args) {
		p.mapping = args
	}
	t.Owe(len(template) >> 3)
	for b.Err() == nil {
		literal, rest, found := strings.Cut(string(p.rest), "%")
		b.WriteString(literal)
		if p.rest = cursor(rest); !found {
			return p.checkAllUsed()
		}
		if p.rest.accept('%') {
			b.Byte('%')
		} else if p.writePlain(b) {
			b.Fail(t.Tick())
		} else if err := p.writeDirective(b); err != nil {
			return err
		}
	}
	return b.Err()
}

// writePlain takes a bare %s or %d of a str or a small int from a tuple, and reports whether it was one.
func (p *interpolation) writePlain(b *builder) bool {
	if len(p.items) == 0 || p.isBytes {
		return false
	}
	kind, v := p.rest.peek(), p.items[0]
	if s, ok := v.Object().(*object.Str); ok && kind == 's' {
		b.WriteString(s.String())
	} else if v.IsSmallInt() && (kind == 'd' || kind == 's') {
		b.Int(v.SmallInt())
	} else {
		return false
	}
	p.rest, p.items = p.rest[1:], p.items[1:]
	return true
}

func (p *interpolation) isMapping(v value) bool {
	if isPlain(v) || v.IsInstance(object.StrType) || p.isBytes && (v.IsInstance(object.BytesType) || v.IsInstance(object.ByteArrayType)) {
		return false
	}
	return p.t.Lookup(v.Type(), object.NameGetItem).Present()
}

func (p *interpolation) checkAllUsed() error {
	switch {
	case p.mapping.Present() || p.single.Absent() && len(p.items) == 0:
		return nil
	case p.isBytes:
		return object.TypeErrorf("not all arguments converted during bytes formatting")
	}
	return object.TypeErrorf("not all arguments converted during string formatting")
}

func (p *interpolation) nextArgument() (v value, err error) {
	switch {
	case len(p.items) > 0:
		v, p.items = p.items[0], p.items[1:]
	case p.single.Present():
		v, p.single = p.single, value{}
	default:
		return v, object.TypeErrorf("not enough arguments for format string")
	}
	return v, p.t.Tick()
}

// selectByKey reads a key up to its closing parenthesis, and makes its value the next argument.
func (p *interpolation) selectByKey() (err error) {
	if p.mapping.Absent() {
		return object.TypeErrorf("format requires a mapping")
	}
	start := p.rest
	for depth := 1; depth > 0; {
		if p.rest == "" {
			return object.ValueErrorf("incomplete format key")
		}
		if c := p.rest.take(); c == '(' {
			depth++
		} else if c == ')' {
			depth--
		}
	}
	if key := string(start[:len(start)-len(p.rest)-1]); p.isBytes {
		p.single, err = p.t.GetItem(p.mapping, p.t.NewBytes(strings.Clone(key)))
	} else {
		p.single, err = lookUpName(p.t, p.mapping, key)
	}
	return err
}

// readSize reads a width or precision: digits, or a star that takes an argument.
func (p *interpolation) readSize(what string, limit int) (n int, err error) {
	if !p.rest.accept('*') {
		for p.rest.peek()-'0' <= 9 {
			digit := int(p.rest.take() - '0')
			if n > (limit-digit)/10 {
				return 0, object.ValueErrorf("%s too big", what)
			}
			n = n*10 + digit
		}
		return n, nil
	}
	v, err := p.nextArgument()
	if err != nil {
		return 0, err
	}
	if !v.IsInstance(object.IntType) {
		return 0, object.TypeErrorf("* wants int")
	}
	if n, err = p.t.ToInt(v); limit == math.MaxInt32 && (err != nil || n != int(int32(n))) {
		err = object.OverflowErrorf("Python int too large to convert to C int")
	}
	return n, err
}

func (p *interpolation) readSpec(s *Spec) (err error) {
	*s = Spec{Fill: " ", Align: '>', Precision: -1}
	for ; strings.IndexByte("-+ #0", p.rest.peek()) >= 0; p.rest.take() {
		switch flag := p.rest.peek(); flag {
		case '-':
			s.Align = '<'
		case '#':
			s.Alternate = true
		case '0':
			s.ZeroFlag = true
		default:
			s.Sign = max(s.Sign, flag) // a plus wins over a space
		}
	}
	if s.Width, err = p.readSize("width", math.MaxInt); err != nil {
		return err
	}
	if s.Width < 0 {
		s.Align, s.Width = '<', max(-s.Width, 0)
	}
	if p.rest.accept('.') {
		if s.Precision, err = p.readSize("precision", math.MaxInt32); err != nil {
			return err
		}
		s.Precision = max(s.Precision, 0)
	}
	_ = p.rest.accept('h') || p.rest.accept('l') || p.rest.accept('L')
	if p.rest == "" {
		return object.ValueErrorf("incomplete format")
	}
	s.Kind = rune(p.rest.take())
	return nil
}

func (p *interpolation) writeDirective(b *builder) error {
	if p.rest.accept('(') {
		if err := p.selectByKey(); err != nil {
			return err
		}
	}
	var s Spec
	if err := p.readSpec(&s); err != nil {
		return err
	}
	v, err := p.nextArgument()
	if err != nil {
		return err
	}
	switch s.Kind {
	case 's', 'r', 'a':
		return p.writeText(b, &s, v)
	case 'b':
		if p.isBytes {
			return p.writeText(b, &s, v)
		}
	case 'c':
		return p.writeChar(b, &s, v)
	case 'd', 'i', 'u', 'o', 'x', 'X':
		return p.writeInt(b, s.forNumber(), v)
	case 'e', 'E', 'f', 'F', 'g', 'G':
		f, err := p.t.ToFloat(v)
		if p.isBytes && object.Catch(err) != nil {
			return object.TypeErrorf("float argument required, not %s", v.TypeName())
		} else if err != nil {
			return err
		}
		return s.forNumber().writeFloat(p.t, b, f, v)
	}
	return p.unsupported(s.Kind)
}

func (s *Spec) forNumber() *Spec {
	if s.ZeroFlag && s.Align != '<' {
		s.Fill, s.Align = "0", '='
	}
	return s
}

func (p *interpolation) unsupported(code rune) error {
	index := len(p.template) - len(p.rest) - 1
	if !p.isBytes {
		code, _ = object.DecodeRune(p.template[index:])
		index = object.CountRunes(p.template[:index])
	}
	shown := code
	if code > '~' || code < 31 && !p.isBytes {
		shown = '?'
	}
	return object.ValueErrorf("unsupported format character '%c' (%#x) at index %d", shown, code, index)
}

func (p *interpolation) writeText(b *builder, s *Spec, v value) error {
	switch {
	case !p.isBytes && s.Kind == 's' && s.Width == 0 && s.Precision < 0:
		return appendStr(p.t, b, v)
	case p.isBytes && (s.Kind == 's' || s.Kind == 'b'):
		return p.writeBytes(b, s, v)
	case p.isBytes:
		s.Kind = 'a'
	}
	text, err := convert(p.t, v, s.Kind)
	if err == nil {
		s.writeTruncated(b, text)
	}
	return err
}

func (p *interpolation) writeBytes(b *builder, s *Spec, v value) error {
	if !v.IsInstance(object.BytesType) && !v.IsInstance(object.ByteArrayType) {
		switch result, err := p.t.CallSpecial(v, object.NameBytes); {
		case err != nil:
			return err
		case result.Present() && !result.IsInstance(object.BytesType):
			return object.TypeErrorf("__bytes__ returned non-bytes (type %s)", result.TypeName())
		case result.Present():
			v = result
		case !object.IsBytesLike(v):
			return object.TypeErrorf("%%b requires a bytes-like object, or an object that implements __bytes__, not '%s'", v.TypeName())
		}
	}
	content, err := p.t.BytesOf(v)
	if s.Precision >= 0 {
		content = content[:min(s.Precision, len(content))]
	}
	s.writePadded(b, content, len(content))
	return err
}

func (p *interpolation) writeChar(b *builder, s *Spec, v value) error {
	wanted, found := "an int or a unicode character", v.Type().FullName()
	if p.isBytes {
		wanted = "an integer in range(256) or a single byte"
	}
	text, isStr := object.As[*object.Str](v)
	switch {
	case isStr && !p.isBytes:
		if text.Len() == 1 {
			s.writePadded(b, text.String(), 1)
			return nil
		}
		found = fmt.Sprintf("a string of length %d", text.Len())
	case p.isBytes && (v.IsInstance(object.BytesType) || v.IsInstance(object.ByteArrayType)):
		content, err := p.t.BytesOf(v)
		if err != nil || len(content) == 1 {
			s.writePadded(b, content, 1)
			return err
		}
		found = fmt.Sprintf("a %s object of length %d", v.Base().TypeName(), len(content))
	case p.t.HasIndex(v):
		code, err := p.t.ToClampedInt(v)
		if err == nil {
			return p.writeCode(b, s, uint(code))
		}
		if p.isBytes || !object.Matches(err, object.TypeError) {
			return err
		}
	}
	return object.TypeErrorf("%%c requires %s, not %s", wanted, found)
}

func (p *interpolation) writeCode(b *builder, s *Spec, code uint) error {
	switch {
	case p.isBytes && code > math.MaxUint8:
		return object.OverflowErrorf("%%c arg not in range(256)")
	case p.isBytes:
		s.writePadded(b, string([]byte{byte(code)}), 1)
	case code > unicode.MaxRune:
		return object.OverflowErrorf("%%c arg not in range(0x110000)")
	default:
		s.writePadded(b, string(object.AppendRune(nil, rune(code))), 1)
	}
	return nil
}

// intArgument converts the argument of an integer directive; only the decimal ones truncate other numbers.
func (p *interpolation) intArgument(v value, kind rune, decimal bool) (n value, err error) {
	if n, ok := v.AsInt(); ok {
		return n, nil
	}
	wanted := "an integer"
	if decimal {
		wanted = "a real number"
	}
	if decimal && p.t.Lookup(v.Type(), object.NameInt).Present() {
		if n, err = p.t.Call(object.Ref(object.IntType), v); err == nil {
			return n, nil
		}
	} else {
		n, err = p.t.Index(v)
	}
	if object.Matches(err, object.TypeError) {
		err = object.TypeErrorf("%%%c format: %s is required, not %s", kind, wanted, v.TypeName())
	}
	return n, err
}

func (p *interpolation) writeInt(b *builder, s *Spec, v value) error {
	base, prefix := radix(s.Kind)
	if base == 0 {
		base = 10
	}
	n, err := p.intArgument(v, s.Kind, base == 10)
	if err != nil {
		return err
	}
	var buf [32]byte
	digits, negative, err := intDigits(p.t, buf[:0], n, base)
	if err != nil {
		return err
	}
	if s.Precision > len(digits) {
		if s.Precision > math.MaxInt32-3 {
			return object.OverflowErrorf("precision too large")
		}
		if err := p.t.ChargeItems(s.Precision, 2); err != nil {
			return err
		}
		digits = append(bytes.Repeat([]byte("0"), s.Precision-len(digits)), digits...)
	}
	if s.Kind == 'X' {
		toUpper(digits)
	}
	if !s.Alternate {
		prefix = ""
	}
	s.writeNumber(b, negative, prefix, digits, nil)
	return nil
}
