package e2b

import (
	"context"
	"fmt"
	"io"
	"math"
	"time"
)

// exchange is one request, and the body of its answer. It is given up when E2B has kept it
// waiting for too long at a time, so a large file or a long process has no limit as a whole.
type exchange struct {
	client   *client
	ctx      context.Context
	cancel   context.CancelCauseFunc
	patience time.Duration
	silence  *time.Timer // runs only while it is E2B's turn
	body     io.ReadCloser
}

func (c *client) newExchange(ctx context.Context, unhurried bool) *exchange {
	x := &exchange{client: c, patience: c.patience}
	if unhurried {
		x.patience = math.MaxInt64
	}
	x.ctx, x.cancel = context.WithCancelCause(ctx)
	x.silence = time.AfterFunc(x.patience, func() { x.cancel(fmt.Errorf("nothing came for %s", x.patience)) })
	return x
}

func (x *exchange) Read(buffer []byte) (int, error) {
	x.silence.Reset(x.patience)
	n, err := x.body.Read(buffer)
	x.silence.Stop()
	if err != nil && err != io.EOF {
		err = x.explain(err)
	}
	return n, err
}

func (x *exchange) Close() error {
	x.silence.Stop()
	if x.body != nil {
		x.body.Close()
	}
	x.cancel(nil)
	return nil
}

func (x *exchange) explain(err error) error {
	if x.ctx.Err() != nil {
		return context.Cause(x.ctx)
	}
	return x.client.redact(err) // it quotes an answer that is not HTTP
}

// upload is the body of a request, whose own slowness is not E2B's.
type upload struct {
	content  io.Reader
	exchange *exchange
}

func (u upload) Read(buffer []byte) (int, error) {
	u.exchange.silence.Stop()
	defer u.exchange.silence.Reset(u.exchange.patience)
	return u.content.Read(buffer)
}
