package guest

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/sandboa/sandboa/internal/machine/mirror"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/sandbox"
)

// worker is one Python process, and the host's end of its streams.
type worker struct {
	host               *instance
	frames             chan protocol.Frame // closed after ended is
	ended              chan struct{}       // closed once the process has ended, and the fields below are set
	exit               sandbox.Exit
	err                error
	greeting           greeting
	hasCheckpointParts bool
	used               bool        // it has been given code or a checkpoint
	log                mirror.Tail // what it wrote outside the protocol

	input *io.PipeWriter
	kill  context.CancelCauseFunc
}

// startWorker runs Python in isolated mode, where neither the workspace nor the
// environment can supply a module. The source comes first on its input.
func (m *Machine) startWorker(i *instance) *worker {
	ctx, kill := context.WithCancelCause(context.Background())
	stdin, input := io.Pipe()
	output, stdout := io.Pipe()
	w := &worker{host: i, frames: make(chan protocol.Frame), ended: make(chan struct{}), input: input, kill: kill}
	load := fmt.Sprintf("import sys;exec(compile(sys.stdin.buffer.read(%d),'<sandboa>','exec'))", len(workerSource))
	command := sandbox.Command{
		Args: append([]string{"python3", "-I", "-c", load}, m.importPath()...), Env: m.env(),
		Stdin: io.MultiReader(strings.NewReader(workerSource), bytes.NewReader(workerParts()), stdin), Stdout: stdout, Stderr: &w.log,
	}
	go func() {
		defer close(w.ended)
		if w.exit, w.err = i.exec(ctx, command); ctx.Err() != nil {
			w.err = context.Cause(ctx)
		}
		_, _ = stdout.Close(), stdin.Close()
	}()
	go func() {
		defer close(w.frames)
		defer kill(nil)
		if err := w.relay(ctx, bufio.NewReaderSize(output, 64<<10)); err == protocol.ErrFrame {
			kill(err)
		}
		_ = output.Close()
		<-w.ended
	}()
	return w
}

func (w *worker) relay(ctx context.Context, from io.Reader) error {
	for {
		f, err := protocol.ReadWorkerFrame(from)
		if err != nil {
			return err
		}
		select {
		case w.frames <- f:
		case <-ctx.Done():
			return nil
		}
	}
}

// send blocks until the worker has taken the frame or has ended. A pipe keeps each write whole.
func (w *worker) send(f protocol.Frame) {
	_, _ = w.input.Write(f.Append(nil)) // the end of its frames tells of its death
}

func (w *worker) hasEnded() bool {
	select {
	case <-w.ended:
		return true
	default:
		return false
	}
}

// stop ends the process and its descendants, and waits for that.
func (w *worker) stop(cause error) {
	w.kill(cause)
	for range w.frames {
	}
}

// epitaph says how a worker ended.
func (w *worker) epitaph() string {
	if loss := w.host.loss(); loss != nil {
		return "the sandbox was lost: " + loss.Error()
	}
	how := fmt.Sprint("status ", w.exit.Code)
	if w.err != nil {
		how = w.err.Error()
	}
	return strings.TrimSpace(fmt.Sprintf("the Python process ended (%s)\n%s", how, &w.log))
}

// exception describes the death of a worker in the middle of a call.
func (w *worker) exception(config sandbox.Config) *sandbox.Exception {
	if w.exit.Limit != "" {
		return limitException(w.exit.Limit, config)
	}
	return &sandbox.Exception{Type: "SystemError", Message: w.epitaph()}
}

func limitException(limit sandbox.Limit, config sandbox.Config) *sandbox.Exception {
	types := map[sandbox.Limit]string{sandbox.TimeLimit: "TimeoutError", sandbox.CPULimit: "TimeoutError", sandbox.MemoryLimit: "MemoryError"}
	return &sandbox.Exception{Type: cmp.Or(types[limit], "OSError"), Message: explain(limit, config)}
}
