package compression

import (
	"math"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// Decoder reads one compressed stream, which arrives in pieces.
type Decoder interface {
	// Decode takes from the start of in, and fills the start of out. It does a bounded amount of
	// work. If it neither takes nor fills, it needs a longer in, or an out that is not empty.
	// What it leaves of in is offered again.
	Decode(t *thread, in string, out []byte) (taken, filled int, err error)
	// Ended reports whether the whole stream has been taken and handed out.
	Ended() bool
	Memory() int
}

// Decompressor is a BZ2Decompressor or an LZMADecompressor.
type Decompressor struct {
	object.Header
	Decoder Decoder
	typ     *object.Type
	// input has what the decoder has not taken, from offset on.
	input      strings.Builder
	offset     int
	needsInput bool
	// damaged is the class of the error that the decoder failed with. Its state is then of no use.
	damaged *object.Type
}

// NewDecompressor returns an instance of typ, which DefineDecompressor has defined.
func NewDecompressor(t *thread, typ *object.Type, decoder Decoder) value {
	d := &Decompressor{Decoder: decoder, typ: typ, needsInput: true}
	t.Note(d.size())
	return object.Ref(d)
}

// Type implements object.Object.
func (d *Decompressor) Type() *object.Type { return d.typ }

// Walk implements object.Object.
func (d *Decompressor) Walk(w *object.Walker) { w.Add(d.size()) }

func (d *Decompressor) size() int { return 128 + d.input.Cap() + d.Decoder.Memory() }

func (d *Decompressor) held() string { return d.input.String()[d.offset:] }

// hold adds to the input. It drops what has been taken once that is half of it, which keeps the copying linear.
func (d *Decompressor) hold(t *thread, data string) error {
	if rest := d.held(); d.offset > len(rest) {
		d.input.Reset()
		d.input.WriteString(rest)
		d.offset = 0
	}
	if d.input.Len()+len(data) > d.input.Cap() {
		if err := t.Charge(2*d.input.Cap() + len(data)); err != nil {
			return err
		}
		d.input.Grow(len(data))
	}
	d.input.WriteString(data)
	return nil
}

func (d *Decompressor) decompress(t *thread, data string, limit int) (value, error) {
	if err := d.hold(t, data); err != nil {
		return value{}, err
	}
	out := t.NewBuilder()
	piece := make([]byte, min(limit, 512))
	d.needsInput = false
	for !d.Decoder.Ended() && out.Err() == nil {
		room := piece[:min(len(piece), limit-out.Len())]
		taken, filled, err := d.Decoder.Decode(t, d.held(), room)
		if err != nil {
			if e, ok := err.(*object.Exception); ok { // a limit's error leaves the decoder sound
				d.damaged = e.Type()
			}
			return value{}, err
		}
		d.offset += taken
		out.WriteBytes(room[:filled])
		out.Fail(t.Spend(1 + taken + filled))
		if taken+filled == 0 {
			d.needsInput = len(room) > 0 && !d.Decoder.Ended()
			break
		}
		if filled == len(piece) && len(piece) < min(limit, pieceSize) {
			piece = make([]byte, 4*len(piece))
		}
	}
	if err := d.hold(t, ""); err != nil {
		return value{}, err
	}
	return out.Bytes()
}

// DefineDecompressor adds the methods of a Decompressor to a type. atEnd is the complaint at data after the stream.
func DefineDecompressor(d *object.TypeDef, atEnd string) {
	self := object.Self[*Decompressor]
	refusePickling(d)
	d.Getter("eof", func(_ *thread, v value) (value, error) { return object.Bool(self(v).Decoder.Ended()), nil })
	d.Getter("needs_input", func(_ *thread, v value) (value, error) { return object.Bool(self(v).needsInput), nil })
	d.Getter("unused_data", func(t *thread, v value) (value, error) {
		out := t.NewBuilder()
		if self(v).Decoder.Ended() {
			out.WriteString(self(v).held())
		}
		return out.Bytes()
	})
	d.Method("decompress(self, /, data, max_length=-1)", func(t *thread, a []value) (value, error) {
		d := self(a[0])
		data, err := t.BytesOf(a[1])
		if err != nil {
			return value{}, err
		}
		limit, err := t.ToInt(a[2])
		switch {
		case err != nil:
			return value{}, err
		case d.Decoder.Ended():
			return value{}, object.Errorf(object.EOFError, "%s", atEnd)
		case d.damaged != nil:
			return value{}, object.Errorf(d.damaged, "Decompressor is unusable after a previous error")
		case limit < 0:
			limit = math.MaxInt
		}
		return d.decompress(t, data, limit)
	})
}
