package unicodedata

import (
	"golang.org/x/text/unicode/norm"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/ucd"
)

// traits is what loops ask of a character.
type traits struct {
	// parts are its canonical and its compatibility decomposition, or nil.
	parts [2]*decomposed
	// class is its combining class, and category what categoryIndex returns.
	class, category uint8
	// settled says, for NFC and NFKC, that it stays as it is whatever comes before.
	settled [2]bool
}

// decomposed has the combining classes of the first and the last character of a text.
type decomposed struct {
	text        string
	first, last uint8
}

var knownTraits ucd.Table[traits]

func traitsOf(r rune) *traits { return knownTraits.Of(r, findTraits) }

func findTraits(r rune) traits {
	text := string(r)
	found := traits{class: norm.NFD.PropertiesString(text).CCC(), category: categoryIndex(r)}
	for i, forms := range [...][2]norm.Form{{norm.NFD, norm.NFC}, {norm.NFKD, norm.NFKC}} {
		properties := forms[0].PropertiesString(text)
		if parts := properties.Decomposition(); parts != nil {
			found.parts[i] = &decomposed{string(parts), properties.LeadCCC(), properties.TrailCCC()}
		}
		found.settled[i] = forms[1].PropertiesString(text).BoundaryBefore() && (found.parts[i] == nil || forms[1].IsNormalString(text))
	}
	return found
}

func isHangul(r rune) bool { return '가' <= r && r <= '힣' }

func normalize(t *thread, function string, a []value) (value, error) {
	name, ok := object.As[*object.Str](a[0])
	if !ok {
		return value{}, object.WrongArgument(function+"() argument 1", "str", a[0])
	}
	text, ok := object.As[*object.Str](a[1])
	if !ok {
		return value{}, object.WrongArgument(function+"() argument 2", "str", a[1])
	}
	form, kind := norm.NFC, 0
	switch name.String() {
	case "NFC":
	case "NFD":
		form = norm.NFD
	case "NFKC":
		form, kind = norm.NFKC, 1
	case "NFKD":
		form, kind = norm.NFKD, 1
	default:
		if text.Len() > 0 {
			return value{}, object.ValueErrorf("invalid normalization form")
		}
	}
	if text.IsASCII() {
		return object.Ref(text), nil
	}
	b := t.NewBuilder()
	for rest := text.String(); rest != "" && b.Err() == nil; {
		piece := rest[:pieceLength(form, rest)]
		b.Fail(t.Spend(len(piece)))
		if form == norm.NFC || form == norm.NFKC {
			compose(&b, form, kind, piece)
		} else if start := b.Len(); !decompose(&b, kind, piece) {
			b.Truncate(start)
			b.WriteString(form.String(piece))
		}
		rest = rest[len(piece):]
	}
	if b.Err() == nil && string(b.Peek()) == text.String() {
		b.Truncate(0)
		_, err := b.Text()
		return object.Ref(text), err
	}
	return b.Str()
}

// compose leaves to the library the text from the first character that may change.
func compose(b *object.Builder, form norm.Form, kind int, s string) {
	previous := 0
	for i, r := range object.Runes(s) {
		if r >= 0x80 && !traitsOf(r).settled[kind] {
			b.WriteString(s[:previous])
			b.WriteString(form.String(s[previous:]))
			return
		}
		previous = i
	}
	b.WriteString(s)
}

// decompose writes the parts of each character. It gives up where they need sorting or arithmetic.
func decompose(b *object.Builder, kind int, s string) bool {
	written, class := 0, uint8(0)
	for i := 0; i < len(s); {
		if s[i] < 0x80 {
			i, class = i+1, 0
			continue
		}
		r, size := object.DecodeRune(s[i:])
		found := traitsOf(r)
		first, last := found.class, found.class
		if parts := found.parts[kind]; parts != nil {
			b.WriteString(s[written:i])
			b.WriteString(parts.text)
			written, first, last = i+size, parts.first, parts.last
		}
		if first != 0 && first < class || isHangul(r) {
			return false
		}
		i, class = i+size, last
	}
	b.WriteString(s[written:])
	return true
}

// pieceLength returns the length of a prefix of some kilobytes that normalises independently of what follows.
func pieceLength(form norm.Form, s string) int {
	const least, most = 4096, 65536
	if len(s) <= least {
		return len(s)
	}
	for i, r := range object.Runes(s) {
		if i >= most || i >= least && form.PropertiesString(string(r)).BoundaryBefore() {
			return i
		}
	}
	return len(s)
}
