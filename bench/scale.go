package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/sandbox"
)

// roomy keeps the budget on, with space for the largest data here.
var roomy = sandboa.Options{Sandbox: sandbox.Config{Limits: sandbox.Limits{MaxMemory: 1 << 30}}}

// records builds a given number of small records.
const records = `rows = [{"id": i, "name": f"user{i}", "score": i * 0.5, "active": i %% 2 == 0} for i in range(%d)]` + "\n"

// workloads take a size, and keep what they build.
var workloads = []struct{ name, code string }{
	{"records", records + `
groups = {}
for row in rows:
    groups.setdefault(row["id"] * 7919 %% 1000, []).append(row["score"])
totals = sorted((sum(scores), key) for key, scores in groups.items())`},
	{"text", `
text = ""
for i in range(%d):
    text += f"line {i} of the report, worth {i * 31 %% 997}\n"
lines = text.splitlines()
counts = {}
for line in lines:
    for word in line.split()[2:]:
        counts[word] = counts.get(word, 0) + 1`},
	{"JSON", "import json\n" + records + "rows = json.loads(json.dumps(rows))"},
}

// collect frees all garbage. Go keeps a stopped timer for a moment, and with it the session that has just closed.
func collect() {
	runtime.GC()
	time.Sleep(10 * time.Millisecond)
	runtime.GC()
}

func liveHeap() float64 {
	var stats runtime.MemStats
	collect()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc + stats.StackInuse)
}

// heapTrial returns the bytes that a session holds after running code.
func heapTrial(code string) trial {
	return func() (held float64, err error) {
		before := liveHeap()
		err = inSession(roomy, func(s *sandboa.Session) error {
			_, err := timeCode(s, code)
			held = liveHeap() - before
			return err
		})
		return held, err
	}
}

// idleSessionBytes averages over many sessions that have each run one statement.
func idleSessionBytes(count int) (held float64, err error) {
	before := liveHeap()
	for range count {
		s, openErr := sandboa.New(context.Background(), sandboa.Options{})
		if openErr != nil {
			return 0, openErr
		}
		defer func() { err = errors.Join(err, s.Close()) }()
		if _, err := timeCode(s, "x = 1 + 1"); err != nil {
			return 0, err
		}
	}
	return (liveHeap() - before) / float64(count), nil
}

func (b *bench) measureMemory() error {
	idle, err := idleSessionBytes(1000)
	if err != nil {
		return err
	}
	b.report.compare("Memory of an idle session", size, ratio{"allowed", idle, 50_000})
	count := 500_000 / b.shrink
	for _, data := range []struct{ name, code string }{
		{"500,000 small records", fmt.Sprintf(records, count)},
		{"500,000 short strings", fmt.Sprintf(`names = [f"user{i}" for i in range(%d)]`, count)},
		{"500,000 pairs and triples of ints", fmt.Sprintf("points = [(i, i + 1) if i %% 2 else (i, i + 1, i %% 7) for i in range(%d)]", count)},
		{"`list(permutations(range(9)))`", fmt.Sprintf("from itertools import islice, permutations\norders = list(islice(permutations(range(9)), %d))", count)},
	} {
		held, err := alternate(1, heapTrial(data.code), b.inCPython(cpythonSide, "heap", data.code))
		if err != nil {
			return err
		}
		b.report.compare("Heap of "+data.name, size, ratio{"CPython", held[0], held[1]})
	}
	return nil
}

func (b *bench) measureGrowth() error {
	var times, heaps []ratio
	for _, w := range workloads {
		small, large := fmt.Sprintf(w.code, 50_000/b.shrink), fmt.Sprintf(w.code, 500_000/b.shrink)
		took, err := alternate(b.rounds, afterCollection(codeTrial(roomy, "", large)), afterCollection(codeTrial(roomy, "", small)))
		if err != nil {
			return err
		}
		held, err := alternate(1, heapTrial(large), heapTrial(small))
		if err != nil {
			return err
		}
		b.logf("  %s\ttime %s\tmemory %s", w.name, factor(took[0]/took[1]), factor(held[0]/held[1]))
		times, heaps = append(times, ratio{w.name, took[0], took[1]}), append(heaps, ratio{w.name, held[0], held[1]})
	}
	slowest, largest := worstOf(times), worstOf(heaps)
	b.report.compare("Time for ten times the data, the worst workload: "+slowest.name, seconds, slowest.against("a tenth"))
	b.report.compare("Memory for ten times the data, the worst workload: "+largest.name, size, largest.against("a tenth"))
	return nil
}

// measureCores runs the same two streams of sessions on one core and on two.
func (b *bench) measureCores() error {
	const streams, sessions = 2, 4
	onCores := func(cores int) trial {
		return afterCollection(func() (float64, error) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
			var (
				group    sync.WaitGroup
				failures [streams]error
			)
			start := time.Now()
			for stream := range streams {
				group.Go(func() {
					for i := range sessions * len(workloads) {
						_, err := codeTrial(roomy, "", fmt.Sprintf(workloads[i%len(workloads)].code, 20_000/b.shrink))()
						failures[stream] = errors.Join(failures[stream], err)
					}
				})
			}
			group.Wait()
			return time.Since(start).Seconds(), errors.Join(failures[:]...)
		})
	}
	times, err := alternate(b.rounds, onCores(1), onCores(2))
	if err != nil {
		return err
	}
	b.report.compare("Sessions on one core", seconds, ratio{"two cores", times[0], times[1]})
	return nil
}
