package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"
)

// errInterrupted is Ctrl-C at a prompt.
var errInterrupted = errors.New("KeyboardInterrupt")

// lineReader returns one line of input, without its ending, and whether more of the same paste follows.
type lineReader func(prompt string) (line string, pasted bool, err error)

// pipeReader reads input that is not a terminal, with no prompts.
func pipeReader(in *input) lineReader {
	return func(string) (string, bool, error) {
		line, err := in.readLine(context.Background())
		return line, false, err
	}
}

// editor reads lines from a terminal, with editing keys and history.
type editor struct {
	terminal *term.Terminal
	keys     keyboard
}

// keyboard makes Ctrl-C end the line, where term.Terminal would take it for the end of input.
type keyboard struct {
	io.Reader
	pending     []byte
	interrupted bool
}

const ctrlC = 3

func (k *keyboard) Read(keys []byte) (int, error) {
	if len(k.pending) == 0 {
		n, err := k.Reader.Read(keys)
		if n == 0 {
			return 0, err
		}
		k.pending = slices.Clone(keys[:n])
	}
	// One line at a time, so that a Ctrl-C typed ahead ends the line that it belongs to.
	end := bytes.IndexAny(k.pending, "\x03\r\n") + 1
	if end == 0 {
		end = len(k.pending)
	}
	if bytes.HasPrefix(k.pending[end-1:], []byte("\r\n")) {
		end++
	}
	n := copy(keys, k.pending[:end])
	k.pending = k.pending[n:]
	if keys[n-1] == ctrlC {
		keys[n-1], k.interrupted = '\r', true
	}
	return n, nil
}

func newEditor(input io.Reader, output io.Writer, past *history) *editor {
	e := &editor{keys: keyboard{Reader: input}}
	e.terminal = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{&e.keys, output}, "")
	e.terminal.History = past
	e.terminal.AutoCompleteCallback = func(line string, at int, key rune) (string, int, bool) {
		const indent = "    "
		return line[:at] + indent + line[at:], at + len(indent), key == '\t'
	}
	return e
}

func (e *editor) readLine(prompt string) (line string, pasted bool, err error) {
	e.terminal.SetPrompt(prompt)
	line, err = e.terminal.ReadLine()
	switch {
	case e.keys.interrupted:
		e.keys.interrupted = false
		return "", false, errInterrupted
	case err == term.ErrPasteIndicator:
		return line, len(e.keys.pending) > 0 && !bytes.HasPrefix(e.keys.pending, []byte("\x1b[201~")), nil
	}
	return line, false, err
}

// terminalReader is in raw mode only while it reads, so that Ctrl-C is a signal while code runs.
func terminalReader(historyFile string) lineReader {
	e := newEditor(stdin, os.Stdout, loadHistory(historyFile))
	return func(prompt string) (string, bool, error) {
		state, err := term.MakeRaw(int(os.Stdin.Fd()))
		if err != nil {
			return "", false, err
		}
		defer func() { _ = term.Restore(int(os.Stdin.Fd()), state) }()
		if width, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
			_ = e.terminal.SetSize(width, height)
		}
		e.terminal.SetBracketedPasteMode(true)
		defer e.terminal.SetBracketedPasteMode(false)
		return e.readLine(prompt)
	}
}

const maxHistory = 1000

// history keeps past lines in a file. Where that cannot be written, they last for the session.
type history struct {
	path  string
	lines []string
}

// loadHistory reads a file of the home directory.
func loadHistory(file string) *history {
	h := new(history)
	home, err := os.UserHomeDir()
	if err != nil {
		return h
	}
	h.path = filepath.Join(home, file)
	saved, _ := os.ReadFile(h.path)
	h.lines = strings.FieldsFunc(string(saved), func(r rune) bool { return r == '\n' })
	if len(h.lines) > 2*maxHistory {
		h.lines = h.lines[len(h.lines)-maxHistory:]
		_ = os.WriteFile(h.path, []byte(strings.Join(h.lines, "\n")+"\n"), 0o600)
	}
	return h
}

func (h *history) Len() int { return len(h.lines) }

func (h *history) At(age int) string { return h.lines[len(h.lines)-1-age] }

func (h *history) Add(line string) {
	if strings.TrimSpace(line) == "" || h.Len() > 0 && h.At(0) == line {
		return
	}
	h.lines = append(h.lines, line)
	if file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		fmt.Fprintln(file, line)
		_ = file.Close()
	}
}
