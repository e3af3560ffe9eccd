package codec

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
)

// multibyte is one of the encodings of Japanese, Chinese and Korean.
type multibyte struct {
	// read decodes what in starts with, and returns its size. That is negated if it is illegal, and 0 if it is incomplete.
	read func(d *decoding, in string) int
	// write encodes a character, and reports whether it could.
	write func(e *encoding, r rune) bool
	// unshift returns to ASCII. It is nil unless the meaning of bytes depends on earlier ones.
	unshift func(e *encoding)
}

func (m multibyte) codec(name string) *Codec {
	const illegal = "illegal multibyte sequence"
	shifts := m.unshift != nil
	return &Codec{
		Name: name, label: name, asciiCompatible: !shifts, unshift: m.unshift,
		encode: func(e *encoding) {
			for shifts && e.more() || !shifts && e.copyASCII() {
				start := e.at
				r, size := object.DecodeRune(e.in[start:])
				e.at += size
				if !m.write(e, r) {
					e.at = start
					e.reject(start+size, illegal)
				}
			}
		},
		decode: func(d *decoding) {
			for shifts && d.more() || !shifts && d.copyASCII() {
				switch size := m.read(d, d.in[d.at:]); {
				case size > 0:
					d.at += size
				case size < 0:
					d.reject(-size, illegal)
				case !d.rejectTail("incomplete multibyte sequence"):
					return
				}
			}
		},
	}
}

// yield writes what size bytes stand for, and returns what read does. If that is 0, only the first byte is blamed.
func (d *decoding) yield(r rune, size int) int {
	if r == 0 {
		return -1
	}
	d.out.Rune(r)
	return size
}

func (e *encoding) writePair(code uint16) bool {
	if code != 0 {
		e.out.Byte(byte(code >> 8))
		e.out.Byte(byte(code))
	}
	return code != 0
}

func (e *encoding) writeByte(c rune) bool {
	e.out.Byte(byte(c))
	return true
}

// pairs is an encoding that has only ASCII and a table.
func pairs(table func() *pairTable) multibyte {
	return multibyte{
		read: func(d *decoding, in string) int {
			if len(in) < 2 {
				return 0
			}
			return d.yield(table().runeOf(in[0], in[1]), 2)
		},
		write: func(e *encoding, r rune) bool { return e.writePair(table().codeOf(r)) },
	}
}

func addCJK(add func(c *Codec, aliases string)) {
	x := newCJKTables()
	for _, c := range [...]struct {
		name, aliases string
		encoding      multibyte
	}{
		{"shift_jis", "sjis csshiftjis xmacjapanese", shiftJIS(x)},
		{"cp932", "932 ms932 mskanji windows31j", cp932(x)},
		{"euc_jp", "ujis", eucJP(x)},
		{"gb2312", "chinese csiso58gb231280 euccn eucgb2312cn gb23121980 gb231280 isoir58 xmacsimpchinese", pairs(x.gb2312)},
		{"gbk", "936 cp936 ms936", pairs(x.gbk)},
		{"gb18030", "gb180302000", gb18030(x)},
		{"hz", "hzgb hzgb2312", hz(x)},
		{"big5", "big5tw csbig5 xmactradchinese", pairs(x.big5)},
		{"cp950", "950 ms950", pairs(x.cp950)},
		{"big5hkscs", "hkscs", big5HongKong(x)},
		{"euc_kr", "korean ksc5601 ksc56011987 ksx1001 cseuckr xmackorean", eucKR(x)},
		{"cp949", "949 ms949 uhc", pairs(x.cp949)},
	} {
		add(c.encoding.codec(c.name), c.aliases)
	}
	addISO2022(add, x)
}

// katakanaOffset is from the byte of a half-width katakana to its character.
const katakanaOffset = 0xFEC0

func isKatakana(c rune) bool { return 0xA1 <= c && c <= 0xDF }

// romanByte returns the byte of the two characters by which Japan's variant differs from ASCII, or 0.
func romanByte(r rune) rune {
	switch r {
	case '¥':
		return '\\'
	case '‾':
		return '~'
	}
	return 0
}

func shiftJIS(x *cjkTables) multibyte {
	rest := pairs(x.shiftJIS)
	return multibyte{
		read: func(d *decoding, in string) int {
			switch c := rune(in[0]); {
			case isKatakana(c):
				return d.yield(c+katakanaOffset, 1)
			case c == 0x80 || c == 0xA0 || c > 0xEA:
				return -1
			}
			return rest.read(d, in)
		},
		write: func(e *encoding, r rune) bool {
			switch {
			case isKatakana(r - katakanaOffset):
				return e.writeByte(r - katakanaOffset)
			case romanByte(r) != 0:
				return e.writeByte(romanByte(r))
			}
			return rest.write(e, r)
		},
	}
}

func cp932(x *cjkTables) multibyte {
	// Windows gives characters of private use to the bytes that are left over.
	const spareBytes, firstSpare = "\xa0\xfd\xfe\xff", 0xF8F0
	rest := pairs(x.cp932)
	return multibyte{
		read: func(d *decoding, in string) int {
			switch c := rune(in[0]); {
			case isKatakana(c):
				return d.yield(c+katakanaOffset, 1)
			case c == 0x80:
				return d.yield(c, 1)
			case c == 0xA0 || c >= 0xFD:
				return d.yield(firstSpare+rune(strings.IndexByte(spareBytes, in[0])), 1)
			}
			return rest.read(d, in)
		},
		write: func(e *encoding, r rune) bool {
			switch {
			case isKatakana(r - katakanaOffset):
				return e.writeByte(r - katakanaOffset)
			case r == 0x80:
				return e.writeByte(r)
			case firstSpare <= r && int(r) < firstSpare+len(spareBytes):
				return e.writeByte(rune(spareBytes[r-firstSpare]))
			}
			return rest.write(e, r)
		},
	}
}

func eucJP(x *cjkTables) multibyte {
	const beforeKatakana, beforeSupplement = 0x8E, 0x8F
	rest := pairs(x.jisX0208)
	return multibyte{
		read: func(d *decoding, in string) int {
			switch {
			case in[0] == beforeSupplement && len(in) < 3:
				return 0
			case in[0] == beforeSupplement:
				return d.yield(x.jisX0212().runeOf(in[1], in[2]), 3)
			case in[0] == beforeKatakana && len(in) > 1 && isKatakana(rune(in[1])):
				return d.yield(rune(in[1])+katakanaOffset, 2)
			}
			return rest.read(d, in)
		},
		write: func(e *encoding, r rune) bool {
			switch {
			case rest.write(e, r):
				return true
			case isKatakana(r - katakanaOffset):
				return e.writeByte(beforeKatakana) && e.writeByte(r-katakanaOffset)
			case romanByte(r) != 0:
				return e.writeByte(romanByte(r))
			}
			code := x.jisX0212().codeOf(r)
			return code != 0 && e.writeByte(beforeSupplement) && e.writePair(code)
		},
	}
}

func gb18030(x *cjkTables) multibyte {
	const firstAstral = 189_000 // the number of U+10000's sequence
	rest, quads := pairs(x.gb18030), sync.OnceValue(newQuadTable)
	isDigit := func(c byte) bool { return '0' <= c && c <= '9' }
	isLead := func(c byte) bool { return 0x81 <= c && c <= 0xFE }
	return multibyte{
		read: func(d *decoding, in string) int {
			switch {
			case len(in) < 2 || !isDigit(in[1]):
				return rest.read(d, in)
			case len(in) < 4:
				return 0
			case !isLead(in[0]) || !isLead(in[2]) || !isDigit(in[3]):
				return -1
			}
			number := ((rune(in[0]-0x81)*10+rune(in[1]-'0'))*126+rune(in[2]-0x81))*10 + rune(in[3]-'0')
			if number < quadCount {
				return d.yield(rune(quads().runes[number]), 4)
			}
			if r := number - firstAstral + 0x10000; number >= firstAstral && r <= utf8.MaxRune {
				return d.yield(r, 4)
			}
			return -1
		},
		write: func(e *encoding, r rune) bool {
			if rest.write(e, r) {
				return true
			}
			number := int(r) - 0x10000 + firstAstral
			if r <= 0xFFFF {
				number = int(quads().numbers[r]) - 1
			}
			if number >= 0 {
				quad := quadOf(number)
				e.out.WriteBytes(quad[:])
			}
			return number >= 0
		},
	}
}

func big5HongKong(x *cjkTables) multibyte {
	rest := pairs(x.hongKong)
	// These pairs stand for a letter and an accent.
	accented := [...]struct{ pair, text string }{{"\x88\x62", "Ê\u0304"}, {"\x88\x64", "Ê\u030c"}, {"\x88\xa3", "ê\u0304"}, {"\x88\xa5", "ê\u030c"}}
	return multibyte{
		read: func(d *decoding, in string) int {
			for _, a := range accented {
				if strings.HasPrefix(in, a.pair) {
					d.out.WriteString(a.text)
					return len(a.pair)
				}
			}
			return rest.read(d, in)
		},
		write: func(e *encoding, r rune) bool {
			for i := 0; i < len(accented) && (r == 'Ê' || r == 'ê'); i++ {
				if start := e.at - utf8.RuneLen(r); strings.HasPrefix(e.in[start:], accented[i].text) {
					e.out.WriteString(accented[i].pair)
					e.at = start + len(accented[i].text)
					return true
				}
			}
			return rest.write(e, r)
		},
	}
}

// eucKR spells out a syllable that its table lacks as a filler and three letters, all from one row.
func eucKR(x *cjkTables) multibyte {
	const (
		row, filler   = 0xA4, "\xa4\xd4"
		firstSyllable = 0xAC00
		initials      = "\xa1\xa2\xa4\xa7\xa8\xa9\xb1\xb2\xb3\xb5\xb6\xb7\xb8\xb9\xba\xbb\xbc\xbd\xbe"
		vowels        = "\xbf\xc0\xc1\xc2\xc3\xc4\xc5\xc6\xc7\xc8\xc9\xca\xcb\xcc\xcd\xce\xcf\xd0\xd1\xd2\xd3"
		finals        = "\xd4\xa1\xa2\xa3\xa4\xa5\xa6\xa7\xa9\xaa\xab\xac\xad\xae\xaf\xb0\xb1\xb2\xb4\xb5\xb6\xb7\xb8\xba\xbb\xbc\xbd\xbe"
	)
	rest := pairs(x.ksX1001)
	return multibyte{
		read: func(d *decoding, in string) int {
			switch {
			case !strings.HasPrefix(in, filler):
				return rest.read(d, in)
			case len(in) < 8:
				return 0
			}
			syllable := 0
			for i, letters := range [...]string{initials, vowels, finals} {
				letter := strings.IndexByte(letters, in[2*i+3])
				if in[2*i+2] != row || letter < 0 {
					return -1
				}
				syllable = syllable*len(letters) + letter
			}
			return d.yield(firstSyllable+rune(syllable), 8)
		},
		write: func(e *encoding, r rune) bool {
			if rest.write(e, r) {
				return true
			}
			n := int(r - firstSyllable)
			if n < 0 || n >= len(initials)*len(vowels)*len(finals) {
				return false
			}
			e.out.WriteString(filler)
			e.out.WriteBytes([]byte{row, initials[n/len(finals)/len(vowels)], row, vowels[n/len(finals)%len(vowels)], row, finals[n%len(finals)]})
			return true
		},
	}
}
