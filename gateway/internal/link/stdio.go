package link

import (
	"context"
	"errors"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/gateway/internal/stdio"
	"github.com/sandboa/sandboa/gateway/internal/wire"
)

// chatterBytes is how much is logged of a line that is no message, such as a banner.
const chatterBytes = 2000

// stdioConnection is the SDK's transport and connection to a process.
type stdioConnection struct {
	link  *Link
	lines *wire.Reader
}

func (l *Link) overStdio() (_ mcp.Transport, err error) {
	if l.process, err = stdio.Start(l.options.Command); err != nil {
		return nil, err
	}
	return l.reading(l.process, maxMessageBytes), nil
}

func (l *Link) reading(stdout io.Reader, limit int) *stdioConnection {
	lines := wire.NewReader(stdout, wire.Answers, limit)
	lines.Shared = true
	return &stdioConnection{l, lines}
}

func (c *stdioConnection) Connect(context.Context) (mcp.Connection, error) { return c, nil }

func (c *stdioConnection) SessionID() string { return "" }

func (c *stdioConnection) Close() error { return c.link.process.Close() }

func (c *stdioConnection) Read(context.Context) (jsonrpc.Message, error) {
	for {
		line, err := c.lines.Line(c.link.life)
		if err != nil {
			return nil, err
		}
		if !line.Versioned || line.ID == nil && line.HasError {
			c.link.options.Command.Chatter(string(line.Text[:min(len(line.Text), chatterBytes)]))
		} else if line.ID == nil && line.HasResult { // to skip it would leave its call waiting
			line.Release()
			return nil, errors.New("it sent an answer with no id")
		}
		if message := c.link.screen(line); message != nil {
			return jsonrpc.DecodeMessage(message)
		}
	}
}

func (c *stdioConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	out := c.link.prepare(ctx, text)
	defer c.link.sent(out)
	if out.exchange != nil {
		out.exchange.note(MaybeDelivered, nil)
	}
	err = c.link.process.WriteLine(ctx, out.pieces)
	if out.exchange != nil && errors.Is(err, stdio.ErrNotWritten) {
		out.exchange.note(Undelivered, nil)
	}
	return err
}
