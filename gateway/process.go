package gateway

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// exitGrace is how long a server has to exit after its input closes, and again after it is asked to.
const exitGrace = time.Second

var (
	errNotWritten      = errors.New("it is not reading its input")
	errMessageTooLarge = fmt.Errorf("it sent a message of more than %d MB", maxMessageBytes>>20)
)

// process is a stdio server, as the SDK's transport and connection. Unlike the
// SDK's own, it skips banners on stdout, gives up a write that the server does
// not take, and ends the server's children with it.
type process struct {
	command *exec.Cmd
	family  *family
	stdin   io.WriteCloser
	stdout  *os.File
	lines   *bufio.Scanner
	stderr  *tail
	chatter func(line string)
	writing chan struct{} // holds a token during a write
	exited  chan struct{}
	closing sync.Once
}

func startProcess(server Server, chatter func(line string)) (*process, error) {
	p := &process{stderr: &tail{each: chatter}, chatter: chatter, writing: make(chan struct{}, 1), exited: make(chan struct{})}
	if server.Dir != "" { // exec would blame the command
		if _, err := os.Stat(server.Dir); err != nil {
			return nil, fmt.Errorf("its working directory: %w", err)
		}
	}
	p.command = exec.Command(locate(server), server.Args...)
	p.command.Dir, p.command.Env = server.Dir, environment(server.Env)
	p.command.Stderr, p.command.WaitDelay = p.stderr, exitGrace/4
	stdout, theirs, err := os.Pipe() // not StdoutPipe, which Wait closes before all is read
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	p.stdout, p.command.Stdout = stdout, theirs
	if p.stdin, err = p.command.StdinPipe(); err == nil {
		p.family, err = startFamily(p.command)
	}
	if err != nil {
		_ = stdout.Close()
		return nil, err
	}
	p.lines = bufio.NewScanner(stdout)
	p.lines.Buffer(make([]byte, 64<<10), maxMessageBytes)
	go func() {
		_ = p.command.Wait()
		p.family.kill() // a child that is left could hold stdout open
		close(p.exited)
	}()
	return p, nil
}

// locate looks for a bare command on the server's own PATH, if it has one.
func locate(server Server) string {
	if filepath.Base(server.Command) == server.Command {
		for _, dir := range filepath.SplitList(server.Env["PATH"]) {
			if path, err := exec.LookPath(filepath.Join(dir, server.Command)); err == nil && filepath.IsAbs(path) {
				return path
			}
		}
	}
	return server.Command
}

func environment(own map[string]string) []string {
	entries := []string{} // nil would pass on all of ours
	for name := range strings.FieldsSeq(inheritedVariables) {
		if value, ok := os.LookupEnv(name); ok {
			entries = append(entries, name+"="+value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(own)) {
		entries = append(entries, name+"="+own[name])
	}
	return entries
}

func (p *process) Connect(context.Context) (mcp.Connection, error) { return p, nil }

func (p *process) SessionID() string { return "" }

func (p *process) Read(context.Context) (jsonrpc.Message, error) {
	for p.lines.Scan() {
		line := bytes.TrimPrefix(p.lines.Bytes(), []byte("\uFEFF"))
		message, err := jsonrpc.DecodeMessage(bytes.Clone(line))
		if err == nil {
			return message, nil
		}
		// To skip an answer would leave its call waiting.
		if value, _ := rawjson.Parse(line); value.Get("jsonrpc") != nil && value.Get("result") != nil {
			return nil, fmt.Errorf("it sent an answer that cannot be read: %w", err)
		}
		p.chatter(string(line[:min(len(line), tailBytes)]))
	}
	if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
		return nil, errMessageTooLarge
	}
	return nil, p.ending()
}

func (p *process) ending() error {
	if p.exitsWithin(exitGrace) {
		return fmt.Errorf("its process ended (%v)", p.command.ProcessState)
	}
	return errors.New("it closed its input or output")
}

func (p *process) exitsWithin(wait time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(wait):
		return false
	}
}

func (p *process) Write(ctx context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	select {
	case p.writing <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	// A line that has been begun is finished, even if its caller has gone.
	written := make(chan error, 1)
	go func() {
		n, err := p.stdin.Write(append(line, '\n'))
		<-p.writing
		if err != nil {
			if err = p.ending(); n == 0 {
				err = fmt.Errorf("%w: %w", errNotWritten, err)
			}
		}
		written <- err
	}()
	select {
	case err := <-written:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Close closes the server's input, then asks it to end, then ends it.
func (p *process) Close() error {
	p.closing.Do(func() {
		_ = p.stdin.Close()
		if !p.exitsWithin(exitGrace) && (!p.family.terminate() || !p.exitsWithin(exitGrace)) {
			_ = p.command.Process.Kill()
			<-p.exited
		}
		_ = p.stdout.Close()
	})
	return nil
}

const tailBytes = 2000

// tail keeps the last lines that a server wrote to stderr.
type tail struct {
	each    func(line string)
	lock    sync.Mutex
	partial []byte
	lines   []string
	size    int
}

func (t *tail) Write(text []byte) (int, error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	for piece := range bytes.Lines(text) {
		t.partial = append(t.partial, piece[:min(len(piece), tailBytes-len(t.partial))]...)
		if !bytes.HasSuffix(piece, []byte("\n")) {
			break
		}
		line := strings.TrimRight(string(t.partial), "\r\n")
		t.each(line)
		t.partial, t.lines, t.size = t.partial[:0], append(t.lines, line), t.size+len(line)+1
		for t.size > tailBytes+1 {
			t.lines, t.size = t.lines[1:], t.size-len(t.lines[0])-1
		}
	}
	return len(text), nil
}

func (t *tail) String() string {
	t.lock.Lock()
	defer t.lock.Unlock()
	return strings.TrimSpace(strings.Join(t.lines, "\n") + "\n" + string(t.partial))
}
