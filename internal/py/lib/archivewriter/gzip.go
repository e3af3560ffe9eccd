package archivewriter

import (
	"encoding/binary"

	"github.com/sandboa/sandboa/internal/py/object"
)

// gzipFormat writes one member at the file's position, wherever the script has moved that.
type gzipFormat struct{ header string }

func defineGzip(d *object.TypeDef) {
	d.Method("start_gzip(self, header, level, /)", method(func(w *writer, a []value) (value, error) {
		header, err := w.t.BytesOf(a[0])
		if err != nil {
			return value{}, err
		}
		level, err := w.t.ToInt(a[1])
		if err != nil {
			return value{}, err
		}
		m, err := newMember(w.t, header, object.Int(level))
		if err != nil {
			return value{}, err
		}
		m.isWhole, w.format, w.member = true, &gzipFormat{header}, m
		err = w.resume(0)
		if err == nil {
			err = w.drain()
		}
		if err != nil {
			w.abandon()
		}
		return object.None, err
	}))
}

func (*gzipFormat) endingSize() int64              { return int64(len(lastBlock)) + 8 }
func (*gzipFormat) checkSize(*thread, int64) error { return nil }
func (g *gzipFormat) memory() int                  { return len(g.header) }

func (*gzipFormat) writeEnding(w *writer) (int64, error) {
	m := w.member
	ending := binary.LittleEndian.AppendUint32([]byte(m.closing()), m.checksum)
	ending = binary.LittleEndian.AppendUint32(ending, uint32(m.size))
	return w.end + int64(len(ending)), w.sink.WriteAt(string(ending), w.end)
}

// locate leaves a displaced member as it is, and starts another after all that the file has now.
func (g *gzipFormat) locate(w *writer, displaced bool) error {
	if !displaced {
		w.end = w.sink.Position()
		return nil
	}
	size, err := w.sink.Size()
	if err != nil {
		return err
	}
	m := w.member
	m.rest()
	m.output.WriteString(g.header)
	m.checksum, m.size, w.end = 0, 0, size
	return nil
}
