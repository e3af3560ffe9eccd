package local

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// programs are the host's programs that the guest can run. They keep their paths in the jail.
type programs struct {
	python    string
	pythonErr error    // why there is none
	path      []string // the guest's PATH
	needed    []string // what they read outside the system's directories
}

// interpreters remembers what each interpreter said of itself, since asking through a shim is slow.
var interpreters sync.Map

type interpreter struct {
	Executable string
	Prefixes   []string
	Minor      int
}

const askInterpreter = `import sys,json;print(json.dumps({"Executable":sys.executable,"Prefixes":[sys.prefix,sys.base_prefix],"Minor":sys.version_info[1]}))`

func findPrograms(ctx context.Context, configured, workspace string) (*programs, error) {
	p := new(programs)
	found, err := findPython(ctx, configured, workspace)
	if ctx.Err() != nil { // or the machine would go without Python for all its life
		return nil, context.Cause(ctx)
	}
	if p.pythonErr = err; err != nil && configured != "" {
		return nil, err
	}
	if err == nil {
		p.python, p.path = found.Executable, []string{filepath.Dir(found.Executable)}
		for _, prefix := range found.Prefixes {
			// Not the whole prefix, which can be a home or a project.
			p.need(prefix, "bin", "lib", "lib64", "pyvenv.cfg", "ssl", "share/zoneinfo")
		}
		for link, hops := p.python, 0; hops < 16; hops++ {
			p.needed = append(p.needed, link)
			target, err := os.Readlink(link)
			if err != nil {
				break
			}
			if !filepath.IsAbs(target) {
				target = filepath.Join(filepath.Dir(link), target)
			}
			link = target
		}
	}
	if node, err := exec.LookPath("node"); err == nil {
		if node, err = filepath.EvalSymlinks(node); err == nil && !inWorkspace(workspace, node) {
			p.path, p.needed = append(p.path, filepath.Dir(node)), append(p.needed, node)
			p.need(filepath.Dir(filepath.Dir(node)), "lib")
		}
	}
	system := []string{"/usr/local/bin", "/usr/bin", "/bin"}
	if runtime.GOOS != "linux" {
		system = filepath.SplitList(os.Getenv("PATH"))
	}
	p.path = slices.Compact(append(p.path, system...))
	return p, nil
}

func (p *programs) need(prefix string, parts ...string) {
	real, _ := filepath.EvalSymlinks(prefix)
	for _, part := range parts {
		p.needed = append(p.needed, filepath.Join(prefix, part), filepath.Join(real, part))
	}
}

func findPython(ctx context.Context, configured, workspace string) (found interpreter, err error) {
	names := []string{"python3", "python"}
	if configured != "" {
		names = []string{configured}
	}
	var failures error
	for _, name := range names {
		if found, err = askPython(ctx, name, workspace); err == nil {
			return found, nil
		}
		failures = errors.Join(failures, err)
	}
	return found, fmt.Errorf(`no usable Python was found; install CPython 3.9 or newer, or name one with "python": %w`, failures)
}

// askPython runs the interpreter on the host, which alone sees through shims, virtualenvs and conda.
func askPython(ctx context.Context, name, workspace string) (found interpreter, err error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return found, err
	}
	if inWorkspace(workspace, path) {
		return found, fmt.Errorf("%s is in the workspace, where the code could change it", path)
	}
	dir, _ := os.Getwd()
	key := strings.Join([]string{path, dir, os.Getenv("PYENV_VERSION")}, "\x00")
	if known, ok := interpreters.Load(key); ok {
		return known.(interpreter), nil
	}
	answer, err := exec.CommandContext(ctx, path, "-I", "-c", askInterpreter).Output()
	if err == nil {
		err = json.Unmarshal(answer, &found)
	}
	if err != nil {
		return found, fmt.Errorf("%s: %w", path, err)
	}
	if found.Minor < 9 {
		return found, fmt.Errorf("%s is Python 3.%d", path, found.Minor)
	}
	interpreters.Store(key, found)
	return found, nil
}

func inWorkspace(workspace, path string) bool {
	dir, dirErr := filepath.Abs(workspace)
	path, pathErr := filepath.Abs(path)
	return workspace != "" && dirErr == nil && pathErr == nil && within(dir, path)
}

func (p *programs) find(name string) (string, error) {
	if name == "python3" {
		return p.python, p.pythonErr
	}
	if strings.ContainsRune(name, '/') {
		return name, nil
	}
	for _, dir := range p.path {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not installed on this host; install it, or use another language", name)
}
