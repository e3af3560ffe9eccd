package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

// inSession opens a session through the public API, for as long as use runs.
func inSession(options sandboa.Options, use func(*sandboa.Session) error) error {
	s, err := sandboa.New(context.Background(), options)
	if err != nil {
		return err
	}
	return errors.Join(use(s), s.Close())
}

// timeCode runs code, for which an exception is a failure, and returns the seconds that it took.
func timeCode(s *sandboa.Session, code string) (float64, error) {
	start := time.Now()
	result, err := s.Execute(context.Background(), sandbox.Request{Code: code})
	if err == nil && result.Error != nil {
		err = fmt.Errorf("%q raised %w", code, result.Error)
	}
	return time.Since(start).Seconds(), err
}

// codeTrial times code in a new session, after a setup that is not timed.
func codeTrial(options sandboa.Options, setup, code string) trial {
	return func() (elapsed float64, err error) {
		err = inSession(options, func(s *sandboa.Session) error {
			if setup != "" {
				if _, err := timeCode(s, setup); err != nil {
					return err
				}
			}
			elapsed, err = timeCode(s, code)
			return err
		})
		return elapsed, err
	}
}

// sessionsTrial times the whole life of a session that evaluates 1 + 1.
func sessionsTrial(options sandboa.Options, count int) trial {
	return func() (float64, error) {
		start := time.Now()
		for range count {
			err := inSession(options, func(s *sandboa.Session) error {
				if answer := s.Run(context.Background(), "1 + 1"); answer != "=> 2" {
					return fmt.Errorf("1 + 1 gave %q", answer)
				}
				return nil
			})
			if err != nil {
				return 0, err
			}
		}
		return time.Since(start).Seconds() / float64(count), nil
	}
}

func noopTool() *tool.Tool {
	return tool.New("noop", "Does nothing.", func(context.Context, struct{}) (any, error) { return nil, nil })
}

func (b *bench) measureSession() error {
	ours := sessionsTrial(sandboa.Options{}, 10000/b.shrink)
	cpython := func() (float64, error) {
		times, err := alternate(startsPerRound, b.cpythonStart())
		if err != nil {
			return 0, err
		}
		return times[0], nil
	}
	times, err := alternate(b.rounds, ours, b.inMonty("session", "1 + 1", "500"), cpython)
	if err != nil {
		return err
	}
	b.report.compare("New session, `1 + 1`, close", seconds, ratio{"Monty", times[0], times[1]})
	b.report.compare("The same, against the start of a process", seconds, ratio{"CPython", times[0], times[2]})
	return nil
}

func (b *bench) measureCalls() error {
	const count = 1000
	noop := noopTool()
	for _, shape := range []struct {
		name, code string
		per        int
	}{
		{"One awaited no-op tool call", "for _ in range(%d): await noop()", count},
		{"1,000 such calls in one `gather`", "done = await asyncio.gather(*[noop() for _ in range(%d)])", 1},
	} {
		code := fmt.Sprintf(shape.code, count)
		ours := codeTrial(sandboa.Options{Tools: []*tool.Tool{noop}}, "import asyncio\nawait noop()", code)
		times, err := alternate(b.rounds, ours, b.inMonty("calls", code, strconv.Itoa(shape.per)))
		if err != nil {
			return err
		}
		b.report.compare(shape.name, seconds, ratio{"Monty", times[0] / float64(shape.per), times[1]})
	}
	return nil
}

// orders returns a JSON array of at least size bytes, such as an API might.
func orders(size int) []byte {
	text := []byte{'['}
	for i := 0; len(text) < size; i++ {
		text = fmt.Appendf(text, `{"id":%d,"customer":{"name":"Customer %d","city":%q},"total":%d.%02d,"paid":%t,`+
			`"tags":["tag%d","tag%d"],"note":"Leave parcel %d at the \"side\" door","coupon":null},`,
			1_000_000+i, i*7919%50_000, []string{"Oslo", "Zürich", "Lima"}[i%3], i*31%900, i%100, i%4 > 0, i%13, i%29, i)
	}
	text[len(text)-1] = ']'
	return text
}

func (b *bench) measureResult() error {
	payload := orders(10_000_000 / b.shrink)
	file, err := os.CreateTemp("", "sandboa-bench-*.json")
	if err != nil {
		return err
	}
	_, err = file.Write(payload)
	defer os.Remove(file.Name())
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	fetch := &tool.Tool{Name: "fetch", Handler: func(context.Context, json.RawMessage) (json.RawMessage, error) { return payload, nil }}
	ours := codeTrial(sandboa.Options{Tools: []*tool.Tool{fetch}}, "", "orders = await fetch()\nassert orders[1]['id'] == 1000001")
	times, err := alternate(b.rounds*2, afterCollection(ours), b.inCPython(cpythonSide, "loads", file.Name()))
	if err != nil {
		return err
	}
	b.report.compare("A 10 MB tool result into Python values", seconds, ratio{"`json.loads`", times[0], times[1]})
	return nil
}

// afterCollection starts a trial without the garbage of the one before.
func afterCollection(try trial) trial {
	return func() (float64, error) {
		collect()
		return try()
	}
}

func (b *bench) measureImports() error {
	var ratios []ratio
	for i, name := range interp.ModuleNames() {
		if i%b.shrink != 0 {
			continue
		}
		// The first round warms both sides: it compiles our source, and writes CPython's .pyc files.
		times, err := alternate(b.rounds+1, codeTrial(sandboa.Options{}, "", "import "+name), b.inCPython(cpythonSide, "first_import", name))
		if err != nil {
			return err
		}
		if times[1] > 0 {
			b.logf("  %s\t%s\t%s", name, seconds(times[0]), seconds(times[1]))
			ratios = append(ratios, ratio{name, times[0], times[1]})
		}
	}
	worst := worstOf(ratios)
	b.report.compare(fmt.Sprintf("First `import`, geometric mean of %d modules", len(ratios)), seconds, meanOf("CPython", ratios))
	b.report.compare("First `import`, the worst module: "+worst.name, seconds, worst.against("CPython"))
	return nil
}
