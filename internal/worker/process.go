package worker

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/scratch"
)

// startTimeout allows for a machine that is badly overloaded.
const startTimeout = time.Minute

var errRetired = errors.New("it had no sessions")

// process is a worker, as the host sees it.
type process struct {
	sender
	pool *pool
	kill context.CancelCauseFunc
	temp *scratch.Dir // holds its sessions' /tmp; set before ready is closed

	ready chan struct{} // closed once it has greeted the host
	ended chan struct{} // closed once it has ended, and its frames have been handed out
	loss  error         // why it has

	// The lock of all pools guards these.
	sessions    map[uint32]*mailbox
	lastSession uint32
	used        int64 // of its capacity
	expiry      *time.Timer

	memoryChanged chan struct{}
}

func startProcess(owner *pool) *process {
	p := &process{
		pool: owner, sessions: map[uint32]*mailbox{},
		ready: make(chan struct{}), ended: make(chan struct{}), memoryChanged: make(chan struct{}, 1),
	}
	var life context.Context
	life, p.kill = context.WithCancelCause(context.Background())
	go func() {
		p.loss = p.live(life)
		p.kill(p.loss)
		owner.remove(p)
		close(p.ended)
	}()
	return p
}

// live runs the worker, and returns why it ended.
func (p *process) live(life context.Context) (err error) {
	if p.temp, err = scratch.Temp(false); err != nil {
		return err
	}
	defer func() { _ = p.temp.Remove() }() // the next process tries again
	stdin, input, err := os.Pipe()
	if err != nil {
		return err
	}
	defer input.Close()
	output, stdout, err := os.Pipe()
	if err != nil {
		return errors.Join(err, stdin.Close())
	}
	defer output.Close()
	p.to = input

	var log firstWords
	launch, err := p.pool.launch(p.tempDir())
	launch.Stdin, launch.Stdout, launch.Stderr = stdin, stdout, &log
	var exit Exit
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		if err == nil {
			exit, err = launch.run(life)
		}
		_, _ = stdin.Close(), stdout.Close()
	}()
	if failure := p.converse(bufio.NewReaderSize(output, 64<<10)); failure == protocol.ErrFrame {
		p.kill(failure)
	}
	// One that has only closed its output is of no more use.
	defer time.AfterFunc(5*time.Second, func() { p.kill(protocol.ErrFrame) }).Stop()
	<-exited
	return p.explain(context.Cause(life), exit, err, &log)
}

// tempDir is below the scratch directory, whose lock a worker must not reach.
func (p *process) tempDir() string { return p.temp.Path + string(os.PathSeparator) + "tmp" }

func (p *process) explain(killedFor error, exit Exit, err error, log *firstWords) error {
	switch {
	case killedFor == errRetired:
		return killedFor
	case killedFor != nil:
		err = killedFor
	case err != nil:
	case exit.OutOfMemory || exit.Status == exitOutOfMemory:
		err = fmt.Errorf("it passed its limit of %d MB of memory", p.pool.settings.HardLimit/1e6)
	case exit.Status < 0 || exit.Status > 128:
		err = errors.New("it was killed")
	default:
		err = fmt.Errorf("it ended with status %d", exit.Status)
	}
	// What it wrote may be about any of its sessions, so only the operator sees it.
	slog.Warn("sandboa: a worker process was lost", "reason", err, "stderr", log.String())
	return err
}

// converse greets the worker, and then hands each of its frames to the session that it is for.
func (p *process) converse(from *bufio.Reader) error {
	slow := time.AfterFunc(startTimeout, func() { p.kill(errors.New("it did not start within a minute")) })
	payload, _ := json.Marshal(p.pool.settings) // it has only numbers
	p.send(0, protocol.Frame{Kind: protocol.FrameOpen, Payload: payload})
	err := skipPast(from, greeting)
	slow.Stop()
	if err != nil {
		return err
	}
	close(p.ready)
	if p.pool.shared != nil {
		go p.keepInformed()
	}
	var current *mailbox
	for {
		f, err := protocol.ReadWorkerFrame(from)
		switch {
		case err != nil:
			return err
		case f.Kind == protocol.FrameSession:
			current = p.mailboxOf(f.ID)
		case f.Kind == protocol.FrameMemory && len(f.Payload) == 8:
			p.pool.record(p, int64(min(binary.BigEndian.Uint64(f.Payload), uint64(p.pool.settings.Capacity))))
		case current != nil && !current.put(f):
			return protocol.ErrFrame
		}
	}
}

func skipPast(from io.ByteReader, text string) error {
	const most = 1 << 20
	var seen []byte
	for len(seen) < len(text) || string(seen[len(seen)-len(text):]) != text {
		b, err := from.ReadByte()
		if err != nil {
			return err
		}
		if len(seen) == most {
			return protocol.ErrFrame
		}
		seen = append(seen, b)
	}
	return nil
}

// keepInformed tells the worker how much of its capacity it may not use, since others hold that part of their shared memory.
func (p *process) keepInformed() {
	for told := int64(0); ; {
		if withheld := p.pool.withheldFrom(p); withheld != told {
			p.send(0, memoryFrame(protocol.FrameWithhold, withheld))
			told = withheld
		}
		select {
		case <-p.memoryChanged:
		case <-p.ended:
			return
		}
	}
}

func (p *process) recheckMemory() {
	select {
	case p.memoryChanged <- struct{}{}:
	default:
	}
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// firstWords keeps the start of what a worker writes to stderr, which is where Go says why it gave up.
type firstWords struct {
	lock sync.Mutex
	text []byte
}

func (w *firstWords) Write(text []byte) (int, error) {
	const most = 2000
	w.lock.Lock()
	defer w.lock.Unlock()
	w.text = append(w.text, text[:min(len(text), most-len(w.text))]...)
	return len(text), nil
}

func (w *firstWords) String() string {
	w.lock.Lock()
	defer w.lock.Unlock()
	return strings.TrimSpace(string(w.text))
}
