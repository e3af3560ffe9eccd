package codec

import (
	"iter"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	xencoding "golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// x/text has the tables of web browsers, which merge several of Python's encodings into one. Each of
// Python's is made from one of those when it is first used, and a test compares every entry with CPython's.

// pairTable maps characters to pairs of bytes, of which the first is above 127. Zero stands for none.
type pairTable struct {
	runes [0x8000]rune
	codes [0x10000]uint16
	// astral has the codes of the characters beyond U+FFFF.
	astral map[rune]uint16
}

func (p *pairTable) runeOf(first, second byte) rune {
	if first < 0x80 {
		return 0
	}
	return p.runes[int(first-0x80)<<8|int(second)]
}

func (p *pairTable) codeOf(r rune) uint16 {
	if r > 0xFFFF {
		return p.astral[r]
	}
	return p.codes[r]
}

// recipe says how a table differs from one of x/text. Its lists are in hexadecimal.
type recipe struct {
	source xencoding.Encoding
	// prefix goes before each pair, to reach another table of the source.
	prefix string
	// onlyEUC keeps the pairs whose bytes are both from A1 up.
	onlyEUC bool
	// without lists pairs to drop, as CODE or FIRST-LAST.
	without string
	// with lists pairs that stand for consecutive characters, as CODE=RUNE or FIRST-LAST=RUNE.
	with string
	// fill may add to the pairs.
	fill func(p *pairTable)
	// written lists the pairs for some characters, as CODE=RUNE. Any other gets the first pair that stands for it.
	written string
}

// entries yields each pair of a list, and its character.
func entries(list string) iter.Seq2[int, rune] {
	number := func(digits string) int {
		n, _ := strconv.ParseUint(digits, 16, 16)
		return int(n)
	}
	return func(yield func(int, rune) bool) {
		for entry := range strings.FieldsSeq(list) {
			codes, character, _ := strings.Cut(entry, "=")
			first, last, _ := strings.Cut(codes, "-")
			r := rune(number(character))
			for code := number(first); code <= max(number(first), number(last)); code++ {
				if !yield(code, r) {
					return
				}
				r++
			}
		}
	}
}

// decodeOne returns the one character that x/text makes of some bytes, or 0.
func decodeOne(decoder *xencoding.Decoder, data []byte) rune {
	var text [16]byte
	written, _, _ := decoder.Transform(text[:], data, true)
	if r, size := utf8.DecodeRune(text[:written]); size == written && r != utf8.RuneError {
		return r
	}
	return 0
}

func (r recipe) build() *pairTable {
	p := &pairTable{astral: map[rune]uint16{}}
	decoder, data := r.source.NewDecoder(), []byte(r.prefix+"..")
	for i := range p.runes {
		first, second := byte(0x80+i>>8), byte(i)
		if second >= 0x40 && (!r.onlyEUC || min(first, second) >= 0xA1) {
			data[len(r.prefix)], data[len(r.prefix)+1] = first, second
			p.runes[i] = decodeOne(decoder, data)
		}
	}
	for code := range entries(r.without) {
		p.runes[code-0x8000] = 0
	}
	for code, character := range entries(r.with) {
		p.runes[code-0x8000] = character
	}
	if r.fill != nil {
		r.fill(p)
	}
	for i := len(p.runes) - 1; i >= 0; i-- {
		if character := p.runes[i]; character > 0xFFFF {
			p.astral[character] = uint16(0x8000 + i)
		} else if character != 0 {
			p.codes[character] = uint16(0x8000 + i)
		}
	}
	for code, character := range entries(r.written) {
		p.codes[character] = uint16(code)
	}
	return p
}

// fillArea gives consecutive characters to a rectangle of pairs, and returns the next character.
func (p *pairTable) fillArea(next rune, first, last int) rune {
	for row := first >> 8; row <= last>>8; row++ {
		for cell := first & 0xFF; cell <= last&0xFF; cell++ {
			if cell != 0x7F {
				p.runes[row<<8+cell-0x8000] = next
				next++
			}
		}
	}
	return next
}

const (
	privateUse = 0xE000
	// The standards and Microsoft's code pages disagree on some signs.
	shiftJISSigns = "8160=301c 8161=2016 817c=2212 8191-8192=a2 81ca=ac"
	big5Signs     = "a145=2022 a14e=ff64 a1c2=203e a1e3=223c a1f2=2641 a1f3=2609 a244=a5 a246-a247=a2 "
	big5Slashes   = "a241=ff0f a242=ff3c "
	big5Numerals  = "a451=5341 a4ca=5345 "
	// big5Kana is the Unicode Consortium's layout of kana, Cyrillic and numbers in brackets.
	big5Kana = "c6a1=30fe c6a2-c6a3=309d c6a4=3005 c6a5-c6f7=3041 c6f8-c6fe=30a1 c740-c77e=30a8 c7a1-c7b0=30e7 c7b1-c7b2=414 " +
		"c7b3=401 c7b4-c7ba=416 c7bb-c7cd=423 c7ce=451 c7cf-c7e8=436 c7e9-c7f2=2460 c7f3-c7fc=2474 "
	// laterHongKong came after the supplement of 2004, or repeats other characters.
	laterHongKong = `877a-87df 8e69 8e6f 8e7e 8eab 8eb4 8ecd 8ed0 8f57 8f69 8f6e 8fcb-8fcc 8ffe 906d 907a 90dc 90f1 91bf 9244 92af-92b2
		92c8 92d1 9447 94ca 95d9 9644 96ed 96fc 9b76 9b78 9b7b 9bc6 9bde 9bec 9bf6 9c42 9c53 9c62 9c68 9c6b 9c77 9cbc-9cbd 9cd0 9d57 9d5a
		9dc4 9ea9 9eef 9efd 9f60 9f66 9fcb 9fd8 a063 a077 a0d5 a0df a0e4 a3c0-a3e1 c6cf c6d3 c6d5 c6d7 c6de-c6df fa5f fa66 fabd fac5 fad5
		fb48 fbb8 fbf3 fbf9 fc4f fc6c fcb9 fce2 fcf1 fdb7-fdb8 fdbb fdf1 fe52 fe6f feaa fedd`
)

// cjkTables are built one by one, when they are first called.
type cjkTables struct {
	shiftJIS, cp932, jisX0208, jisX0212, ksX1001, cp949, gb2312, gbk, gb18030, big5, cp950, hongKong func() *pairTable
}

func newCJKTables() *cjkTables {
	lazily := func(r recipe) func() *pairTable { return sync.OnceValue(r.build) }
	x := &cjkTables{
		shiftJIS: lazily(recipe{source: japanese.ShiftJIS, without: "8740-879c ed40-fc4b", with: shiftJISSigns}),
		cp932: lazily(recipe{source: japanese.ShiftJIS, written: shiftJISSigns,
			fill: func(p *pairTable) { p.fillArea(privateUse, 0xF040, 0xF9FC) }}),
		jisX0208: lazily(recipe{source: japanese.EUCJP, onlyEUC: true, without: "ada1-adfc f9a1-fcfe",
			with: "a1c1=301c a1c2=2016 a1dd=2212 a1f1-a1f2=a2 a2cc=ac"}),
		jisX0212: lazily(recipe{source: japanese.EUCJP, prefix: "\x8f", onlyEUC: true, with: "a2b7=7e"}),
		ksX1001:  lazily(recipe{source: korean.EUCKR, onlyEUC: true}),
		cp949:    lazily(recipe{source: korean.EUCKR}),
		gb2312: lazily(recipe{source: simplifiedchinese.GBK, onlyEUC: true, without: "a2a1-a2aa a2e3 a6e0-a6f5 a8bb-a8c0 f8a1-fefe",
			with: "a1a4=30fb a1aa=2015"}),
		gbk: lazily(recipe{source: simplifiedchinese.GBK, without: "a2e3 a3a0 a8bf a989-a995 fe50-fe9f"}),
		big5: lazily(recipe{source: traditionalchinese.Big5, without: "8740-a0fe a3c0-a3e1 c7fd-c8fe f9d6-fefe",
			with: big5Signs + big5Slashes + big5Kana, written: big5Slashes + big5Numerals}),
		cp950: lazily(recipe{source: traditionalchinese.Big5, without: "8740-a0fe a3c0-a3e0 c7fd-c8fe fa40-fefe",
			with: big5Kana + "f9fe=2593", written: big5Signs + big5Numerals}),
		hongKong: lazily(recipe{source: traditionalchinese.Big5, without: laterHongKong, with: big5Signs + big5Slashes,
			written: big5Slashes + big5Numerals + "f9f9=2550 f9e9=255e f9eb=2561 f9ea=256a f9fa-f9fb=256d f9fd=256f f9fc=2570"}),
	}
	x.gb18030 = lazily(recipe{source: simplifiedchinese.GB18030, fill: func(p *pairTable) { p.fillGB18030(x.gbk()) }})
	return x
}

// fillGB18030 gives a character of private use to every pair that is left. The areas for users come first.
// The pairs that GBK lacks are then numbered in order, even those that have got a character since.
func (p *pairTable) fillGB18030(gbk *pairTable) {
	next := p.fillArea(p.fillArea(p.fillArea(privateUse, 0xAAA1, 0xAFFE), 0xF8A1, 0xFEFE), 0xA140, 0xA7A0)
	forUsers := func(r rune) bool { return privateUse <= r && r < next }
	count := rune(0)
	for i, r := range p.runes {
		if second := byte(i); i < 0x100 || i >= 0x7F00 || second < 0x40 || second == 0x7F || second == 0xFF || gbk.runes[i] != 0 || forUsers(r) {
			continue
		}
		if r == 0 {
			p.runes[i] = next + count
		}
		count++
	}
}

// quadCount is the number of GB18030's sequences of four bytes that stand for characters up to U+FFFF.
const quadCount = 39420

// quadTable has those characters by the numbers of their sequences, and those numbers plus one.
type quadTable struct {
	runes   [quadCount]uint16
	numbers [0x10000]uint16
}

func quadOf(number int) [4]byte {
	return [4]byte{byte(0x81 + number/12600), byte('0' + number/1260%10), byte(0x81 + number/10%126), byte('0' + number%10)}
}

func newQuadTable() *quadTable {
	q, decoder := new(quadTable), simplifiedchinese.GB18030.NewDecoder()
	for number := range quadCount {
		data := quadOf(number)
		r := decodeOne(decoder, data[:])
		if r == 0 {
			r = utf8.RuneError // which has a sequence of its own
		}
		q.runes[number], q.numbers[r] = uint16(r), uint16(number+1)
	}
	return q
}
