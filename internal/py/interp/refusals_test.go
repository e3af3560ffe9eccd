package interp_test

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/testing/hosttest"
)

// TestRefusals covers the calls that end in an error where CPython would wait, grow without limit, or leave the sandbox.
func TestRefusals(t *testing.T) {
	const prelude = "import collections, heapq, itertools, queue\n"
	denied := func(call string) string {
		return "\ntry: " + call + "\nexcept PermissionError as e: raise ValueError(e.strerror)"
	}
	for source, want := range map[string]string{
		"import subprocess" + denied("subprocess.run(['ls'])"): "ValueError: subprocess.run: this sandbox cannot start",
		"import socket" + denied("socket.socket()"):            "ValueError: socket.socket: this sandbox has no network",
		"import ctypes" + denied("ctypes.CDLL('c')"):           "ValueError: ctypes.CDLL: this sandbox cannot reach native code",
		"import os\nwhile True: os.dup(1)":                     "MemoryError",
		"input()":                                              "EOFError: EOF when reading a line",
		"breakpoint()":                                         "RuntimeError: breakpoint() is not supported",
		"queue.Queue().get()":                                  "RuntimeError: deadlock",
		"q = queue.Queue(1); q.put(1); q.put(2)":               "RuntimeError: deadlock",
		"q = queue.Queue(); q.put(1); q.join()":                "RuntimeError: deadlock",
		"collections.deque(itertools.count())":                 "MemoryError",
		"collections.Counter(itertools.count())":               "MemoryError",
		"a, b = itertools.tee(itertools.count()); sum(a)":      "MemoryError",
		"next(itertools.batched(itertools.count(), 2**40))":    "MemoryError",
		"itertools.product('ab', repeat=2**40)":                "MemoryError",
		"heapq.nlargest(2**40, itertools.count())":             "MemoryError",
	} {
		t.Run(source, func(t *testing.T) {
			s := interp.New(&hosttest.Host{Stdout: io.Discard}, budget.Limits{CPU: time.Minute, Memory: 4 << 20})
			s.Begin(context.Background())
			defer s.End()
			_, err := s.Execute(prelude+source, "refusal.py")
			if e := object.Catch(err); e == nil || !strings.HasPrefix(e.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		})
	}
}
