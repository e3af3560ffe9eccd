package wire

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
)

const (
	bufferBytes = 16 << 10
	// skipFactor times the limit is how far a refused message is followed, in case it never ends.
	skipFactor = 4
)

// Reader reads the messages of one stream.
type Reader struct {
	source *bufio.Reader
	pool   *Pool
	limit  int
	// Shared says that the stream carries other calls too. A refused message is then
	// read to its end, and dropped as it comes; otherwise reading stops at the refusal.
	Shared bool
}

// NewReader returns a reader of messages of up to limit bytes.
func NewReader(source io.Reader, pool *Pool, limit int) *Reader {
	return &Reader{source: bufio.NewReaderSize(source, bufferBytes), pool: pool, limit: limit}
}

func (r *Reader) newMessage() *Message { return &Message{loan: loan{pool: r.pool}} }

// add returns an error if the stream is to be given up.
func (r *Reader) add(ctx context.Context, m *Message, piece []byte) error {
	m.add(ctx, piece, r.limit)
	if m.Refused != nil && (!r.Shared || m.size/skipFactor > r.limit || ctx.Err() != nil) {
		return m.Refused
	}
	return nil
}

// addLine adds the line of which a piece has been read, with the error that came with it.
func (r *Reader) addLine(ctx context.Context, m *Message, piece []byte, err error) error {
	for {
		if err := r.add(ctx, m, piece); err != nil {
			return err
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
		piece, err = r.source.ReadSlice('\n')
	}
}

// Line returns the next line, or [io.EOF].
func (r *Reader) Line(ctx context.Context) (*Message, error) {
	m := r.newMessage()
	piece, err := r.source.ReadSlice('\n')
	err = r.addLine(ctx, m, piece, err)
	if err != nil && (!errors.Is(err, io.EOF) || m.size == 0) {
		m.Release()
		return nil, err
	}
	return m.finish(), nil
}

// Rest returns all that is left of the stream.
func (r *Reader) Rest(ctx context.Context) (*Message, error) {
	m := r.newMessage()
	for {
		piece, err := r.source.ReadSlice(0) // which JSON never has
		err = r.addLine(ctx, m, piece, err)
		if errors.Is(err, io.EOF) {
			return m.finish(), nil
		}
		if err != nil {
			m.Release()
			return nil, err
		}
	}
}

// Event is a server-sent event. Data is never nil.
type Event struct {
	Name, ID, Retry string
	Data            *Message
}

// Event returns the next server-sent event, or [io.EOF].
func (r *Reader) Event(ctx context.Context) (Event, error) {
	event := Event{Data: r.newMessage()}
	for begun := false; ; {
		piece, err := r.source.ReadSlice('\n')
		blank := len(bytes.TrimRight(piece, "\r\n")) == 0
		field, value, _ := bytes.Cut(bytes.TrimPrefix(piece, []byte(byteOrderMark)), []byte(":"))
		begun = begun || !blank && len(field) > 0
		switch string(field) {
		case "data":
			err = r.addLine(ctx, event.Data, value, err)
		case "event":
			event.Name = string(bytes.TrimSpace(value))
		case "id":
			event.ID = string(bytes.TrimSpace(value))
		case "retry":
			event.Retry = string(bytes.TrimSpace(value))
		}
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = r.source.ReadSlice('\n')
		}
		switch {
		case begun && (blank && err == nil || errors.Is(err, io.EOF)):
			event.Data.finish()
			return event, nil
		case err != nil:
			event.Data.Release()
			return Event{}, err
		}
	}
}
