package builtins

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/ucd"
)

func (k textKind) defineSplit(d *object.TypeDef) {
	split := d.Method("split(self, /, sep=None, maxsplit=-1)", func(t *thread, a []value) (value, error) { return k.split(t, a, false) })
	k.withNewShortcut(split, splitShortcut)
	d.Method("rsplit(self, /, sep=None, maxsplit=-1)", func(t *thread, a []value) (value, error) { return k.split(t, a, true) })
	d.Method("splitlines(self, /, keepends=False)", k.splitLines)
	for side, name := range [...]string{"partition", "rpartition"} {
		backward := side == 1
		partition := d.Method(name+"(self, sep, /)", func(t *thread, a []value) (value, error) { return k.partition(t, a, backward) })
		k.withNewShortcut(partition, partitionShortcut(backward))
	}
}

// Sets of the bytes up to the space, one bit each.
const (
	bytesSpaces = 1<<' ' | 1<<'\t' | 1<<'\n' | 1<<'\v' | 1<<'\f' | 1<<'\r'
	strSpaces   = bytesSpaces | 0xF<<0x1C
	bytesBreaks = 1<<'\n' | 1<<'\r'
	strBreaks   = bytesBreaks | 1<<'\v' | 1<<'\f' | 0x7<<0x1C
)

func inByteSet(set uint64, c byte) bool { return c <= ' ' && set>>(c&63)&1 != 0 }

func (v *textView) spaces() uint64 {
	if v.kind == kindStr {
		return strSpaces
	}
	return bytesSpaces
}

// skip returns the first offset from i on whose character is whitespace, or is not, whichever differs from space.
func (v *textView) skip(i int, space bool) int {
	s, spaces := v.s, v.spaces()
	for !space && i < len(s) && s[i]-'!' < utf8.RuneSelf-'!' { // most of a word
		i++
	}
	for i < len(s) {
		c := s[i]
		if c >= utf8.RuneSelf && v.wide {
			r, size := object.DecodeRune(s[i:])
			if ucd.IsSpace(r) != space {
				break
			}
			i += size
			continue
		}
		if inByteSet(spaces, c) != space {
			break
		}
		i++
	}
	return i
}

// skipBack is skip towards the start, from the end offset i.
func (v *textView) skipBack(i int, space bool) int {
	s, spaces := v.s, v.spaces()
	for i > 0 {
		c := s[i-1]
		if c >= utf8.RuneSelf && v.wide {
			r, size := object.DecodeLastRune(s[:i])
			if ucd.IsSpace(r) != space {
				break
			}
			i -= size
			continue
		}
		if inByteSet(spaces, c) != space {
			break
		}
		i--
	}
	return i
}

// textChunks cuts pieces that do not pin a long text. Neighbouring short pieces share one small copy.
type textChunks struct {
	s string
	// chunk is the latest such copy, and start its offset in s.
	chunk string
	start int
}

const pieceChunk = 64

func (c *textChunks) piece(from, to int) string {
	if len(c.s) <= pieceChunk {
		return c.s[from:to]
	}
	return c.copied(from, to)
}

func (c *textChunks) copied(from, to int) string {
	switch {
	case from == to:
		return ""
	case from >= c.start && to <= c.start+len(c.chunk):
		return c.chunk[from-c.start : to-c.start]
	case to-from <= pieceChunk/2:
		c.chunk, c.start = strings.Clone(c.s[from:min(from+pieceChunk, len(c.s))]), from
		return c.chunk[:to-from]
	}
	return strings.Clone(c.s[from:to])
}

// textPieces collects the list that a split returns.
type textPieces struct {
	textView
	t      *thread
	list   *object.List
	source textChunks
}

func (p *textPieces) add(from, to int) error {
	s := p.s[from:to]
	if p.kind == kindBytes || p.kind == kindStr && len(s) > 1 {
		s = p.source.piece(from, to)
	}
	if len(p.list.Items) < cap(p.list.Items) {
		p.list.Items = append(p.list.Items, p.make(p.t, s))
	} else if err := p.list.Append(p.t, p.make(p.t, s)); err != nil {
		return err
	}
	return p.t.Tick()
}

func (k textKind) split(t *thread, a []value, backward bool) (value, error) {
	limit, err := t.ToInt(a[2])
	if err != nil {
		return value{}, err
	}
	if limit < 0 {
		limit = math.MaxInt
	}
	v, err := k.scan(t, a[0])
	if err != nil {
		return value{}, err
	}
	p := textPieces{textView: v, t: t, source: textChunks{s: v.s}}
	switch {
	case !a[1].IsNone():
		err = p.splitAt(a[1], limit, backward)
	case backward:
		err = p.wordsBackward(limit)
	default:
		err = p.words(limit)
	}
	if err != nil {
		return value{}, err
	}
	if backward {
		slices.Reverse(p.list.Items)
	}
	return object.Ref(p.list), nil
}

func (p *textPieces) splitAt(separator value, limit int, backward bool) error {
	sep, err := p.kind.argument(p.t, separator, "")
	switch {
	case err != nil && p.kind == kindStr:
		return object.TypeErrorf("must be str or None, not %s", separator.TypeName())
	case err != nil:
		return err
	case sep == "":
		return object.ValueErrorf("empty separator")
	}
	count := textCount(p.s, sep, limit)
	if p.list, err = p.t.NewListCap(count + 1); err != nil {
		return err
	}
	from, to := 0, len(p.s)
	for ; count > 0 && err == nil; count-- {
		if backward {
			i := textLastIndex(p.s[:to], sep)
			err, to = p.add(i+len(sep), to), i
		} else {
			i := from + textIndex(p.s[from:], sep)
			err, from = p.add(from, i), i+len(sep)
		}
	}
	if err != nil {
		return err
	}
	return p.add(from, to)
}

// estimateWords is exact unless there are control characters or wide spaces.
func estimateWords(s string) int {
	count, previous := 0, uint32(1)
	for i := range len(s) {
		blank := (uint32(s[i]) - ' ' - 1) >> 31
		count += int(previous &^ blank)
		previous = blank
	}
	return count
}

func (p *textPieces) words(limit int) (err error) {
	room := limit + 1
	if limit >= 8 {
		room = min(estimateWords(p.s), limit)
	}
	p.list, err = p.t.NewListCap(room)
	for from := p.skip(0, true); from < len(p.s) && err == nil; limit-- {
		to := len(p.s)
		if limit > 0 {
			to = p.skip(from, false)
		}
		err, from = p.add(from, to), p.skip(to, true)
	}
	return err
}

func (p *textPieces) wordsBackward(limit int) (err error) {
	p.list = p.t.NewList(nil)
	for to := p.skipBack(len(p.s), true); to > 0 && err == nil; limit-- {
		from := 0
		if limit > 0 {
			from = p.skipBack(to, false)
		}
		err, to = p.add(from, to), p.skipBack(from, true)
	}
	return err
}

// allPrintable reports whether eight bytes are ASCII from the space up.
func allPrintable(s string) bool {
	word := binary.LittleEndian.Uint64([]byte(s))
	return (word|(word-0x2020202020202020))&0x8080808080808080 == 0
}

// lineEnd returns where the line from offset i ends, without and with its line break.
func (v *textView) lineEnd(i int) (end, next int) {
	s, breaks := v.s, uint64(bytesBreaks)
	if v.kind == kindStr {
		breaks = strBreaks
	}
	for ; i < len(s); i++ {
		for i+8 < len(s) && allPrintable(s[i:i+8]) {
			i += 8
		}
		for i+1 < len(s) && s[i]-' ' < utf8.RuneSelf-' ' {
			i++
		}
		switch c := s[i]; {
		case c == '\r' && strings.HasPrefix(s[i+1:], "\n"):
			return i, i + 2
		case inByteSet(breaks, c):
			return i, i + 1
		case v.wide && (c == 0xC2 || c == 0xE2):
			if r, size := object.DecodeRune(s[i:]); r == 0x85 || r == 0x2028 || r == 0x2029 {
				return i, i + size
			}
		}
	}
	return i, i
}

func (k textKind) splitLines(t *thread, a []value) (value, error) {
	keepEnds, err := t.Truth(a[1])
	if err != nil {
		return value{}, err
	}
	v, err := k.scan(t, a[0])
	if err != nil {
		return value{}, err
	}
	p := textPieces{textView: v, t: t, source: textChunks{s: v.s}}
	p.list, err = t.NewListCap(strings.Count(v.s, "\n") + 1)
	for from := 0; from < len(v.s) && err == nil; {
		end, next := v.lineEnd(from)
		if keepEnds {
			end = next
		}
		err, from = p.add(from, end), next
	}
	return object.Ref(p.list), err
}

func (k textKind) partition(t *thread, a []value, backward bool) (value, error) {
	v, sep, err := k.viewWith(t, a, "")
	if err != nil {
		return value{}, err
	}
	if sep == "" {
		return value{}, object.ValueErrorf("empty separator")
	}
	w := textWindow{s: v.s}
	switch i := w.index(t, sep, backward); {
	case i >= 0 && k == kindByteArray:
		return t.NewTuple(v.part(t, 0, i), k.make(t, sep), v.part(t, i+len(sep), len(v.s))), nil
	case i >= 0:
		return t.NewTuple(v.part(t, 0, i), a[1], v.part(t, i+len(sep), len(v.s))), nil
	case backward:
		return t.NewTuple(k.make(t, ""), k.make(t, ""), v.unchanged(t)), nil
	}
	return t.NewTuple(v.unchanged(t), k.make(t, ""), k.make(t, "")), nil
}
