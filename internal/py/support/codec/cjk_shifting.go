package codec

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Shift is what the escape sequences so far mean for the bytes to come. Every text starts with 0.
// From the bottom, it has four bits for the character set in each of three registers, and then two flags.
type Shift uint16

const (
	// shiftedOut selects the second register.
	shiftedOut Shift = 1 << (12 + iota)
	// inForeignEscape is set inside an escape sequence that is passed on as text.
	inForeignEscape
)

const escape, shiftOut, shiftIn = 0x1B, 0x0E, 0x0F

// set returns 0 for ASCII, or else one more than a position in an encoding's list.
func (s Shift) set(register int) int { return int(s >> (4 * register) & 0xF) }

func (s *Shift) designate(register, set int) { *s = *s&^(0xF<<(4*register)) | Shift(set)<<(4*register) }

// characterSet is one that ISO 2022 can switch to.
type characterSet struct {
	// mark is the last byte of its escape sequence.
	mark byte
	// table is set if a character takes two bytes.
	table func() *pairTable
	// read and write, where they are set, convert characters of one byte. They return 0 for none.
	read, write func(c rune) rune
	// upper has the upper half of ISO 8859, which is reached one character at a time.
	upper *charmap.Charmap
}

type iso2022 struct {
	// sets are tried in order when encoding.
	sets []characterSet
	// shifts is set if other sets than ASCII go in the second register, and hasUpper if the third is used.
	shifts, hasUpper bool
}

func addISO2022(add func(c *Codec, aliases string), x *cjkTables) {
	kanji, oldKanji := characterSet{mark: 'B', table: x.jisX0208}, characterSet{mark: '@', table: x.jisX0208}
	supplement := characterSet{mark: 'D', table: x.jisX0212}
	korean, chinese := characterSet{mark: 'C', table: x.ksX1001}, characterSet{mark: 'A', table: x.gb2312}
	latin, greek := characterSet{mark: 'A', upper: charmap.ISO8859_1}, characterSet{mark: 'F', upper: charmap.ISO8859_7}
	roman := characterSet{mark: 'J', write: romanByte, read: func(c rune) rune {
		for _, r := range "¥‾" {
			if romanByte(r) == c {
				return r
			}
		}
		return c
	}}
	onlyKatakana := func(c, result rune) rune {
		if isKatakana(c) {
			return result
		}
		return 0
	}
	katakana := characterSet{
		mark:  'I',
		read:  func(c rune) rune { return onlyKatakana(c+0x80, c+0x80+katakanaOffset) },
		write: func(r rune) rune { return onlyKatakana(r-katakanaOffset, r-katakanaOffset-0x80) },
	}
	for _, c := range [...]struct {
		name, aliases string
		iso           *iso2022
	}{
		{"iso2022_jp", "csiso2022jp", &iso2022{sets: []characterSet{kanji, roman, oldKanji}}},
		{"iso2022_jp_1", "", &iso2022{sets: []characterSet{kanji, supplement, roman, oldKanji}}},
		{"iso2022_jp_2", "", &iso2022{sets: []characterSet{kanji, supplement, korean, chinese, roman, oldKanji, latin, greek}, hasUpper: true}},
		{"iso2022_jp_ext", "", &iso2022{sets: []characterSet{kanji, supplement, roman, katakana, oldKanji}}},
		{"iso2022_kr", "csiso2022kr", &iso2022{sets: []characterSet{korean}, shifts: true}},
	} {
		add(multibyte{read: c.iso.read, write: c.iso.write, unshift: unshiftISO2022}.codec(c.name), c.aliases)
	}
}

func endsEscape(c byte) bool { return '@' <= c && c <= 'Z' }

// inRegister returns nil for ASCII.
func (iso *iso2022) inRegister(s Shift, register int) *characterSet {
	if set := s.set(register); 0 < set && set <= len(iso.sets) {
		return &iso.sets[set-1]
	}
	return nil
}

func (iso *iso2022) read(d *decoding, in string) int {
	c := in[0]
	switch {
	case d.shift&inForeignEscape != 0:
		if endsEscape(c) {
			d.shift &^= inForeignEscape
		}
	case c == escape && len(in) < 2:
		return 0
	case c == escape && strings.IndexByte("()$.&", in[1]) >= 0:
		return iso.readDesignation(d, in)
	case c == escape && in[1] == 'N' && iso.hasUpper:
		return iso.readUpper(d, in)
	case c == escape:
		d.shift |= inForeignEscape
	case c == shiftOut && iso.shifts:
		d.shift |= shiftedOut
		return 1
	case c == shiftIn && iso.shifts:
		d.shift &^= shiftedOut
		return 1
	case c == '\n':
		d.shift &^= shiftedOut
	case c >= 0x80:
		return -1
	case c >= ' ':
		register := 0
		if d.shift&shiftedOut != 0 {
			register = 1
		}
		if set := iso.inRegister(d.shift, register); set != nil {
			return set.decode(d, in)
		}
	}
	d.out.Rune(rune(c))
	return 1
}

func (set *characterSet) decode(d *decoding, in string) int {
	switch {
	case set.read != nil:
		return d.yield(set.read(rune(in[0])), 1)
	case set.table == nil:
		return -1
	case len(in) < 2:
		return 0
	case d.yield(set.table().runeOf(in[0]^0x80, in[1]^0x80), 2) < 0:
		return -2
	}
	return 2
}

func (iso *iso2022) readUpper(d *decoding, in string) int {
	if len(in) < 3 {
		return 0
	}
	r, set := rune(in[2]), iso.inRegister(d.shift, 2)
	switch {
	case set == nil && r < 0x80:
	case set == nil || set.upper == nil || r >= 0x80 && set.upper == charmap.ISO8859_1:
		return -3
	case r^0x80 < 0xA0:
		r ^= 0x80
	default:
		r = set.upper.DecodeByte(in[2] ^ 0x80)
	}
	if r == utf8.RuneError || strings.ContainsRune("€₯ͺ", r) { // these came to the Greek table later
		return -3
	}
	d.out.Rune(r)
	return 3
}

func (iso *iso2022) readDesignation(d *decoding, in string) int {
	const longest = 16
	size := 1
	for ; size < longest; size++ {
		if size >= len(in) {
			return 0
		}
		if endsEscape(in[size]) {
			break
		}
		if !iso.shifts && strings.HasPrefix(in[size:], "&@") { // it announces a revision of the set that follows
			size += 2
		}
	}
	if size >= longest {
		return -1
	}
	size++
	kind, mark := in[1:size-1], in[size-1]
	register, isWide := 0, strings.HasPrefix(kind, "$")
	switch {
	case kind == "(" || kind == "$" || kind == "$(":
	case kind == ")" || kind == "$)":
		register = 1
	case kind == "." && iso.hasUpper:
		register = 2
	case size == 6 && !iso.shifts && in[3:6] == "\x1b$B":
		isWide = true
	default:
		return -size
	}
	set := 1 + slices.IndexFunc(iso.sets, func(set characterSet) bool { return set.mark == mark && isWide == (set.table != nil) })
	if set == 0 && (isWide || mark != 'B') {
		return -size
	}
	d.shift.designate(register, set)
	return size
}

func unshiftISO2022(e *encoding) {
	if e.shift.set(0) != 0 {
		e.out.WriteString("\x1b(B")
		e.shift.designate(0, 0)
	}
	if e.shift&shiftedOut != 0 {
		e.out.Byte(shiftIn)
		e.shift &^= shiftedOut
	}
}

func (iso *iso2022) write(e *encoding, r rune) bool {
	if r < 0x80 {
		unshiftISO2022(e)
		return e.writeByte(r)
	}
	for i := range iso.sets {
		switch set := &iso.sets[i]; {
		case set.table != nil && set.table().codeOf(r) != 0:
			iso.switchTo(e, i)
			return e.writePair(set.table().codeOf(r) & 0x7F7F)
		case set.write != nil && set.write(r) != 0:
			iso.switchTo(e, i)
			return e.writeByte(set.write(r))
		}
	}
	return false
}

func (iso *iso2022) switchTo(e *encoding, position int) {
	set, register, kind := &iso.sets[position], 0, "$("
	switch {
	case iso.shifts:
		register, kind = 1, "$)"
	case set.table == nil:
		kind = "("
	case set.mark == 'B':
		kind = "$"
	}
	if e.shift.set(register) != position+1 {
		e.out.Byte(escape)
		e.out.WriteString(kind)
		e.out.Byte(set.mark)
		e.shift.designate(register, position+1)
	}
	if iso.shifts && e.shift&shiftedOut == 0 {
		e.out.Byte(shiftOut)
		e.shift |= shiftedOut
	}
}

// hz has GB2312 between ~{ and ~}.
func hz(x *cjkTables) multibyte {
	unshift := func(e *encoding) {
		if e.shift != 0 {
			e.out.WriteString("~}")
			e.shift = 0
		}
	}
	return multibyte{
		unshift: unshift,
		read: func(d *decoding, in string) int {
			switch {
			case in[0] >= 0x80:
				return -1
			case in[0] != '~' && d.shift == 0:
				d.out.Byte(in[0])
				return 1
			case len(in) < 2:
				return 0
			case in[0] != '~':
				return d.yield(x.gb2312().runeOf(in[0]^0x80, in[1]^0x80), 2)
			case in[1] == '}' && d.shift != 0:
				d.shift = 0
			case in[1] == '{' && d.shift == 0:
				d.shift = shiftedOut
			case in[1] == '~' && d.shift == 0:
				d.out.Byte('~')
			case in[1] != '\n' || d.shift != 0:
				return -1
			}
			return 2
		},
		write: func(e *encoding, r rune) bool {
			if r < 0x80 {
				unshift(e)
				return e.writeByte(r) && (r != '~' || e.writeByte(r))
			}
			code := x.gb2312().codeOf(r)
			if code != 0 && e.shift == 0 {
				e.out.WriteString("~{")
				e.shift = shiftedOut
			}
			return e.writePair(code & 0x7F7F)
		},
	}
}
