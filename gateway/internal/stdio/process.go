// Package stdio runs a server as a process, and ends it and its children with ours.
package stdio

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// exitGrace is how long a server has to exit after its input closes, and again after it is asked to.
const exitGrace = time.Second

// ErrNotWritten says that the server has seen no part of a line.
var ErrNotWritten = errors.New("it is not reading its input")

// Command says how to start a server.
type Command struct {
	Program string
	Args    []string
	// Env is added to a minimal environment.
	Env map[string]string
	Dir string
	// Chatter is given each line of stderr.
	Chatter func(line string)
}

// Process is a running server. Unlike the SDK's, it gives up a write that the server does not take.
type Process struct {
	command *exec.Cmd
	family  *family
	stdin   io.WriteCloser
	stdout  *os.File
	stderr  *tail
	writing chan struct{} // holds a token during a write
	exited  chan struct{}
	closing sync.Once
}

// Start starts a server.
func Start(server Command) (*Process, error) {
	p := &Process{stderr: &tail{each: server.Chatter}, writing: make(chan struct{}, 1), exited: make(chan struct{})}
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
	go func() {
		_ = p.command.Wait()
		p.family.kill() // a child that is left could hold stdout open
		close(p.exited)
	}()
	return p, nil
}

// locate looks for a bare command on the server's own PATH, if it has one.
func locate(server Command) string {
	if filepath.Base(server.Program) == server.Program {
		for _, dir := range filepath.SplitList(server.Env["PATH"]) {
			if path, err := exec.LookPath(filepath.Join(dir, server.Program)); err == nil && filepath.IsAbs(path) {
				return path
			}
		}
	}
	return server.Program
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

// Read reads the server's stdout. At its end, the error says how the server ended.
func (p *Process) Read(buffer []byte) (int, error) {
	n, err := p.stdout.Read(buffer)
	if err != nil {
		err = p.ending()
	}
	return n, err
}

// LastWords returns the end of the server's stderr.
func (p *Process) LastWords() string { return p.stderr.String() }

func (p *Process) ending() error {
	if p.exitsWithin(exitGrace) {
		return fmt.Errorf("its process ended (%v)", p.command.ProcessState)
	}
	return errors.New("it closed its input or output")
}

func (p *Process) exitsWithin(wait time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(wait):
		return false
	}
}

// WriteLine writes the pieces as one line.
func (p *Process) WriteLine(ctx context.Context, pieces net.Buffers) error {
	pieces[len(pieces)-1] = append(slices.Clip(pieces[len(pieces)-1]), '\n')
	select {
	case p.writing <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	// A line that has been begun is finished, even if its caller has gone.
	written := make(chan error, 1)
	go func() {
		n, err := pieces.WriteTo(p.stdin)
		<-p.writing
		if err != nil {
			err = p.ending()
			if n == 0 {
				err = fmt.Errorf("%w: %w", ErrNotWritten, err)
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
func (p *Process) Close() error {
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
