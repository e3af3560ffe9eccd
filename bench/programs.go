package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// furtherPrograms lean on libraries and allocation. Their mean stands apart, so that the core programs cannot hide it.
var furtherPrograms = []string{
	"big_integers", "csv_roundtrip", "dataclass_orders", "dates_schedule", "decimal_invoices",
	"exception_validation", "generator_pipeline", "graph_search", "string_building", "tree_walk",
}

// programName returns "csv_parse" for ".../csv_parse.py".
func programName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".py") }

func findPrograms(folder string, pattern *regexp.Regexp) (tuned, untuned []string, err error) {
	tuned, _ = filepath.Glob(filepath.Join(folder, "*.py"))
	untuned, _ = filepath.Glob(filepath.Join(folder, "untuned", "*.py"))
	if len(tuned) == 0 {
		return nil, nil, fmt.Errorf("there are no programs in %s: run this from the repository's root", folder)
	}
	unwanted := func(path string) bool { return !pattern.MatchString(programName(path)) }
	return slices.DeleteFunc(tuned, unwanted), slices.DeleteFunc(untuned, unwanted), nil
}

// measureUntuned compares the CPU time of a Go host, and of the binary, with CPython's.
func (b *bench) measureUntuned() error {
	var library, binary []ratio
	for _, path := range b.untuned {
		times, err := alternate(b.rounds, processTrial(path, b.host), processTrial(path, b.sandboa, "run"), processTrial(path, b.python, "-I", "-X", "utf8"))
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		name, inHost, inBinary, cpython := programName(path), times[0], times[1], times[2]
		library, binary = append(library, ratio{name, inHost, cpython}), append(binary, ratio{name, inBinary, cpython})
		cells := []string{name, seconds(cpython), factor(inHost / cpython), factor(inBinary / cpython)}
		b.logf("  %s", strings.Join(cells, "\t"))
		b.report.untuned = append(b.report.untuned, cells)
	}
	if len(library) > 0 {
		worst := worstOf(library)
		b.report.compare(fmt.Sprintf("**As a library: CPU time, geometric mean of %d untuned programs**", len(library)), seconds, meanOf("CPython", library))
		b.report.compare("The worst of them: "+worst.name, seconds, worst.against("CPython"))
		b.report.compare("The same mean, in the binary", seconds, meanOf("CPython", binary))
	}
	return nil
}

// processTrial returns the CPU time of a process that runs a program, and checks its output.
func processTrial(path string, command ...string) trial {
	return func() (float64, error) {
		expected, err := os.ReadFile(strings.TrimSuffix(path, ".py") + ".out")
		if err != nil {
			return 0, err
		}
		p, err := execute(append(command, path)...)
		if err == nil && p.stdout != string(expected) {
			err = fmt.Errorf("%s printed\n%s\nin place of\n%s", filepath.Base(command[0]), p.stdout, expected)
		}
		return p.cpu, err
	}
}

// measurePrograms compares the CPU time of whole processes.
func (b *bench) measurePrograms() error {
	var toCPython, toMonty []ratio
	for _, path := range b.programs {
		times, err := b.timeProgram(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		name, ours, cpython, monty := programName(path), times[0], times[1], times[2]
		cells := []string{name, seconds(ours), seconds(cpython), factor(ours / cpython), absent, absent}
		toCPython = append(toCPython, ratio{name, ours, cpython})
		if monty > 0 {
			cells[4], cells[5] = seconds(monty), factor(ours/monty)
			toMonty = append(toMonty, ratio{name, ours, monty})
		} else if b.monty != "" {
			cells[4] = "cannot run"
		}
		b.logf("  %s", strings.Join(cells, "\t"))
		b.report.programs = append(b.report.programs, cells)
	}
	worst := worstOf(toCPython)
	for _, further := range []bool{false, true} {
		set := slices.DeleteFunc(slices.Clone(toCPython), func(r ratio) bool { return slices.Contains(furtherPrograms, r.name) != further })
		kind := map[bool]string{false: "core", true: "further"}[further]
		if len(set) > 0 {
			b.report.compare(fmt.Sprintf("CPU time, geometric mean of %d %s programs", len(set), kind), seconds, meanOf("CPython", set))
		}
	}
	b.report.compare("CPU time, the worst program: "+worst.name, seconds, worst.against("CPython"))
	worst = worstOf(toMonty)
	b.report.compare(fmt.Sprintf("CPU time, the worst of the %d that Monty runs: %s", len(toMonty), worst.name), seconds, worst.against("Monty"))
	return nil
}

// timeProgram returns the times of sandboa, CPython and Monty, the last zero if Monty cannot run the program.
func (b *bench) timeProgram(path string) ([]float64, error) {
	trials := []trial{processTrial(path, b.sandboa, "run"), processTrial(path, b.python, "-I", "-X", "utf8"), nil}
	first, err := alternate(1, trials...)
	if err != nil {
		return nil, err
	}
	if b.monty != "" {
		monty := processTrial(path, b.monty, "--max-feed-duration", "60", "--max-memory", "256MB")
		if cpu, err := monty(); err != nil {
			b.logf("  Monty cannot run %s: %s", programName(path), lastLine(err.Error()))
		} else if first[2] = cpu; cpu < 2*first[0] {
			// Further turns could not close a wider gap, and would take most of the run's time.
			trials[2] = monty
		}
	}
	rest, err := alternate(b.rounds-1, trials...)
	for i, cpu := range rest {
		if cpu > 0 {
			first[i] = min(first[i], cpu)
		}
	}
	return first, err
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// startTrial returns the wall-clock time of a process that prints 1.
func startTrial(command ...string) trial {
	return func() (float64, error) {
		p, err := execute(command...)
		if err == nil && p.stdout != "1\n" {
			err = fmt.Errorf("%s printed %q", command[0], p.stdout)
		}
		return p.wall, err
	}
}

func (b *bench) cpythonStart() trial { return startTrial(b.python, "-I", "-c", "print(1)") }

// startsPerRound makes up for how short and uneven the start of a process is.
const startsPerRound = 10

// startConfig is a configuration file of the usual kind, short of servers, which are programs with starts of their own.
const startConfig = `{
  "repl": { "max_output_chars": 20000 },
  "sandboxes": { "embedded": { "read_only_mounts": { "/docs": "docs" }, "max_memory_bytes": "256MB" } },
  "rules": [ { "tools": "write_*", "action": "ask" } ]
}`

func (b *bench) measureStart() error {
	folder, err := os.MkdirTemp("", "sandboa-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	config := filepath.Join(folder, "sandboa.json")
	if err := errors.Join(os.WriteFile(config, []byte(startConfig), 0o600), os.Mkdir(filepath.Join(folder, "docs"), 0o700)); err != nil {
		return err
	}
	ours := func(code string) trial {
		return startTrial(b.sandboa, "run", "--config", config, "--timeout", "30", "--max-memory", "128MB", "-c", code)
	}
	const imports = "import asyncio, collections, dataclasses, datetime, json, re, typing; print(1)"
	times, err := alternate(b.rounds*startsPerRound,
		ours("print(1)"), b.cpythonStart(),
		ours(imports), startTrial(b.python, "-I", "-c", imports))
	if err != nil {
		return err
	}
	b.report.compare("`sandboa run -c 'print(1)'` with flags and a configuration file, the whole process", seconds, ratio{"CPython", times[0], times[1]})
	b.report.compare("The same, with seven common imports", seconds, ratio{"CPython", times[2], times[3]})
	return nil
}
