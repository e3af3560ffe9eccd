package civil

import (
	"math"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// composite returns the format that a directive is short for, or "".
func composite(letter byte) string {
	switch letter {
	case 'c':
		return "%a %b %e %H:%M:%S %-Y"
	case 'D', 'x':
		return "%m/%d/%y"
	case 'F':
		return "%Y-%m-%d"
	case 'r':
		return "%I:%M:%S %p"
	case 'R':
		return "%H:%M"
	case 'T', 'X':
		return "%H:%M:%S"
	}
	return ""
}

// directive is one conversion of a format, with the GNU C library's flags.
type directive struct {
	// text is all of it, from the percent sign on.
	text string
	// letter is 0 if the format ends first, or the modifier does not suit it.
	letter byte
	// padding is the last of the flags "-", "_" and "0", or 0.
	padding      byte
	upper, other bool
	width        int
}

// scanDirective reads the directive that format starts with.
func scanDirective(format string) (d directive) {
	i := 1
	for ; i < len(format) && format[i] < 'a' && strings.IndexByte("-_0^#", format[i]) >= 0; i++ {
		switch format[i] {
		case '^':
			d.upper = true
		case '#':
			d.other = true
		default:
			d.padding = format[i]
		}
	}
	for ; i < len(format) && isDigit(format[i]); i++ {
		d.width = min(d.width*10+int(format[i]-'0'), math.MaxInt32)
	}
	suited := ""
	if i+1 < len(format) && (format[i] == 'E' || format[i] == 'O') {
		if suited = "cCxXyYnprRstTuzZP%"; format[i] == 'O' {
			suited = "bBCdegGhHIjklmMnpPrRsStTuUVwWyzZ%"
		}
		i++
	}
	if i < len(format) && format[i] < 0x80 {
		if suited == "" || strings.IndexByte(suited, format[i]) >= 0 {
			d.letter = format[i]
		}
		i++
	}
	d.text = format[:i]
	return d
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// Strftime writes f as the GNU C library does in the C locale. own, which may
// be nil, gets the rest of the format at each directive first, and returns how
// many bytes of it it has dealt with.
func Strftime(t *object.Thread, b *object.Builder, format string, f *Fields, own func(rest string) int) {
	for b.Err() == nil {
		i := strings.IndexByte(format, '%')
		if i < 0 {
			b.WriteString(format)
			return
		}
		b.WriteString(format[:i])
		format = format[i:]
		used := 0
		if own != nil {
			used = own(format)
		}
		if used == 0 {
			d := scanDirective(format)
			d.write(t, b, f)
			used = len(d.text)
		}
		format = format[used:]
		b.Fail(t.Spend(1 + (i+used)>>3))
	}
}

func (d *directive) write(t *object.Thread, b *object.Builder, f *Fields) {
	if n, digits, padding := f.number(d.letter); digits > 0 {
		if len(d.text) > 2 && strings.IndexByte("YGC", d.letter) >= 0 {
			digits = 1 // Python pads these only where they have no flags
		}
		d.writeNumber(b, n, digits, padding)
		return
	}
	text := d.text
	switch d.letter {
	case 'a', 'A':
		text = d.name(dayName(f.Weekday))
	case 'b', 'h', 'B':
		text = d.name(monthName(f.Month))
	case 'p', 'P':
		text = [...]string{"AM", "PM"}[f.Hour/12]
		if d.other || d.letter == 'P' {
			text, d.upper = strings.ToLower(text), false
		}
	case 'Z':
		if text = f.Zone; d.other {
			text, d.upper = strings.ToLower(text), false
		}
	case 'z':
		d.writeOffset(b, f)
		return
	case 'n', 't', '%':
		text = string("\n\t%"[strings.IndexByte("nt%", d.letter)])
	default:
		if format := composite(d.letter); format != "" {
			start := b.Len()
			Strftime(t, b, format, f, nil)
			text = string(b.Peek()[start:])
			b.Truncate(start)
		}
	}
	if d.upper {
		text = strings.ToUpper(text)
	}
	if d.padding == '0' {
		b.Repeat("0", d.width-len(text))
	} else {
		b.Repeat(" ", d.width-len(text))
	}
	b.WriteString(text)
}

// name abbreviates a day's or month's name if the directive's letter is a small one.
func (d *directive) name(full string) string {
	d.upper = d.upper || d.other
	if d.letter >= 'a' {
		return full[:3]
	}
	return full
}

func (d *directive) writeOffset(b *object.Builder, f *Fields) {
	if !f.HasOffset {
		return
	}
	sign, minutes := byte('+'), f.Offset/60
	if f.Offset < 0 {
		sign, minutes = '-', -minutes
	}
	b.Byte(sign)
	d.writeNumber(b, minutes/60*100+minutes%60, 4, '0')
}

func (d *directive) writeNumber(b *object.Builder, n, digits int, padding byte) {
	switch d.padding {
	case '-':
		digits, padding = 0, ' '
	case '_':
		padding = ' '
	case '0':
		padding = '0'
	}
	var room [20]byte
	text := strconv.AppendInt(room[:0], int64(n), 10)
	missing := max(digits, d.width) - len(text)
	if padding == ' ' {
		b.Repeat(" ", missing)
	} else {
		if n < 0 {
			b.Byte('-')
			text = text[1:]
		}
		b.Repeat("0", missing)
	}
	b.WriteBytes(text)
}

// number returns the value of a numeric directive with its usual width and padding, or a width of 0.
func (f *Fields) number(letter byte) (n, digits int, padding byte) {
	switch letter {
	case 'Y':
		return f.Year, 4, '0'
	case 'm':
		return f.Month, 2, '0'
	case 'd':
		return f.Day, 2, '0'
	case 'e':
		return f.Day, 2, ' '
	case 'H':
		return f.Hour, 2, '0'
	case 'k':
		return f.Hour, 2, ' '
	case 'I':
		return (f.Hour+11)%12 + 1, 2, '0'
	case 'l':
		return (f.Hour+11)%12 + 1, 2, ' '
	case 'M':
		return f.Minute, 2, '0'
	case 'S':
		return f.Second, 2, '0'
	case 'j':
		return f.YearDay, 3, '0'
	case 's':
		return f.Unix(), 1, ' '
	case 'C':
		n, _ = FloorDiv(f.Year, 100)
		return n, 2, '0'
	case 'y':
		_, n = FloorDiv(f.Year, 100)
		return n, 2, '0'
	}
	return f.weekNumber(letter)
}

func (f *Fields) weekNumber(letter byte) (n, digits int, padding byte) {
	fromSunday := (f.Weekday + 1) % 7
	switch letter {
	case 'u':
		return f.Weekday + 1, 1, '0'
	case 'w':
		return fromSunday, 1, '0'
	case 'U':
		return (f.YearDay + 6 - fromSunday) / 7, 2, '0'
	case 'W':
		return (f.YearDay + 6 - f.Weekday) / 7, 2, '0'
	case 'V':
		_, n = ISOWeek(f.Year, f.YearDay, f.Weekday)
		return n, 2, '0'
	case 'G':
		n, _ = ISOWeek(f.Year, f.YearDay, f.Weekday)
		return n, 4, '0'
	case 'g':
		n, _ = ISOWeek(f.Year, f.YearDay, f.Weekday)
		_, n = FloorDiv(n, 100)
		return n, 2, '0'
	}
	return 0, 0, 0
}
