package mirror

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/sandbox"
)

// ShellError is a script that ran and failed.
type ShellError struct {
	sandbox.Exit
	Stderr string
}

func (e *ShellError) Error() string {
	if e.Limit != "" {
		return fmt.Sprintf("the sandbox's limit on %s was reached", e.Limit)
	}
	if e.Stderr == "" {
		return fmt.Sprint("status ", e.Code)
	}
	return e.Stderr
}

// Shell runs a script of our own in the guest, which takes all else as arguments.
// If reading the input fails, so does Shell: the script would see only an early end.
func Shell(ctx context.Context, machine sandbox.Machine, script string, args []string, input io.Reader, output io.Writer) error {
	ctx, cancel := context.WithCancelCause(context.WithValue(ctx, shellKey{}, true))
	defer cancel(nil)
	var log Tail
	command := sandbox.Command{Args: append([]string{"sh", "-c", script, "sh"}, args...), Stdout: output, Stderr: &log}
	if input != nil {
		command.Stdin = watched{input, cancel}
	}
	exit, err := machine.Exec(ctx, command)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err == nil && exit != sandbox.Exit{}:
		return &ShellError{exit, log.String()}
	}
	return err
}

type shellKey struct{}

// InShell tells a machine that the command which came with ctx is [Shell]'s, not the guest's.
func InShell(ctx context.Context) bool { return ctx.Value(shellKey{}) != nil }

type watched struct {
	io.Reader
	fail context.CancelCauseFunc
}

func (w watched) Read(buffer []byte) (int, error) {
	n, err := w.Reader.Read(buffer)
	if err != nil && err != io.EOF {
		w.fail(err)
	}
	return n, err
}

// Tail keeps the last of what is written to it.
type Tail struct {
	lock sync.Mutex
	text []byte
}

func (t *Tail) Write(text []byte) (int, error) {
	const kept = 2000
	t.lock.Lock()
	defer t.lock.Unlock()
	t.text = append(t.text, text...)
	t.text = t.text[max(len(t.text)-kept, 0):]
	return len(text), nil
}

func (t *Tail) String() string {
	t.lock.Lock()
	defer t.lock.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.text), "\uFFFD"))
}
