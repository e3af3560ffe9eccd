// Package embedded registers the Go interpreter as the sandbox "embedded". It
// runs inside the caller's process and needs nothing installed.
//
// The root package imports it; a program that uses [sandbox.Open] alone imports it for its effect.
package embedded

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/sandboa/sandboa/python"
	"github.com/sandboa/sandboa/sandbox"
)

func init() {
	sandbox.Register("embedded", open)
	sandbox.RegisterRunner("embedded", openRunner)
}

type session struct {
	*python.Session
	mounts    []string
	libraries bool
}

func open(_ context.Context, config sandbox.Config) (sandbox.Session, error) {
	if err := checkConfig(config); err != nil {
		return nil, err
	}
	interpreter, err := python.NewSession(python.Options{
		Workspace:  config.Workspace,
		Mounts:     config.Mounts,
		PythonPath: config.PythonPath,
		Limits:     config.Limits,
	})
	if err != nil {
		return nil, err
	}
	s := &session{Session: interpreter, libraries: len(config.PythonPath) > 0}
	for _, mount := range config.Mounts {
		if _, err := os.Stat(mount.Dir); mount.FS != nil || err == nil {
			s.mounts = append(s.mounts, strconv.Quote(mount.Path))
		}
	}
	return s, nil
}

func (s *session) Describe() string { return s.describe(strings.Join(python.Modules(), ", ")) }

// DescribeBriefly is for a prompt that has no room for the modules' names.
func (s *session) DescribeBriefly() string {
	return s.describe("the standard ones that `help()` lists")
}

func (s *session) describe(modules string) string {
	var text strings.Builder
	text.WriteString("The sandbox runs Python 3.14, the whole language. It has no network, processes or environment variables.\n\n")
	text.WriteString(`- Files: "/workspace" is the working directory. It is writable, and its files outlive the session. Python files in it can be imported. "/tmp" is writable too, but ends with the session.`)
	if len(s.mounts) > 0 {
		fmt.Fprintf(&text, " Read-only: %s.", strings.Join(s.mounts, ", "))
	}
	fmt.Fprintf(&text, "\n- Modules: %s.", modules)
	if s.libraries {
		text.WriteString(" The pure-Python libraries on `sys.path` can be imported too; nothing can be installed.\n")
	} else {
		text.WriteString(" There are no others, and nothing can be installed.\n")
	}
	if limits := describeLimits(s.Limits()); limits != "" {
		fmt.Fprintf(&text, "- Limits: %s.\n", limits)
	}
	return text.String()
}

func describeLimits(limits python.Limits) string {
	var phrases []string
	add := func(amount int64, format func(int64) string, rest string) {
		if amount > 0 {
			phrases = append(phrases, format(amount)+" "+rest)
		}
	}
	add(int64(limits.MaxDuration), seconds, "of CPU time over the whole session, after which variables are lost (waiting is free)")
	add(int64(limits.Timeout), seconds, "for one call")
	add(limits.MaxMemory, size, "of memory")
	if limits.MemoryPool != nil {
		add(limits.MemoryPool.Size(), size, "of memory together with other sessions")
	}
	add(limits.MaxDisk, size, "of new files")
	add(int64(limits.MaxFiles), count, "new files")
	add(int64(limits.MaxOpenFiles), count, "open files")
	add(int64(limits.MaxSourceBytes), size, "of code")
	add(int64(limits.MaxCalls), count, "tool calls in one call")
	add(int64(limits.MaxParallelCalls), count, "tool calls at once (more wait their turn)")
	add(int64(limits.MaxResultBytes), size, "for one tool result")
	return strings.Join(phrases, "; ")
}

func count(n int64) string { return strconv.FormatInt(n, 10) }

func seconds(n int64) string { return fmt.Sprintf("%g s", time.Duration(n).Seconds()) }

func size(n int64) string {
	if n < 1e6 {
		return count(n) + " bytes"
	}
	return count(n/1e6) + " MB"
}
