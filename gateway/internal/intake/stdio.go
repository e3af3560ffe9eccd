package intake

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/sandboa/sandboa/gateway/internal/wire"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// maxUnanswered is how many of a client's messages may wait for their answers before no more are read.
const maxUnanswered = 1024

// Stream is a client on stdio, as the SDK is to see it. A message that is
// refused gets an error, where the SDK would have ended the connection.
type Stream struct {
	desk   *Desk
	lines  *wire.Reader
	unread []byte
	slots  chan struct{}
	life   context.Context
	end    context.CancelFunc

	writing sync.Mutex
	output  io.Writer

	lock       sync.Mutex
	unanswered map[jsonrpc.ID]*delivery
}

// Stream returns the stream of a client. To close it leaves input and output open.
func (d *Desk) Stream(input io.Reader, output io.Writer) *Stream {
	s := &Stream{desk: d, output: output, slots: make(chan struct{}, maxUnanswered), unanswered: map[jsonrpc.ID]*delivery{}}
	s.lines = wire.NewReader(input, wire.Requests, maxRequestBytes)
	s.lines.Shared = true
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

func (s *Stream) Read(buffer []byte) (int, error) {
	for len(s.unread) == 0 {
		line, err := s.lines.Line(s.life)
		if err != nil {
			return 0, err
		}
		if err := s.take(line); err != nil {
			return 0, err
		}
	}
	n := copy(buffer, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *Stream) take(line *wire.Message) error {
	if len(line.Text) == 0 && line.Refused == nil {
		line.Release()
		return nil
	}
	v, err := s.desk.accept(line)
	if err != nil {
		return s.write(net.Buffers{wire.Failure(line.ID, jsonrpc.CodeInvalidRequest, err), []byte("\n")})
	}
	if v.requests == nil {
		v.close()
	} else if err := s.await(v); err != nil {
		v.close()
		if s.life.Err() != nil {
			return io.EOF
		}
		return s.write(net.Buffers{wire.Failure(nil, jsonrpc.CodeInvalidRequest, err), []byte("\n")}) // the id is another request's
	}
	s.unread = append(v.shown, '\n')
	return nil
}

// await notes that a delivery's requests will be answered. The SDK answers a batch in one message.
func (s *Stream) await(v *delivery) error {
	select {
	case s.slots <- struct{}{}:
	case <-s.life.Done():
		return s.life.Err()
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.life.Err() != nil || slices.ContainsFunc(v.requests, func(id jsonrpc.ID) bool { return s.unanswered[id] != nil }) {
		<-s.slots
		return errors.New("a request with this id is in progress")
	}
	for _, id := range v.requests {
		s.unanswered[id] = v
	}
	return nil
}

// answered returns the delivery that a request was part of, if it was unanswered until now.
func (s *Stream) answered(id jsonrpc.ID) *delivery {
	s.lock.Lock()
	defer s.lock.Unlock()
	v := s.unanswered[id]
	if v != nil {
		for _, id := range v.requests {
			delete(s.unanswered, id)
		}
	}
	return v
}

// Write relies on the SDK to write each message in one piece.
func (s *Stream) Write(text []byte) (int, error) {
	message := rawjson.Value(bytes.TrimSpace(text))
	for first := range message.Items() {
		message = first
		break
	}
	pieces := net.Buffers{text}
	var v *delivery
	if message.Get("method") == nil { // the gateway's own requests have ids too
		v = s.answered(wire.ID(message.Get("id")))
	}
	if v != nil {
		defer func() { <-s.slots }()
		defer v.close()
		pieces = v.expand(text)
	}
	if err := s.write(pieces); err != nil {
		return 0, err
	}
	return len(text), nil
}

func (s *Stream) write(pieces net.Buffers) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	_, err := pieces.WriteTo(s.output)
	return err
}

// Close gives up the requests that have no answer.
func (s *Stream) Close() error {
	s.end()
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, v := range s.unanswered {
		for _, id := range v.requests {
			delete(s.unanswered, id)
		}
		v.close()
	}
	return nil
}
