// Command devrun runs one Python file on the bare interpreter.
package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"runtime/pprof"

	"github.com/sandboa/sandboa/internal/py/budget"
	"github.com/sandboa/sandboa/internal/py/hosttest"
	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/lib/asyncio"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/traceback"
	"github.com/sandboa/sandboa/internal/py/vfs"
)

var ballast = make([]byte, 16<<20)

func main() { os.Exit(run() + int(ballast[0])) }

func run() int {
	source, err := os.ReadFile(os.Args[1])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 2
	}
	if f, err := os.Create(os.Getenv("PROFILE")); err == nil && pprof.StartCPUProfile(f) == nil {
		defer pprof.StopCPUProfile()
	}
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	workspace, _ := os.MkdirTemp("", "devrun")
	defer os.RemoveAll(workspace)
	files, _ := vfs.New(vfs.Config{Workspace: workspace, Limits: vfs.Limits{Bytes: 1e9, Open: 1024}})
	defer files.Close()
	s := interp.New(&hosttest.Host{View: files, Stdout: out, Stderr: os.Stderr}, budget.Limits{CPU: 60e9, Memory: 256e6})
	s.Begin(context.Background())
	defer s.End()
	_, err = s.Execute(string(source), os.Args[1])
	_, _ = asyncio.Finish(s.Thread)
	_ = out.Flush()
	if e := object.Catch(err); e != nil {
		fmt.Fprint(os.Stderr, traceback.Format(s.Thread, e, traceback.Options{}).Text)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, err)
	} else {
		return 0
	}
	return 1
}
