// Command bench measures sandboa beside CPython 3.14 and Monty, and prints
// Markdown tables. Run it from the repository's root; docs/performance.md
// explains each row.
//
//	go run ./bench
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"
)

// bench is one run: who takes part, and how much work each does.
type bench struct {
	contenders
	// rounds is how often each contender takes its turn. The best turn counts.
	rounds int
	// shrink divides the sizes of data and the lengths of loops. It is 1 except in tests.
	shrink   int
	programs []string
	// untuned are the programs that no change to the interpreter has been made for.
	untuned []string
	// outside is other people's code. It is installed only if that measure is taken.
	outside  outside
	progress io.Writer
	report   report
}

// A measure adds one or more rows to the report.
type measure struct {
	name string
	run  func(*bench) error
}

var measures = []measure{
	{"untuned", (*bench).measureUntuned},
	{"outside", (*bench).measureOutside},
	{"programs", (*bench).measurePrograms},
	{"session", (*bench).measureSession},
	{"calls", (*bench).measureCalls},
	{"result", (*bench).measureResult},
	{"checkpoint", (*bench).measureCheckpoint},
	{"imports", (*bench).measureImports},
	{"start", (*bench).measureStart},
	{"memory", (*bench).measureMemory},
	{"growth", (*bench).measureGrowth},
	{"cores", (*bench).measureCores},
	{"workers", (*bench).measureWorkers}, // last, since it tunes this process's collector
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	var names []string
	for _, m := range measures {
		names = append(names, m.name)
	}
	var (
		rows     = flag.String("rows", strings.Join(names, ","), "the measures to take")
		programs = flag.String("programs", "", "run only the programs whose names match this regular expression")
		rounds   = flag.Int("rounds", 3, "turns that each contender gets; the best counts")
		monty    = flag.Bool("monty", true, "install and measure Monty")
		update   = flag.String("update", "", "also write the tables into this Markdown `file`, between its markers")
	)
	flag.Parse()
	chosen := strings.Split(*rows, ",")
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			return fmt.Errorf("-rows: there is no measure %q; choose from %s", name, strings.Join(names, ", "))
		}
	}
	pattern, err := regexp.Compile(*programs)
	if err != nil {
		return fmt.Errorf("-programs: %w", err)
	}
	if *rounds < 1 {
		return fmt.Errorf("-rounds is %d; it must be at least 1", *rounds)
	}
	b := &bench{rounds: *rounds, shrink: 1, progress: os.Stderr}
	if b.programs, b.untuned, err = findPrograms("testdata/speed", pattern); err != nil {
		return err
	}
	binaries, err := os.MkdirTemp("", "sandboa-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(binaries)
	if b.contenders, err = prepareContenders(binaries, *monty); err != nil {
		return err
	}
	if slices.Contains(chosen, "outside") {
		if b.outside, err = prepareOutside(b.python, pattern); err != nil {
			return err
		}
	}
	if len(b.programs)+len(b.untuned)+len(b.outside.programs) == 0 {
		return fmt.Errorf("-programs: no program matches %q", pattern)
	}
	if err := b.take(chosen); err != nil {
		return err
	}
	tables := b.report.markdown()
	fmt.Print(tables)
	if *update == "" {
		return nil
	}
	return updateDocument(*update, tables)
}

// take runs the named measures, in the order of the table.
func (b *bench) take(names []string) (err error) {
	if b.report.setting, err = b.describe(); err != nil {
		return err
	}
	for _, m := range measures {
		if slices.Contains(names, m.name) {
			b.logf("measuring %s", m.name)
			if err := m.run(b); err != nil {
				return fmt.Errorf("%s: %w", m.name, err)
			}
		}
	}
	return nil
}

func (b *bench) logf(format string, args ...any) {
	_, _ = fmt.Fprintf(b.progress, format+"\n", args...)
}

// A trial takes one measurement, in seconds or bytes.
type trial func() (float64, error)

// alternate gives the trials their turns one after the other, so that a busy
// spell of the machine hits them all, and returns the least result of each. A
// nil trial belongs to a contender that is absent, and gives zero.
func alternate(rounds int, trials ...trial) ([]float64, error) {
	best := make([]float64, len(trials))
	for round := range rounds {
		for i, try := range trials {
			if try == nil {
				continue
			}
			result, err := try()
			if err != nil {
				return nil, err
			}
			if round == 0 || result < best[i] {
				best[i] = result
			}
		}
	}
	return best, nil
}
