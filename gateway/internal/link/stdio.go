package link

import (
	"bytes"
	"context"
	"errors"
	"hash/maphash"
	"io"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/gateway/internal/stdio"
	"github.com/sandboa/sandboa/gateway/internal/wire"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// chatterBytes is how much is logged of a line that is no message, such as a banner.
const chatterBytes = 2000

// stdioConnection is the SDK's transport and connection to a process.
type stdioConnection struct {
	link      *Link
	lines     *wire.Reader
	lastReply atomic.Uint64 // the hash of our latest answer to the server
}

var replySeed = maphash.MakeSeed()

func (l *Link) overStdio() (_ mcp.Transport, err error) {
	if l.process, err = stdio.Start(l.options.Command); err != nil {
		return nil, err
	}
	return l.reading(l.process, maxMessageBytes), nil
}

func (l *Link) reading(stdout io.Reader, limit int) *stdioConnection {
	lines := wire.NewReader(stdout, wire.Answers, limit)
	lines.Shared = true
	return &stdioConnection{link: l, lines: lines}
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
		if !line.Versioned {
			c.skipStray(line)
		}
		if !line.Versioned || line.ID == nil && line.HasError {
			c.link.options.Command.Chatter(string(line.Text[:min(len(line.Text), chatterBytes)]))
		} else if line.ID == nil && line.HasResult { // to skip it would leave its call waiting
			line.Release()
			return nil, errors.New("it sent an answer with no id")
		}
		if message := c.link.screen(line, nil); message != nil {
			return jsonrpc.DecodeMessage(message)
		}
	}
}

// skipStray finds a message after text that had no line break. A server that logs
// what it reads writes such lines too, so what may be a message of ours is passed over.
func (c *stdioConnection) skipStray(line *wire.Message) {
	text, outline := line.Text, line.Outline
	stray := line.SkipStray()
	if stray == nil {
		return
	}
	isAnswer := line.Method == nil && line.ID != nil && (line.HasResult || line.HasError)
	if isAnswer && maphash.Bytes(replySeed, line.Text) != c.lastReply.Load() || onlyServersSend(line.Method) {
		c.link.options.Command.Chatter(string(stray[:min(len(stray), chatterBytes)]))
		return
	}
	line.Text, line.Outline = text, outline
}

func onlyServersSend(method rawjson.Value) bool {
	return method.Is("ping") || method.Is(elicit) || method.Is(listRoots) || bytes.HasSuffix(method, []byte(`/list_changed"`))
}

func (c *stdioConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	out := c.link.prepare(ctx, text)
	defer c.link.sent(out)
	if out.reply != nil {
		c.lastReply.Store(maphash.Bytes(replySeed, text))
	}
	if out.exchange != nil {
		out.exchange.note(MaybeDelivered, nil)
	}
	err = c.link.process.WriteLine(ctx, out.pieces)
	if out.exchange != nil && errors.Is(err, stdio.ErrNotWritten) {
		out.exchange.note(Undelivered, nil)
	}
	return err
}
