package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

var (
	//go:embed cpython_side.py
	cpythonSide string
	//go:embed monty_side.py
	montySide string
)

// contenders holds the paths of the programs. host has sandboa as a library, and monty is empty when it takes no part.
type contenders struct{ sandboa, host, python, monty string }

func cacheFolder() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "sandboa-bench"), err
}

// prepareContenders builds sandboa into a folder, and keeps the other two in the user's cache.
func prepareContenders(binaries string, withMonty bool) (c contenders, err error) {
	cache, err := cacheFolder()
	if err != nil {
		return c, err
	}
	base, err := findCPython(cache)
	if err != nil {
		return c, err
	}
	// An environment of its own also keeps the machine's .pth files out of CPython's start-up time.
	environment := filepath.Join(cache, "venv")
	scripts := filepath.Join(environment, "bin")
	if runtime.GOOS == "windows" {
		scripts = filepath.Join(environment, "Scripts")
	}
	c.python = filepath.Join(scripts, "python")
	want, err := identify(base)
	if err != nil {
		return c, err
	}
	if have, _ := identify(c.python); have != want {
		if _, err := execute(base, "-m", "venv", "--clear", environment); err != nil {
			return c, err
		}
	}
	if withMonty {
		c.monty = filepath.Join(scripts, "monty")
		if _, err := execute(c.python, "-m", "pip", "install", "--quiet", "--upgrade", "pydantic-monty"); err != nil {
			if _, missing := exec.LookPath(c.monty); missing != nil {
				return c, fmt.Errorf("cannot install Monty; -monty=false leaves it out: %w", err)
			}
			log.Printf("using the Monty that is already installed: %v", err)
		}
	}
	return c, c.build(binaries, "CGO_ENABLED=0")
}

// findCPython looks for CPython 3.14, and otherwise has uv or micromamba install it in the cache.
func findCPython(cache string) (string, error) {
	if named := os.Getenv("SANDBOA_CPYTHON"); named != "" {
		return named, nil
	}
	prefix := filepath.Join(cache, "cpython")
	installers := [][]string{
		nil, // it may be there already
		{"uv", "python", "install", "--no-bin", "--install-dir", prefix, "3.14"},
		{"micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", "python=3.14"},
	}
	failures := errors.New("found no CPython 3.14: put python3.14, uv or micromamba on PATH, or set SANDBOA_CPYTHON")
	for _, installer := range installers {
		if installer != nil {
			_, err := execute(installer...)
			failures = errors.Join(failures, err)
		}
		candidates := []string{"python3.14", "python3", "python"}
		for _, pattern := range []string{"bin/python3.14", "*/bin/python3.14", "python.exe", "*/python.exe"} {
			found, _ := filepath.Glob(filepath.Join(prefix, pattern))
			candidates = append(candidates, found...)
		}
		for _, candidate := range candidates {
			if _, err := identify(candidate); err == nil {
				return candidate, nil
			}
		}
	}
	return "", failures
}

// identify returns the full version of a CPython 3.14, and fails for any other program.
func identify(python string) (string, error) {
	p, err := execute(python, "-VV")
	if err == nil && !strings.HasPrefix(p.stdout, "Python 3.14.") {
		err = fmt.Errorf("%s is not CPython 3.14 but %s", python, strings.TrimSpace(p.stdout))
	}
	return p.stdout, err
}

func (c *contenders) build(folder string, environment ...string) error {
	// Windows needs the suffix, and the others do not mind it.
	c.sandboa, c.host = filepath.Join(folder, "sandboa.exe"), filepath.Join(folder, "host.exe")
	for binary, source := range map[string]string{c.sandboa: "cmd/sandboa", c.host: "bench/host"} {
		build := exec.Command("go", "build", "-o", binary, "github.com/sandboa/sandboa/"+source)
		build.Env = append(os.Environ(), environment...)
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", source, err, output)
		}
	}
	return nil
}

// describe names the versions and the hardware.
func (b *bench) describe() (string, error) {
	version, err := identify(b.python)
	if err != nil {
		return "", err
	}
	versions := fmt.Sprintf("%s, CPython %s", strings.Replace(runtime.Version(), "go", "Go ", 1), strings.Fields(version)[1])
	if b.monty != "" {
		p, err := execute(b.python, "-I", "-c", "import pydantic_monty; print(pydantic_monty.__version__)")
		if err != nil {
			return "", err
		}
		versions += ", Monty " + strings.TrimSpace(p.stdout)
	}
	return fmt.Sprintf("%s, %d cores, %s/%s. %s. Best of %d.",
		cmp.Or(processorName(), "Unknown processor"), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, versions, b.rounds), nil
}

func processorName() string {
	switch runtime.GOOS {
	case "darwin":
		p, _ := execute("sysctl", "-n", "machdep.cpu.brand_string")
		return strings.TrimSpace(p.stdout)
	case "windows":
		return os.Getenv("PROCESSOR_IDENTIFIER")
	}
	info, _ := os.ReadFile("/proc/cpuinfo")
	for line := range strings.Lines(string(info)) {
		if key, name, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return strings.TrimSpace(name)
		}
	}
	return ""
}

// process is what a finished command printed and took. Times are in seconds.
type process struct {
	stdout    string
	wall, cpu float64
}

func execute(command ...string) (process, error) {
	var stdout, stderr strings.Builder
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return process{}, fmt.Errorf("%s: %w\n%s", filepath.Base(command[0]), err, strings.TrimSpace(stderr.String()))
	}
	return process{
		wall:   time.Since(start).Seconds(),
		cpu:    (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(),
		stdout: strings.ReplaceAll(stdout.String(), "\r\n", "\n"),
	}, nil
}

// inCPython returns a trial that runs a script which prints one number.
func (c contenders) inCPython(script string, args ...string) trial {
	return func() (float64, error) {
		p, err := execute(append([]string{c.python, "-I", "-c", script}, args...)...)
		if err != nil {
			return 0, err
		}
		return strconv.ParseFloat(strings.TrimSpace(p.stdout), 64)
	}
}

// inMonty returns a trial of Monty's Python package, or nil if Monty takes no part.
func (c contenders) inMonty(args ...string) trial {
	if c.monty == "" {
		return nil
	}
	return c.inCPython(montySide, args...)
}
