package main

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	//go:embed pyperf.py
	pyperf string
	//go:embed pyperformance.txt
	pyperformanceList string
)

// pyperformancePins are pyperformance, and the packages that its benchmarks ask for.
var pyperformancePins = []string{
	"pyperformance==1.14.0", "chameleon==4.6.0", "genshi==0.7.7", "html5lib==1.1", "mako==1.1.4",
	"pyaes==1.6.1", "six==1.16.0", "sqlglot==4.6.0", "tomli==2.0.1", "webencodings==0.5.1",
}

const packagePins = "testdata/packages/requirements.txt"

// packageWork names programs in testdata/packages/speed, which each set `result`, and how often to run them.
var packageWork = []struct {
	name  string
	loops int
}{{"jinja2_work", 2}, {"markdown_work", 2}, {"openpyxl_work", 1}, {"yaml_work", 1}}

// Each group has a mean of its own.
const pyperformanceGroup, packageGroup = "benchmarks of pyperformance", "real packages"

// outside is other people's code: a folder of packages, and programs that use them.
type outside struct {
	library  string
	programs []outsideProgram
}

type outsideProgram struct{ group, path string }

func pyperformanceProgram(arguments string) string {
	return "import pyperf\n\npyperf.run(globals(), " + arguments + ")\n"
}

// prepareOutside installs the packages in the cache, and writes the programs that match beside them.
func prepareOutside(python string, pattern *regexp.Regexp) (o outside, err error) {
	cache, err := cacheFolder()
	if err != nil {
		return o, err
	}
	pins, err := os.ReadFile(packagePins)
	if err != nil {
		return o, err
	}
	folder := filepath.Join(cache, fmt.Sprintf("outside-%.4x", sha256.Sum256(fmt.Append(pins, pyperformancePins))))
	o.library = filepath.Join(folder, "lib")
	if err := installPackages(python, o.library); err != nil {
		return o, err
	}
	err = os.WriteFile(filepath.Join(o.library, "pyperf.py"), []byte(pyperf), 0o644)
	add := func(group, name, code string) {
		if pattern.MatchString(name) {
			path := filepath.Join(folder, name+".py")
			o.programs = append(o.programs, outsideProgram{group, path})
			err = errors.Join(err, os.WriteFile(path, []byte(code), 0o644))
		}
	}
	for _, work := range packageWork {
		code, readErr := os.ReadFile(filepath.Join("testdata/packages/speed", work.name+".py"))
		if readErr != nil {
			return o, readErr
		}
		add(packageGroup, work.name, strings.Repeat(string(code), work.loops)+"print(result)\n")
	}
	for line := range strings.Lines(pyperformanceList) {
		if name, arguments, _ := strings.Cut(line, " "); name != "#" {
			add(pyperformanceGroup, name, pyperformanceProgram(strings.TrimSpace(arguments)))
		}
	}
	return o, err
}

// installPackages fills a folder, unless an earlier run has. It removes compiled extensions, so that both sides run the same code.
func installPackages(python, library string) error {
	complete := filepath.Join(library, "complete")
	if _, err := os.Stat(complete); err == nil {
		return nil
	}
	if err := os.RemoveAll(library); err != nil {
		return err
	}
	install := []string{python, "-m", "pip", "install", "--quiet", "--no-deps", "--target", library, "-r", packagePins}
	if _, err := execute(append(install, pyperformancePins...)...); err != nil {
		return err
	}
	err := filepath.WalkDir(library, func(path string, _ fs.DirEntry, err error) error {
		if suffix := filepath.Ext(path); err == nil && (suffix == ".so" || suffix == ".pyd") {
			return os.Remove(path)
		}
		return err
	})
	if err != nil {
		return err
	}
	return os.WriteFile(complete, nil, 0o644)
}

// measureOutside compares the CPU time of a Go host with CPython's.
func (b *bench) measureOutside() error {
	groups := map[string][]ratio{}
	for _, program := range b.outside.programs {
		times, failure, err := b.timeOutside(program.path)
		if err != nil {
			return fmt.Errorf("%s: %w", program.path, err)
		}
		cells := []string{times.name, seconds(times.theirs), "cannot run: `" + failure + "`"}
		if failure == "" {
			cells[2] = factor(times.value())
			groups[program.group] = append(groups[program.group], times)
		}
		b.logf("  %s", strings.Join(cells, "\t"))
		b.report.outside = append(b.report.outside, cells)
	}
	for _, group := range []string{pyperformanceGroup, packageGroup} {
		if ratios := groups[group]; len(ratios) > 0 {
			worst := worstOf(ratios)
			b.report.compare(fmt.Sprintf("As a library: CPU time, geometric mean of %d %s", len(ratios), group), seconds, meanOf("CPython", ratios))
			b.report.compare("The worst of them: "+worst.name, seconds, worst.against("CPython"))
		}
	}
	return nil
}

// withLibrary has CPython run a file with a folder on its path, since -I ignores PYTHONPATH.
const withLibrary = "import sys; sys.path.insert(0, sys.argv[1]); exec(open(sys.argv[2]).read())"

// longProgram is the seconds of CPython's time past which further turns would take most of the run.
const longProgram = 2

// timeOutside returns the best time of each side, or the last line of the error if sandboa cannot run the program.
// Output that differs from CPython's is an error.
func (b *bench) timeOutside(path string) (best ratio, failure string, err error) {
	best.name = programName(path)
	for round := 0; round < b.rounds && best.theirs < longProgram; round++ {
		theirs, err := execute(b.python, "-I", "-X", "utf8", "-c", withLibrary, b.outside.library, path)
		if err != nil {
			return best, "", err
		}
		ours, err := execute(b.host, "-python-path", b.outside.library, path)
		if err != nil {
			return ratio{name: best.name, theirs: theirs.cpu}, lastLine(err.Error()), nil
		}
		if ours.stdout != theirs.stdout {
			return best, "", fmt.Errorf("sandboa printed\n%.500s\nin place of\n%.500s", ours.stdout, theirs.stdout)
		}
		if round == 0 {
			best.ours, best.theirs = ours.cpu, theirs.cpu
		}
		best.ours, best.theirs = min(best.ours, ours.cpu), min(best.theirs, theirs.cpu)
	}
	return best, "", nil
}
