// Quickstart gives a script two Go tools that read the Go toolchain's source
// tree. The script reads hundreds of files; the model would read a few lines.
package main

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/tool"
)

// script is what a model might send to run_python when asked
// "which packages does Go's networking code import most?".
const script = `
import asyncio, re
from collections import Counter

paths = await list_files("net", suffix=".go")
sources = await asyncio.gather(*(read_file(path) for path in paths))

imports = Counter()
for source in sources:
    if block := re.search(r"^import \((.*?)^\)", source, re.M | re.S):
        imports.update(re.findall(r'"(.+?)"', block[1]))

print(f"{len(paths)} files")
for package, count in imports.most_common(8):
    print(f"{package:<12}{count:>5}")
`

type listArguments struct {
	Dir    string `json:"dir" jsonschema:"a directory of the standard library"`
	Suffix string `json:"suffix,omitempty" jsonschema:"keep only names that end with this"`
}

type readArguments struct {
	Path string `json:"path"`
}

// library is a source tree that counts the bytes it hands out.
type library struct {
	files    fs.FS
	returned atomic.Int64
}

func (l *library) list(_ context.Context, in listArguments) (paths []string, err error) {
	err = fs.WalkDir(l.files, in.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(path, in.Suffix) {
			paths = append(paths, path)
			l.returned.Add(int64(len(path)))
		}
		return err
	})
	return paths, err
}

func (l *library) read(_ context.Context, in readArguments) (string, error) {
	text, err := fs.ReadFile(l.files, in.Path)
	l.returned.Add(int64(len(text)))
	return string(text), err
}

func run(ctx context.Context, out io.Writer) error {
	goroot, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return fmt.Errorf("finding the Go source tree: %w", err)
	}
	source := &library{files: os.DirFS(filepath.Join(strings.TrimSpace(string(goroot)), "src"))}

	session, err := sandboa.New(ctx, sandboa.Options{Tools: []*tool.Tool{
		tool.New("list_files", "List the files under a directory.\n\nReturns: their paths.", source.list),
		tool.New("read_file", "Read a file.\n\nReturns: its text.", source.read),
	}})
	if err != nil {
		return err
	}
	defer session.Close()

	// An agent puts session.Prompt(ctx) in its system prompt and session.Tool() in its tool list.
	answer := session.Run(ctx, script)

	_, err = fmt.Fprintf(out, "%s\nThe tools returned %d bytes; the model reads %d.\n", answer, source.returned.Load(), len(answer))
	return err
}

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}
