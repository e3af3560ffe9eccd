package archivewriter

import (
	"github.com/sandboa/sandboa/internal/py/lib/compression"
	"github.com/sandboa/sandboa/internal/py/object"
)

// streamsFormat writes a bzip2 or xz file. Their encoders cannot be flushed, but a file may
// hold one stream after another. So the ending is the rest of a stream, and more data starts the next.
type streamsFormat struct{}

func defineStreams(d *object.TypeDef) {
	d.Method("start_streams(self, compressor, /)", method(func(w *writer, a []value) (value, error) {
		compressor, ok := a[0].Object().(*compression.Compressor)
		if !ok || w.format != nil {
			return value{}, object.ValueErrorf("the file cannot start with that")
		}
		m := &member{format: compressor.Format, isWhole: true, closed: true}
		m.encoder = m.format(&m.output)
		w.format, w.member = streamsFormat{}, m
		err := w.resume(0)
		if err != nil {
			w.abandon()
		}
		return object.None, err
	}))
}

func (streamsFormat) endingSize() int64                    { return 0 }
func (streamsFormat) checkSize(*thread, int64) error       { return nil }
func (streamsFormat) memory() int                          { return 0 }
func (streamsFormat) writeEnding(w *writer) (int64, error) { return w.end, nil }

func (streamsFormat) locate(w *writer, displaced bool) (err error) {
	w.end = w.sink.Position()
	if displaced {
		w.end, err = w.sink.Size()
	}
	return err
}

// addToStream is add for a member that has a format.
func (m *member) addToStream(t *thread, data string) error {
	if m.encoder == nil {
		m.encoder = m.format(&m.output)
	}
	if err := compression.Feed(t, m.encoder, data); err != nil {
		return err
	}
	m.unflushed += int64(len(data))
	return nil
}

func (m *member) endStream() {
	if m.encoder != nil {
		m.encoder.Finish()
		m.encoder, m.unflushed = nil, 0
	}
}
