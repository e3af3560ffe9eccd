package e2b

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
)

const (
	chunkBytes  = 32 << 10
	chunksAhead = 16
)

// input is a process's stdin. Each piece is a call of its own, which keeps them in order and is never made twice.
type input struct {
	box *box
	pid uint32
}

// feed sends all of stdin and then its end, or as much as the process wants.
func (in *input) feed(ctx context.Context, stdin io.Reader) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	chunks := make(chan []byte, chunksAhead)
	var unreadable error
	go func() {
		defer close(chunks)
		unreadable = readAhead(ctx, stdin, chunks)
	}()
	for data := range chunks {
		// What came during the last round trip shares the next.
		for range len(chunks) {
			data = append(data, <-chunks...)
		}
		if err := in.call(ctx, "SendInput", map[string]any{"input": map[string]any{"stdin": data}}); err != nil {
			return in.unlessUnwanted(err)
		}
	}
	if unreadable != nil {
		return unreadable
	}
	return in.unlessUnwanted(in.call(ctx, "CloseStdin", map[string]any{}))
}

func readAhead(ctx context.Context, stdin io.Reader, chunks chan<- []byte) error {
	buffer := make([]byte, chunkBytes)
	for ctx.Err() == nil {
		n, err := stdin.Read(buffer)
		if n > 0 {
			select {
			case chunks <- bytes.Clone(buffer[:n]):
			case <-ctx.Done():
			}
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return fmt.Errorf("reading a process's input: %w", err)
		}
	}
	return context.Cause(ctx)
}

// abandon ends the input of a process that nobody listens to any more. envd would leave it waiting for ever.
func (in *input) abandon() {
	ctx, cancel := context.WithTimeout(context.Background(), cancelGrace)
	defer cancel()
	_ = in.call(ctx, "CloseStdin", map[string]any{})
}

func (in *input) call(ctx context.Context, method string, message map[string]any) error {
	message["process"] = map[string]any{"pid": in.pid}
	return in.box.envd.call(ctx, request{method: http.MethodPost, path: processService + method, unhurried: true}, message, nil)
}

// unlessUnwanted passes over envd's errors for a process that has ended or has closed its input.
// A template keeps the envd that it was built with, and older ones have no code of their own for this.
func (in *input) unlessUnwanted(err error) error {
	answer := refused(err)
	older := (answer.code == "internal" || answer.code == "unknown") && strings.Contains(answer.message, "stdin")
	if err == nil || answer.code == "not_found" || answer.code == "failed_precondition" || older {
		return nil
	}
	return fmt.Errorf("input for the E2B sandbox %s was dropped, and may or may not have arrived: %w", in.box.id, err)
}
