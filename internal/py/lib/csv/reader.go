package csv

import (
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
)

var readerType = object.NewIteratorType("_csv.reader")

func init() {
	readerType.Define(func(d *object.TypeDef) {
		d.Getter("dialect", func(_ *thread, self value) (value, error) { return object.Ref(object.Self[*reader](self).dialect), nil })
		d.Getter("line_num", func(_ *thread, self value) (value, error) { return object.Int(object.Self[*reader](self).lines), nil })
	})
}

type reader struct {
	object.Header
	dialect  *dialect
	settings *settings
	source   object.Iterator
	notable  byteSet
	lines    int
	// width is the length of the last row, which the next is likely to share.
	width int
}

const readerSize = 320

func newReader(t *thread, lines value, d *dialect) (value, error) {
	source, err := t.Iter(lines)
	t.Note(readerSize)
	return object.Ref(&reader{dialect: d, settings: settingsOf(t), source: source, notable: d.notableBytes("")}), err
}

func (*reader) Type() *object.Type { return readerType }

func (r *reader) Walk(w *object.Walker) {
	w.Add(readerSize)
	w.Object(r.dialect)
	w.Object(r.source)
}

// place is where in a row the parser is.
type place uint8

const (
	beforeRow place = iota
	beforeField
	inPlainField
	inQuotes
	// afterQuote follows a quote inside quotes, which either ends them or is the first of a pair.
	afterQuote
	afterPlainEscape
	afterQuotedEscape
	// afterEscapedBreak is inPlainField, except that the row goes on in the next line.
	afterEscapedBreak
	afterRow
)

// endOfLine is fed to the parser after each string from the source.
const endOfLine = -2

// rowParser reads one row, which may span lines.
type rowParser struct {
	*reader
	t      *thread
	at     place
	row    *object.List
	field  object.Builder
	chars  int
	quoted bool
}

func (r *reader) Next(t *thread) (value, error) {
	defer t.CloseScope(t.OpenScope())
	row, err := t.NewListCap(r.width)
	if err != nil {
		return value{}, err
	}
	p := rowParser{reader: r, t: t, row: row, field: t.NewBuilder()}
	found := p.parse()
	p.field.Truncate(0)
	if _, err := p.field.Text(); err != nil || !found {
		return value{}, err
	}
	r.width = len(row.Items)
	return object.Ref(row), nil
}

// parse reports whether there was a row. A failure is kept by the field's builder.
func (p *rowParser) parse() bool {
	for {
		v, err := p.t.Next(p.source)
		line, isText := object.As[*object.Str](v)
		switch {
		case err != nil:
			p.field.Fail(err)
		case v.Absent() && p.chars == 0 && p.at != inQuotes:
			return false
		case v.Absent() && p.dialect.strict:
			p.field.Fail(errorf("unexpected end of data"))
		case v.Absent():
			p.endField(beforeRow)
		case !isText:
			p.field.Fail(errorf("iterator should return strings, not %s (the file should be opened in text mode)", v.TypeName()))
		default:
			p.lines++
			p.parseLine(line)
		}
		if p.at == beforeRow || p.field.Err() != nil {
			return true
		}
	}
}

func (p *rowParser) parseLine(line *object.Str) {
	text := line.String()
	p.field.Fail(p.t.Spend(len(text) >> 3))
	for text != "" && p.field.Err() == nil {
		if p.at == afterRow && text == "\n" {
			break
		}
		if p.at == inPlainField || p.at == inQuotes || p.at <= beforeField && !(p.dialect.skipInitialSpace && text[0] == ' ') {
			n := p.notable.span(text)
			if p.at <= beforeField && p.takePlainField(line, text, n) {
				text = text[n+1:]
				continue
			}
			if n == 0 && p.at <= beforeField {
				if n = p.takeQuotedField(line, text); n > 0 {
					text = text[n:]
					continue
				}
			}
			if n > 0 {
				p.at = max(p.at, inPlainField)
				p.field.WriteString(text[:n])
				if line.IsASCII() {
					p.count(n)
				} else {
					p.count(object.CountRunes(text[:n]))
				}
				text = text[n:]
				continue
			}
		}
		char, size := object.DecodeRune(text)
		p.feed(char)
		text = text[size:]
	}
	p.feed(endOfLine)
}

// takePlainField adds the first n bytes of text as a field, if a delimiter or a line break follows and nothing needs converting.
func (p *rowParser) takePlainField(line *object.Str, text string, n int) bool {
	return n > 0 && n < len(text) && p.takeFrom(line, len(line.String())-len(text), n, text[n])
}

// takeQuotedField is takePlainField for a field in quotes that has no quotes or escapes. It returns how many bytes it has used, or 0.
func (p *rowParser) takeQuotedField(line *object.Str, text string) int {
	d := p.dialect
	if d.quote >= utf8.RuneSelf || rune(text[0]) != d.quote || d.escape != noChar {
		return 0
	}
	n := strings.IndexByte(text[1:], text[0])
	if n < 0 || n+2 == len(text) || !p.takeFrom(line, len(line.String())-len(text)+1, n, text[n+2]) {
		return 0
	}
	return n + 3
}

// takeFrom adds n bytes of a line as a field, if next ends it.
func (p *rowParser) takeFrom(line *object.Str, start, n int, next byte) bool {
	switch d := p.dialect; {
	case n > p.settings.fieldLimit || next >= utf8.RuneSelf || d.quoting != quoteMinimal:
		return false
	case next == '\n' || next == '\r':
		p.at = afterRow
	case rune(next) == d.delimiter:
		p.at = beforeField
	default:
		return false
	}
	field := p.t.Substring(line, start, start+n)
	if !p.row.AppendInRoom(&field) {
		p.field.Fail(p.row.Append(p.t, field))
	}
	p.field.Fail(p.t.Tick())
	return true
}

func (p *rowParser) count(chars int) {
	if p.chars += chars; p.chars > p.settings.fieldLimit {
		p.field.Fail(errorf("field larger than field limit (%d)", p.settings.fieldLimit))
	}
}

func (p *rowParser) add(char rune, next place) {
	if char == endOfLine {
		char = '\n'
	}
	p.field.Rune(char)
	p.count(1)
	p.at = next
}

func (p *rowParser) feed(char rune) {
	isBreak := char == '\n' || char == '\r'
	switch {
	case p.at == inQuotes || p.at == afterQuotedEscape:
		p.feedQuoted(char)
	case p.at == afterPlainEscape && isBreak:
		p.add(char, afterEscapedBreak)
	case p.at == afterPlainEscape:
		p.add(char, inPlainField)
	case char == endOfLine && p.at == afterEscapedBreak:
	case char == endOfLine && (p.at == beforeRow || p.at == afterRow):
		p.at = beforeRow
	case char == endOfLine:
		p.endField(beforeRow)
	case isBreak && (p.at == beforeRow || p.at == afterRow):
		p.at = afterRow
	case isBreak:
		p.endField(afterRow)
	default:
		p.feedPlain(char)
	}
}

func (p *rowParser) feedQuoted(char rune) {
	switch d := p.dialect; {
	case p.at == afterQuotedEscape:
		p.add(char, inQuotes)
	case char == endOfLine:
	case char == d.escape:
		p.at = afterQuotedEscape
	case char != d.quote:
		p.add(char, inQuotes)
	case d.doubleQuote:
		p.at = afterQuote
	default:
		p.at = inPlainField
	}
}

// feedPlain takes a character outside quotes that does not end the line.
func (p *rowParser) feedPlain(char rune) {
	d, starting := p.dialect, p.at <= beforeField
	switch {
	case p.at == afterRow:
		p.field.Fail(errorf("new-line character seen in unquoted field - do you need to open the file with newline=''?"))
	case starting && char == ' ' && d.skipInitialSpace:
		p.at = beforeField
	case char == d.delimiter:
		p.endField(beforeField)
	case starting && char == d.quote && d.quoting != quoteNone:
		p.at, p.quoted = inQuotes, true
	case p.at == afterQuote && char == d.quote:
		p.add(char, inQuotes)
	case p.at == afterQuote && d.strict:
		p.field.Fail(errorf("'%c' expected after '%c'", d.delimiter, d.quote))
	case p.at == afterQuote || starting && char != d.escape:
		p.add(char, inPlainField)
	case char == d.escape:
		p.at = afterPlainEscape
	default:
		p.add(char, p.at)
	}
}

func (p *rowParser) endField(next place) {
	t, quoting := p.t, p.dialect.quoting
	v, err := object.Ref(t.StrOfBytes(p.field.Peek())), t.Tick()
	switch {
	case p.quoted || err != nil || p.field.Err() != nil:
	case p.chars == 0 && (quoting == quoteNotNull || quoting == quoteStrings):
		v = object.None
	case p.chars > 0 && (quoting == quoteNonNumeric || quoting == quoteStrings):
		v, err = t.Call(object.Ref(object.FloatType), v)
	}
	if err == nil {
		err = p.row.Append(t, v)
	}
	p.field.Fail(err)
	p.field.Truncate(0)
	p.at, p.chars, p.quoted = next, 0, false
}
