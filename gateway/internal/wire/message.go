// Package wire reads JSON-RPC messages as bytes, within a limit for each and a pool for all.
//
// The MCP SDK decodes whatever it is given into maps, several times over, at up to 75
// times its size. So the transports read messages here, and give the SDK small stand-ins.
package wire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
)

// chunkBytes is the step in which a message grows. The first is not taken from the pool, so small messages never wait.
const chunkBytes = 64 << 10

// TooLargeError refuses a message of more than Limit bytes.
type TooLargeError struct{ Limit int }

func (e TooLargeError) Error() string {
	return fmt.Sprintf("the message is larger than the limit of %d MB", e.Limit>>20)
}

// Message is what a peer sent as one message. It may not be JSON. Whoever has it last must release it.
type Message struct {
	Outline
	// Text is nil if the message was refused, and Refused then says why.
	Text    []byte
	Refused error

	loan   loan
	chunks [][]byte
	size   int
}

// Release gives the message's bytes back to the pool. It may be called again, and on nil.
func (m *Message) Release() {
	if m != nil && m.loan.pool != nil {
		m.loan.repay()
	}
}

// add takes the next piece. Chunks, joined once, cost twice the message; a growing slice would cost five times.
func (m *Message) add(ctx context.Context, piece []byte, limit int) {
	m.scan(piece)
	m.size += len(piece)
	if m.Refused == nil && m.size > limit {
		m.refuse(TooLargeError{limit})
	}
	for m.Refused == nil && len(piece) > 0 {
		if len(m.chunks) == 0 {
			m.chunks = append(m.chunks, nil)
		} else if len(m.chunks[len(m.chunks)-1]) == chunkBytes {
			if err := m.loan.grow(ctx, chunkBytes); err != nil {
				m.refuse(err)
				return
			}
			m.chunks = append(m.chunks, make([]byte, 0, chunkBytes))
		}
		last := &m.chunks[len(m.chunks)-1]
		fits := min(len(piece), chunkBytes-len(*last))
		*last, piece = append(*last, piece[:fits]...), piece[fits:]
	}
}

func (m *Message) refuse(why error) {
	m.Refused, m.chunks = why, nil
	m.Release()
}

func (m *Message) finish() *Message {
	if len(m.chunks) == 1 {
		m.Text = m.chunks[0]
	} else if m.chunks != nil {
		m.Text = bytes.Join(m.chunks, nil)
	}
	m.Text, m.chunks = bytes.TrimSpace(bytes.TrimPrefix(m.Text, []byte(byteOrderMark))), nil
	return m
}

// IsRefusal reports whether a read ended because of the message's size, and not because its stream broke.
func IsRefusal(err error) bool { return errors.As(err, new(TooLargeError)) || errors.Is(err, ErrBusy) }
