package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/sandboa/sandboa/cli/internal/console"
)

// input is standard input with reads that can be given up. What such a read
// gets goes to the next, so that a cancelled question swallows no later line.
type input struct {
	source   io.Reader
	turn     chan struct{}
	inFlight chan chunk // nil unless a read of source has not been collected
	buffered []byte
	err      error
}

type chunk struct {
	data []byte
	err  error
}

var stdin = newInput(os.Stdin)

func newInput(source io.Reader) *input { return &input{source: source, turn: make(chan struct{}, 1)} }

func onTerminal() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd()))
}

func (in *input) fill(ctx context.Context) error {
	if in.inFlight == nil {
		in.inFlight = make(chan chunk, 1)
		go func(done chan<- chunk) {
			data := make([]byte, 32<<10)
			n, err := in.source.Read(data)
			done <- chunk{data[:n], err}
		}(in.inFlight)
	}
	select {
	case got := <-in.inFlight:
		in.inFlight, in.buffered, in.err = nil, append(in.buffered, got.data...), got.err
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// takeError reports an end of input once, as a terminal can be read again after Ctrl-D.
func (in *input) takeError() (err error) {
	err, in.err = in.err, nil
	return err
}

func (in *input) Read(into []byte) (int, error) {
	in.turn <- struct{}{}
	defer func() { <-in.turn }()
	for len(in.buffered) == 0 {
		if in.err != nil {
			return 0, in.takeError()
		}
		_ = in.fill(context.Background()) // it fails only by its context
	}
	n := copy(into, in.buffered)
	in.buffered = in.buffered[n:]
	return n, nil
}

// readLine returns the next line, without its ending.
func (in *input) readLine(ctx context.Context) (string, error) {
	in.turn <- struct{}{}
	defer func() { <-in.turn }()
	for searched := 0; ; {
		end := len(in.buffered)
		switch i := bytes.IndexByte(in.buffered[searched:], '\n'); {
		case i >= 0:
			end = searched + i + 1
		case end > console.MaxScriptBytes:
			return "", errors.New("a line of input is too long")
		case in.err == nil:
			if err := in.fill(ctx); err != nil {
				return "", err
			}
			searched = end
			continue
		case end == 0:
			return "", in.takeError()
		}
		line := string(in.buffered[:end])
		in.buffered = in.buffered[end:]
		return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), nil
	}
}
