package worker

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sandboa/sandboa/python"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	defer RetireIdle()
	m.Run()
}

type session struct {
	*Session
	t testing.TB
}

// openIn opens a session with a workspace of its own in root.
func openIn(t testing.TB, root string, options python.Options) session {
	t.Helper()
	var err error
	if options.Workspace, err = os.MkdirTemp(root, ""); err != nil {
		t.Fatal(err)
	}
	s, err := Open(t.Context(), options, root)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return session{s, t}
}

// gives checks the start of what code prints, followed by its value or its error.
func (s session) gives(code, want string, functions ...python.Function) python.Result {
	s.t.Helper()
	result, err := s.Run(s.t.Context(), python.Request{Code: code, Functions: functions})
	got := result.Stdout + result.Value
	if result.Error != nil {
		got += result.Error.Error()
	}
	if err != nil || !strings.HasPrefix(got, want) || want == "" && got != "" {
		s.t.Errorf("%s\ngave %.300q, %v; want %q", code, got, err, want)
	}
	return result
}

func does(name string, act func()) python.Function {
	return python.Function{Name: name, Call: func(context.Context, json.RawMessage) (json.RawMessage, error) {
		act()
		return nil, nil
	}}
}

const lostDuring, lostBefore = "SystemError: the session's worker process was lost during", "SystemError: the session's worker process was lost before"

func TestALostWorkerCostsOnlyItsOwnSessionsVariables(t *testing.T) {
	root := t.TempDir()
	byWorker := map[*process][]session{}
	for range 3 * spread() {
		s := openIn(t, root, python.Options{})
		s.gives("x = 1; open('kept', 'w').write('yes')", "3")
		byWorker[s.process] = append(byWorker[s.process], s)
	}
	if len(byWorker) != spread() {
		t.Fatalf("there are %d workers", len(byWorker))
	}
	for doomed, sessions := range byWorker {
		kill := does("kill", func() { doomed.kill(io.EOF) })
		if result := sessions[0].gives("import asyncio; await kill(); await asyncio.sleep(60)", lostDuring, kill); !result.Reset {
			t.Error("the loss of the variables was not reported")
		}
		sessions[1].gives("open('kept', 'w').write('half of the work'); x", lostBefore)
		for _, s := range sessions[:2] {
			s.gives("'x' in globals(), open('kept').read()", "(False, 'yes')")
		}
		delete(byWorker, doomed)
		break
	}
	for _, sessions := range byWorker {
		for _, s := range sessions {
			s.gives("x", "1")
		}
	}
}

func TestAWorkerHasAHardMemoryLimit(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	// With no limit of its own, the session stands for one that has found a hole in its budget.
	k := key{workspaces: root, maxMemory: -1}
	poolsLock.Lock()
	pools[k] = &pool{key: k, shown: k.directories(), settings: settings{HardLimit: 200e6}}
	poolsLock.Unlock()
	s := openIn(t, root, python.Options{Limits: python.Limits{MaxMemory: -1}})
	result := s.gives("import time\nheld = [b'x' * 10_000_000 + bytes([i]) for i in range(60)]\ntime.sleep(20)", lostDuring)
	if !strings.Contains(fmt.Sprint(result.Error), "limit of 200 MB of memory") {
		t.Error(result.Error)
	}
	s.gives("1", "1")
}

func TestWorkersShareAMemoryPool(t *testing.T) {
	root, memory := t.TempDir(), python.NewMemoryPool(100e6)
	options := python.Options{Limits: python.Limits{MemoryPool: memory}}
	first, second := openIn(t, root, options), openIn(t, root, options)
	const grow = "held = b'x' * 60_000_000"
	first.gives(grow, "")
	if first.process == second.process || memory.Used() < 55e6 {
		t.Fatalf("%d bytes are in use", memory.Used())
	}
	// A worker learns of the others' memory a moment later.
	eventually(t, "it is refused", func() bool {
		result, _ := second.Run(t.Context(), python.Request{Code: "len(b'x' * 60_000_000)"})
		return result.Error != nil && result.Error.Type == "MemoryError"
	})
	first.process.kill(io.EOF)
	eventually(t, "it has room", func() bool {
		result, _ := second.Run(t.Context(), python.Request{Code: grow})
		return result.Error == nil
	})
	if err := second.Close(); err != nil {
		t.Error(err)
	}
	eventually(t, "all is given back", func() bool { return memory.Used() == 0 })
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}

type gatedWriter struct {
	open    chan struct{}
	written int
}

func (w *gatedWriter) Write(text []byte) (int, error) {
	<-w.open
	w.written += len(text)
	return len(text), nil
}

func TestABlockedWriterHoldsUpOnlyItsOwnScript(t *testing.T) {
	root := t.TempDir()
	blocked := openIn(t, root, python.Options{})
	neighbour := openIn(t, root, python.Options{})
	for neighbour.process != blocked.process {
		neighbour = openIn(t, root, python.Options{})
	}
	writer, ended := &gatedWriter{open: make(chan struct{})}, make(chan error)
	go func() {
		_, err := blocked.Run(t.Context(), python.Request{Code: "for _ in range(20_000): print('x' * 999)", Stdout: writer})
		ended <- err
	}()
	for i := range 50 {
		neighbour.gives(fmt.Sprint(i), fmt.Sprint(i))
	}
	blocked.box.lock.Lock()
	if blocked.box.bytes > 2*outputWindow {
		t.Errorf("the host holds %d bytes", blocked.box.bytes)
	}
	blocked.box.lock.Unlock()
	close(writer.open)
	if err := <-ended; err != nil || writer.written != 20e6 {
		t.Errorf("%d bytes were written: %v", writer.written, err)
	}
}

func TestMountsWithNoJail(t *testing.T) {
	jail := Jail
	Jail = nil
	t.Cleanup(func() {
		RetireIdle()
		Jail = jail
	})
	TestMounts(t)
}

func TestMounts(t *testing.T) {
	root, parent := t.TempDir(), t.TempDir()
	dir := filepath.Join(parent, "docs")
	options := python.Options{Mounts: []python.Mount{
		{Path: "/docs", Dir: dir}, {Path: "/missing", Dir: filepath.Join(parent, "missing")},
		{Path: "/built-in", FS: fstest.MapFS{"a": {Data: []byte("tree")}}},
	}}
	// The directory is replaced between the two, as a deployment might.
	for _, edition := range []string{"first", "second"} {
		if err := os.RemoveAll(dir); err != nil {
			t.Fatal(err)
		}
		if err := os.CopyFS(dir, fstest.MapFS{"a": {Data: []byte(edition)}}); err != nil {
			t.Fatal(err)
		}
		s := openIn(t, root, options)
		s.gives("open('/docs/a').read(), open('/built-in/a').read()", "('"+edition+"', 'tree')")
		s.gives("open('/built-in/a', 'w')", "OSError")
		s.gives("import os, shutil; open('/tmp/b', 'w').close(); os.utime('/tmp/b', (5, 5)); shutil.move('/tmp/b', 'b'); os.chmod('b', 0o600); os.stat('b').st_mtime", "5.0")
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestIdleWorkersAreFew(t *testing.T) {
	for range maxIdle + 3 {
		if err := openIn(t, t.TempDir(), python.Options{}).Close(); err != nil {
			t.Error(err)
		}
	}
	poolsLock.Lock()
	defer poolsLock.Unlock()
	if len(idle) > maxIdle {
		t.Errorf("%d are idle", len(idle))
	}
}
