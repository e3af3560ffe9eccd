package console

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/sandboa/sandboa/python"
)

// flushDelay is too short for a reader to notice, and long enough to batch a loop's prints.
const flushDelay = 20 * time.Millisecond

// console buffers a script's output. It keeps stdout and stderr in order, and holds nothing for longer than flushDelay.
type console struct {
	lock    sync.Mutex
	buffer  *bufio.Writer
	current *os.File // where the buffer goes
	timer   *time.Timer
	failure error
}

type stream struct {
	console *console
	file    *os.File
}

func newConsole() (c *console, stdout, stderr io.Writer) {
	c = &console{buffer: bufio.NewWriterSize(os.Stdout, 32<<10), current: os.Stdout}
	return c, stream{c, os.Stdout}, stream{c, os.Stderr}
}

func (s stream) Write(text []byte) (int, error) {
	c := s.console
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.current != s.file {
		c.flushLocked()
		c.current = s.file
		c.buffer.Reset(s.file)
	}
	if c.timer == nil {
		c.timer = time.AfterFunc(flushDelay, func() { _ = c.flush() }) // the last flush reports a failure
	}
	return c.buffer.Write(text)
}

// Unbuffered returns a writer of [Show]'s whose text has left the process when Write returns. Any other is returned as it is.
func Unbuffered(w io.Writer) io.Writer {
	if s, ok := w.(stream); ok {
		return unbuffered{s}
	}
	return w
}

type unbuffered struct{ stream }

func (u unbuffered) Write(text []byte) (int, error) {
	if err := u.console.flush(); err != nil {
		return 0, err
	}
	return u.file.Write(text)
}

// flush writes what is held, and returns the first failure to write.
func (c *console) flush() error {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.timer != nil {
		c.timer.Stop()
		c.timer = nil
	}
	c.flushLocked()
	return c.failure
}

func (c *console) flushLocked() {
	if err := c.buffer.Flush(); c.failure == nil {
		c.failure = err
	}
}

// ReportWarnings comes before reportError, so that the exception is the last line, as with python.
func ReportWarnings(stderr io.Writer, result python.Result) {
	for _, warning := range result.Warnings {
		fmt.Fprintln(stderr, "Warning:", warning)
	}
}

func reportError(stderr io.Writer, result python.Result) {
	switch e := result.Error; {
	case e == nil:
	case e.Traceback != "":
		fmt.Fprintln(stderr, strings.TrimSuffix(e.Traceback, "\n"))
	case !result.Exited:
		fmt.Fprintln(stderr, e.Error())
	}
}
