package csv

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/format"
)

var (
	writerType = object.NewType("_csv.writer", nil, 0)
	nameWrite  = object.StaticStr("write")
)

func init() { writerType.Define(defineWriter) }

type writer struct {
	object.Header
	dialect *dialect
	write   value
	notable byteSet
	// numbersArePlain is set if no int or float needs quotes or escapes.
	numbersArePlain bool
}

const writerSize = 320

func newWriter(t *thread, file value, d *dialect) (value, error) {
	write, err := t.OptionalAttr(file, nameWrite)
	if err == nil && (write.Absent() || !t.IsCallable(write)) {
		err = object.TypeErrorf(`argument 1 must have a "write" method`)
	}
	return writerTo(t, write, d), err
}

func writerTo(t *thread, write value, d *dialect) value {
	t.Note(writerSize)
	const inNumbers = "0123456789+-.einfa"
	w := &writer{dialect: d, write: write, notable: d.notableBytes(d.terminator)}
	w.numbersArePlain = !w.alwaysQuotes(t, object.Int(0)) && w.notable.span(inNumbers) == len(inNumbers)
	return object.Ref(w)
}

func (*writer) Type() *object.Type { return writerType }

func (w *writer) Walk(walker *object.Walker) {
	walker.Add(writerSize)
	walker.Value(object.Ref(w.dialect), w.write)
}

// Wrapped implements object.Conduit.
func (w *writer) Wrapped() value { return w.write }

func defineWriter(d *object.TypeDef) {
	d.Getter("dialect", func(_ *thread, self value) (value, error) { return object.Ref(object.Self[*writer](self).dialect), nil })
	d.Method("writerow(self, row, /)", func(t *thread, a []value) (value, error) { return object.Self[*writer](a[0]).writeRow(t, a[1]) })
	d.Method("writerows(self, rows, /)", func(t *thread, a []value) (value, error) {
		return object.None, t.Each(a[1], func(row value) error {
			_, err := object.Self[*writer](a[0]).writeRow(t, row)
			return err
		})
	})
}

func (w *writer) writeRow(t *thread, row value) (value, error) {
	if !t.IsIterable(row) {
		return value{}, errorf("iterable expected, not %s", row.TypeName())
	}
	defer t.CloseScope(t.OpenScope())
	b := t.NewBuilder()
	var last value
	b.Fail(t.Each(row, func(field value) error {
		if last.Present() {
			b.Rune(w.dialect.delimiter)
		}
		last = field
		return w.addField(t, &b, field)
	}))
	if last.Present() && b.Len() == 0 {
		w.quoteEmpty(&b, last, "single empty field record must be quoted")
	}
	b.WriteString(w.dialect.terminator)
	line, err := b.Str()
	if err != nil {
		return value{}, err
	}
	return t.Call(w.write, line)
}

// quoteEmpty writes an empty field that would be lost without quotes.
func (w *writer) quoteEmpty(b *object.Builder, field value, refusal string) {
	d := w.dialect
	if d.quoting == quoteNone || field.IsNone() && (d.quoting == quoteStrings || d.quoting == quoteNotNull) {
		b.Fail(errorf("%s", refusal))
		return
	}
	b.Rune(d.quote)
	b.Rune(d.quote)
}

func (w *writer) alwaysQuotes(t *thread, field value) bool {
	switch w.dialect.quoting {
	case quoteAll:
		return true
	case quoteNonNumeric:
		return !t.IsNumber(field)
	case quoteStrings:
		return field.IsInstance(object.StrType)
	case quoteNotNull:
		return !field.IsNone()
	}
	return false
}

func (w *writer) addField(t *thread, b *object.Builder, field value) (err error) {
	if (field.IsSmallInt() || field.IsFloat()) && w.numbersArePlain {
		return format.Append(t, b, field, object.EmptyStr)
	}
	s, isText := object.As[*object.Str](field)
	if field.IsNone() {
		s = object.EmptyStr
	} else if !isText {
		if s, err = t.Str(field); err != nil {
			return err
		}
	}
	d, text, quoted := w.dialect, s.String(), w.alwaysQuotes(t, field)
	if text == "" && !quoted && d.delimiter == ' ' && d.skipInitialSpace {
		w.quoteEmpty(b, field, "empty field must be quoted if delimiter is a space and skipinitialspace is true")
		return b.Err()
	}
	start := b.Len()
	if !quoted && w.addText(t, b, text) {
		b.Truncate(start)
		quoted = true
	}
	if quoted {
		b.Rune(d.quote)
		w.addText(t, b, text)
		b.Rune(d.quote)
	}
	return b.Err()
}

// addText writes a field's text with its escapes, and reports whether it needs quotes around it.
func (w *writer) addText(t *thread, b *object.Builder, text string) (needsQuotes bool) {
	d := w.dialect
	for b.Err() == nil {
		n := w.notable.span(text)
		b.WriteString(text[:n])
		if b.Fail(t.Spend(1 + (n+len(d.terminator))>>4)); n == len(text) {
			break
		}
		char, size := object.DecodeRune(text[n:])
		text = text[n+size:]
		switch {
		case char != d.delimiter && char != d.quote && char != d.escape && char != '\n' && char != '\r' && !d.inTerminator(char):
		case d.quoting != quoteNone && char == d.quote && d.doubleQuote:
			b.Rune(char)
			needsQuotes = true
		case d.quoting != quoteNone && char != d.quote && char != d.escape:
			needsQuotes = true
		case d.escape == noChar:
			b.Fail(errorf("need to escape, but no escapechar set"))
		default:
			b.Rune(d.escape)
		}
		b.Rune(char)
	}
	return needsQuotes
}
