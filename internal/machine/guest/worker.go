package guest

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/sandboa/sandboa/internal/machine/mirror"
	"github.com/sandboa/sandboa/sandbox"
)

// A frame is a kind, a 32-bit id and a 32-bit length, then that many bytes. worker.py has the same list.
const (
	// From the host.
	frameRun       = 'R'
	frameInterrupt = 'I'
	frameResult    = 'A'
	frameFailure   = 'F'
	// From the worker.
	frameReady  = 'h'
	frameStdout = 'o'
	frameStderr = 'e'
	frameCall   = 'c'
	frameCancel = 'x'
	frameImage  = 'p'
	frameValue  = 'v'
	frameDone   = 'd'

	headerBytes   = 9
	maxFrameBytes = 64 << 20
)

var errProtocol = errors.New("it sent something that the host does not understand")

type frame struct {
	kind    byte
	id      uint32
	payload []byte
}

// worker is one Python process, and the host's end of its streams.
type worker struct {
	host   *instance
	frames chan frame    // closed after ended is
	ended  chan struct{} // closed once the process has ended, and the fields below are set
	exit   sandbox.Exit
	err    error
	log    mirror.Tail // what it wrote outside the protocol

	input *io.PipeWriter
	kill  context.CancelCauseFunc
}

// startWorker runs Python in isolated mode, where neither the workspace nor the
// environment can supply a module. The source comes first on its input.
func (m *Machine) startWorker(i *instance) *worker {
	ctx, kill := context.WithCancelCause(context.Background())
	stdin, input := io.Pipe()
	output, stdout := io.Pipe()
	w := &worker{host: i, frames: make(chan frame), ended: make(chan struct{}), input: input, kill: kill}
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
		if err := w.relay(ctx, bufio.NewReaderSize(output, 64<<10)); err == errProtocol {
			kill(err)
		}
		_ = output.Close()
		<-w.ended
	}()
	return w
}

func (w *worker) relay(ctx context.Context, from io.Reader) error {
	header := make([]byte, headerBytes)
	for {
		if _, err := io.ReadFull(from, header); err != nil {
			return err
		}
		size := binary.BigEndian.Uint32(header[5:])
		if size > maxFrameBytes || !strings.ContainsRune("hoecxpvd", rune(header[0])) {
			return errProtocol
		}
		f := frame{header[0], binary.BigEndian.Uint32(header[1:]), make([]byte, size)}
		if _, err := io.ReadFull(from, f.payload); err != nil {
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
func (w *worker) send(f frame) {
	data := append(make([]byte, 0, headerBytes+len(f.payload)), f.kind)
	data = binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(data, f.id), uint32(len(f.payload)))
	_, _ = w.input.Write(append(data, f.payload...)) // the end of its frames tells of its death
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
