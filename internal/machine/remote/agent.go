package remote

import (
	"bufio"
	"context"
	_ "embed" // the agent's source
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sandboa/sandboa/internal/machine/mirror"
	"github.com/sandboa/sandboa/sandbox"
)

//go:embed agent.py
var agentSource string

// A frame is a kind and a 32-bit length, then that many bytes. agent.py has the same list.
const (
	// From the host.
	frameExec     = 'X'
	frameInput    = 'I'
	frameInputEnd = 'Z'
	frameKill     = 'K'
	frameQuit     = 'Q'
	// From the agent.
	frameReady  = 'h'
	frameStdout = 'o'
	frameStderr = 'e'
	frameTaken  = 'a' // one input frame has been passed on
	frameDone   = 'd'

	headerBytes   = 5
	maxFrameBytes = 256 << 10
	// inputWindow is how many input frames may wait in the agent, which always reads so that it can be told to kill.
	inputWindow = 4

	startTimeout   = time.Minute
	statusNotFound = 127
)

var (
	errNoPython = errors.New("the guest has no Python")
	errProtocol = errors.New("the sandbox sent something that the host does not understand")
)

// agent is one process of agent.py, and the host's end of its streams. It runs one command at a time.
type agent struct {
	input  *io.PipeWriter
	output *bufio.Reader
	drop   func() // gives up the streams

	ended   chan struct{}
	failure error // set before ended is closed
}

// startAgent sends the source first on the agent's input.
func startAgent(ctx context.Context, box Box, settings string) (*agent, error) {
	life, end := context.WithCancel(context.Background())
	stdin, input := io.Pipe()
	output, stdout := io.Pipe()
	a := &agent{input: input, output: bufio.NewReaderSize(output, 64<<10), ended: make(chan struct{})}
	a.drop = func() {
		end()
		_, _ = input.Close(), output.Close()
	}
	load := fmt.Sprintf("import sys;sys.version_info<(3,7)and sys.exit(%d);exec(compile(sys.stdin.buffer.read(%d),'<agent>','exec'))",
		statusNotFound, len(agentSource))
	args := []string{"sh", "-c", `exec python3 -I -S -c "$0" "$1"`, load, settings}
	go func() {
		var log mirror.Tail
		status, err := box.Run(life, args, io.MultiReader(strings.NewReader(agentSource), stdin), stdout, &log)
		switch a.failure = err; {
		case err != nil:
		case status == statusNotFound:
			a.failure = errNoPython
		default:
			a.failure = errors.New(strings.TrimSpace(fmt.Sprintf("the process that supervises the sandbox's commands ended (status %d)\n%s", status, &log)))
		}
		close(a.ended)
		_, _ = stdout.Close(), stdin.Close()
		end()
	}()

	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, errors.New("the sandbox did not start a process within a minute"))
	defer cancel()
	stop := context.AfterFunc(ctx, a.drop)
	kind, _, err := a.receive()
	if !stop() {
		err = context.Cause(ctx)
	} else if err == nil && kind != frameReady {
		err = errProtocol
	}
	if err != nil {
		a.drop()
		return nil, err
	}
	return a, nil
}

func (a *agent) hasEnded() bool {
	select {
	case <-a.ended:
		return true
	default:
		return false
	}
}

// dismiss has an idle agent exit, which not every box does for it when the streams are dropped.
func (a *agent) dismiss() {
	defer a.drop()
	defer time.AfterFunc(time.Second, a.drop).Stop()
	a.send(frameQuit, nil)
	_, _ = io.Copy(io.Discard, a.output)
}

// send blocks until the frame is taken or the agent has ended, which receive reports. A pipe keeps each write whole.
func (a *agent) send(kind byte, payload []byte) {
	_, _ = a.input.Write(append(binary.BigEndian.AppendUint32([]byte{kind}, uint32(len(payload))), payload...))
}

func (a *agent) receive() (kind byte, payload []byte, err error) {
	header := make([]byte, headerBytes)
	if _, err = io.ReadFull(a.output, header); err == nil {
		size := binary.BigEndian.Uint32(header[1:])
		if size > maxFrameBytes {
			return 0, nil, errProtocol
		}
		payload = make([]byte, size)
		_, err = io.ReadFull(a.output, payload)
	}
	if err != nil && a.hasEnded() {
		err = a.failure
	}
	return header[0], payload, err
}

// report is the agent's last word on a command.
type report struct {
	sandbox.Exit
	// Missing and Failure tell why it did not start.
	Missing bool
	Failure string
}

// run returns an error only if the agent can be used no more.
func (a *agent) run(ctx context.Context, command sandbox.Command) (done report, err error) {
	request, err := json.Marshal(map[string]any{
		"Args": command.Args, "Env": command.Env, "Input": command.Stdin != nil,
		// Our own copying is checked beforehand, and must go on whatever the guest has written.
		"WatchDisk": !mirror.InShell(ctx),
	})
	if err != nil {
		return done, err
	}
	turn := &turn{agent: a, window: make(chan struct{}, inputWindow), over: make(chan struct{})}
	started := make(chan struct{})
	go func() {
		turn.send(frameExec, request)
		close(started)
		if command.Stdin != nil {
			turn.feed(command.Stdin)
		}
	}()
	defer context.AfterFunc(ctx, func() {
		defer time.AfterFunc(endGrace, a.drop).Stop()
		<-started
		turn.send(frameKill, nil)
		<-turn.over
	})()

	if done, err = turn.serve(command); err != nil {
		if a.drop(); ctx.Err() != nil {
			err = errors.New("the sandbox did not end a process when it was told to")
		}
	}
	turn.finish()
	return done, err
}

// turn is one command's use of an agent. What it sends once it is over goes nowhere.
type turn struct {
	agent  *agent
	window chan struct{} // holds a token for each input frame that waits in the agent
	lock   sync.Mutex
	over   chan struct{}
}

func (t *turn) send(kind byte, payload []byte) {
	t.lock.Lock()
	defer t.lock.Unlock()
	select {
	case <-t.over:
	default:
		t.agent.send(kind, payload)
	}
}

func (t *turn) finish() {
	defer time.AfterFunc(endGrace, t.agent.drop).Stop() // a send may be stuck
	t.lock.Lock()
	defer t.lock.Unlock()
	close(t.over)
}

func (t *turn) feed(input io.Reader) {
	buffer := make([]byte, maxFrameBytes)
	for {
		select {
		case t.window <- struct{}{}:
		case <-t.over:
			return
		}
		n, err := input.Read(buffer)
		if n > 0 || err == nil {
			t.send(frameInput, buffer[:n])
		}
		if err != nil {
			t.send(frameInputEnd, nil)
			return
		}
	}
}

func (t *turn) serve(command sandbox.Command) (done report, err error) {
	for {
		kind, payload, err := t.agent.receive()
		if err != nil {
			return done, err
		}
		switch kind {
		case frameStdout:
			_, _ = command.Stdout.Write(payload) // a writer that fails ends the context, if it cares to
		case frameStderr:
			_, _ = command.Stderr.Write(payload)
		case frameTaken:
			select {
			case <-t.window:
			default:
			}
		case frameDone:
			limits := []sandbox.Limit{"", sandbox.MemoryLimit, sandbox.ProcessLimit, sandbox.DiskLimit, sandbox.CPULimit}
			if json.Unmarshal(payload, &done) != nil || !slices.Contains(limits, done.Limit) {
				return done, errProtocol
			}
			return done, nil
		default:
			return done, errProtocol
		}
	}
}
