package archivewriter

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

var (
	nameSeek     = object.StaticStr("seek")
	nameTell     = object.StaticStr("tell")
	nameTruncate = object.StaticStr("truncate")
	nameWrite    = object.StaticStr("write")
)

// objectSink writes through the methods of any file object. It never asks for
// the ending, so the writer never has to take one back.
type objectSink struct {
	t    *thread
	file value
	// Unless seekable is set, the writer only ever writes at position.
	seekable bool
	position int64
}

func (*objectSink) Await(vfs.Ending) error { return nil }
func (*objectSink) Settled()               {}
func (*objectSink) Reserve(int64) error    { return nil }
func (s *objectSink) Size() (int64, error) { return s.position, nil }
func (s *objectSink) Position() int64      { return s.position }
func (s *objectSink) MoveTo(offset int64)  { s.position = offset }

func (s *objectSink) WriteAt(data string, offset int64) error {
	if data == "" {
		return nil
	}
	t := s.t
	defer t.CloseScope(t.OpenScope())
	if s.seekable {
		position, err := t.CallMethod(s.file, nameTell)
		if err == nil && !position.Is(object.Int64(offset)) {
			_, err = t.CallMethod(s.file, nameSeek, object.Int64(offset))
		}
		if err != nil {
			return err
		}
	}
	_, err := t.CallMethod(s.file, nameWrite, t.NewBytes(data))
	return err
}

func (s *objectSink) Cut(size int64) error {
	_, err := s.t.CallMethod(s.file, nameTruncate, object.Int64(size))
	return err
}
