package compression

import (
	"bytes"

	"github.com/sandboa/sandboa/internal/py/object"
)

// StepsPerByte is about what compressing costs.
const StepsPerByte = 8

// MaxHeldBack bounds what an Encoder writes when it is finished.
const MaxHeldBack = 1 << 20

// Encoder writes one compressed stream to a buffer.
type Encoder interface {
	Write(data []byte)
	Finish()
	// Memory bounds what the encoder takes, at rest or at work, once it has been given more bytes.
	Memory(more int) int
}

// Format starts an Encoder. It allocates little until data comes.
type Format func(out *bytes.Buffer) Encoder

// Compressor is a BZ2Compressor or an LZMACompressor.
type Compressor struct {
	object.Header
	Format  Format
	typ     *object.Type
	encoder Encoder // nil once flushed
	output  bytes.Buffer
}

// NewCompressor returns an instance of typ, which DefineCompressor has defined.
func NewCompressor(t *thread, typ *object.Type, format Format) value {
	c := &Compressor{Format: format, typ: typ}
	c.encoder = format(&c.output)
	t.Note(c.size())
	return object.Ref(c)
}

// Type implements object.Object.
func (c *Compressor) Type() *object.Type { return c.typ }

// Walk implements object.Object.
func (c *Compressor) Walk(w *object.Walker) { w.Add(c.size()) }

func (c *Compressor) size() int {
	if c.encoder == nil {
		return 128
	}
	return 128 + c.output.Cap() + c.encoder.Memory(0)
}

// Feed gives an encoder a piece of data, or fails and gives it none.
func Feed(t *thread, e Encoder, piece string) error {
	if err := t.Charge(e.Memory(len(piece)) - e.Memory(0)); err != nil {
		return err
	}
	e.Write([]byte(piece))
	return nil
}

// DefineCompressor adds the methods of a Compressor to a type.
func DefineCompressor(d *object.TypeDef) {
	refusePickling(d)
	d.Method("compress(self, data, /)", func(t *thread, a []value) (value, error) {
		c := object.Self[*Compressor](a[0])
		data, err := t.BytesOf(a[1])
		if err != nil {
			return value{}, err
		}
		if c.encoder == nil {
			return value{}, object.ValueErrorf("Compressor has been flushed")
		}
		out := t.NewBuilder()
		for data != "" && out.Err() == nil {
			piece := data[:min(len(data), pieceSize)]
			data = data[len(piece):]
			out.Fail(t.Spend(StepsPerByte * len(piece)))
			if out.Err() == nil {
				out.Fail(Feed(t, c.encoder, piece))
			}
			out.WriteBytes(c.output.Bytes())
			c.output.Reset()
		}
		return out.Bytes()
	})
	d.Method("flush(self, /)", func(t *thread, a []value) (value, error) {
		c := object.Self[*Compressor](a[0])
		if c.encoder == nil {
			return value{}, object.ValueErrorf("Repeated call to flush()")
		}
		if err := t.Poll(); err != nil {
			return value{}, err
		}
		c.encoder.Finish()
		rest := c.output.String()
		c.encoder, c.output = nil, bytes.Buffer{}
		return t.NewBytes(rest), nil
	})
}
