package io

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/osfile"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

// Sink is a file or a BytesIO, as the writer of an ending uses it. Its methods
// are those of [vfs.File]. They run no Python code, and pass no look to the writer.
type Sink interface {
	Await(e vfs.Ending) error
	Settled()
	Reserve(size int64) error
	WriteAt(data string, offset int64) error
	Cut(size int64) error
	Size() (int64, error)
	Position() int64
	MoveTo(offset int64)
}

// SinkOf returns the native stream that file's write method belongs to, or nil.
// So it sees through a wrapper such as NamedTemporaryFile's.
func SinkOf(t *thread, file value) (Sink, error) {
	stream, err := writerOf(t, file)
	if err != nil {
		return nil, err
	}
	buffer, isBuffered := stream.(*buffered)
	if isBuffered {
		stream = buffer.inner.Object()
	}
	switch s := stream.(type) {
	case *bytesIO:
		if !isBuffered {
			return &memorySink{t, s}, nil
		}
	case *fileIO:
		if s.file != nil && s.writable() && s.file.Regular() != nil {
			s.file.Regular().HoldsBack = nil // an archive decides for itself what can be seen
			return &fileSink{s.file.Regular(), s, buffer}, nil
		}
	}
	return nil, nil
}

func writerOf(t *thread, file value) (object.Object, error) {
	write, err := t.OptionalAttr(file, nameWrite)
	if method, ok := write.Object().(*object.BoundMethod); ok && err == nil {
		if native, ok := method.Func.Object().(*object.Builtin); ok && native.Name == "write" {
			return method.Self.Object(), nil
		}
	}
	return nil, err
}

// Show passes a look to the ending that is pending in a stream, if there is one.
func Show(t *thread, file value, look vfs.Look) error {
	sink, err := SinkOf(t, file)
	switch s := sink.(type) {
	case *memorySink:
		return s.stream.settle(look)
	case *fileSink:
		s.Show(look)
	}
	return err
}

// fileSink writes beneath a buffered stream, so it has to allow for what that has read ahead.
type fileSink struct {
	*vfs.File
	raw    *fileIO
	buffer *buffered // or nil
}

func (s *fileSink) Await(e vfs.Ending) error {
	if s.raw.file == nil {
		return object.ValueErrorf("write to closed file")
	}
	return s.File.Await(e)
}

func (s *fileSink) Position() int64 {
	if s.buffer == nil {
		return s.File.Position()
	}
	return s.File.Position() - int64(len(s.buffer.ahead()))
}

func (s *fileSink) MoveTo(offset int64) {
	if s.buffer != nil {
		s.buffer.chunk, s.buffer.used = "", 0
	}
	s.File.MoveTo(offset)
}

// memorySink reserves nothing: if the ending does not fit, it stays pending and the look raises MemoryError.
type memorySink struct {
	t      *thread
	stream *bytesIO
}

func (b *bytesIO) settle(look vfs.Look) error {
	if b.ending == nil || b.closed {
		return nil
	}
	return b.ending.Settle(look)
}

func (s *memorySink) Await(e vfs.Ending) error {
	b := s.stream
	if b.closed {
		return errClosed()
	}
	if b.ending != e {
		if err := b.settle(vfs.Final); err != nil {
			return err
		}
	}
	b.ending = e.(osfile.Ending)
	return nil
}

func (s *memorySink) Settled()            { s.stream.ending = nil }
func (*memorySink) Reserve(int64) error   { return nil }
func (s *memorySink) Position() int64     { return int64(s.stream.position) }
func (s *memorySink) MoveTo(offset int64) { s.stream.position = int(offset) }

func (s *memorySink) WriteAt(data string, offset int64) error {
	defer s.MoveTo(s.Position())
	s.MoveTo(offset)
	return s.stream.write(s.t, data)
}

func (s *memorySink) Cut(size int64) error {
	_, err := s.stream.truncate(s.t, []value{object.Ref(s.stream), object.Int64(size)})
	return err
}

func (s *memorySink) Size() (int64, error) {
	defer s.MoveTo(s.Position())
	_, err := s.stream.seek(s.t, []value{object.Ref(s.stream), object.Int(0), object.Int(seekEnd)})
	return s.Position(), err
}
