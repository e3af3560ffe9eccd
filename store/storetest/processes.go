package storetest

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/sandboa/sandboa/store"
)

// These tell a process that it is a holder, and not the suite.
const (
	locationVariable = "SANDBOA_STORETEST_LOCATION"
	leaseVariable    = "SANDBOA_STORETEST_LEASE"
)

// actAsHolder takes two sessions, and does what each line of its input says.
func actAsHolder(t *testing.T, subject Subject, location string) {
	f := &fixture{T: t, Subject: subject, location: location}
	length, err := time.ParseDuration(os.Getenv(leaseVariable))
	f.must(err)
	s := f.open(length)
	asked, waiting := f.acquire(s, "asked"), f.acquire(s, "waiting")
	spared := f.acquire(s, "spared")
	fmt.Println("ready")
	for orders := bufio.NewScanner(os.Stdin); orders.Scan(); {
		switch orders.Text() {
		case "count":
			for i := 0; ; i++ {
				f.must(asked.Commit(t.Context(), put("a", fmt.Sprint(i), "padding", pattern(20_000), "b", fmt.Sprint(i))))
				fmt.Println(i)
			}
		case "wake":
			f.refusesAll(asked, store.ErrLeaseLost)
			for _, l := range []store.Lease{asked, waiting} {
				select {
				case <-l.Lost():
				case <-time.After(patience):
					t.Error("Lost was not closed")
				}
				f.must(l.Release())
			}
			f.must(spared.Commit(t.Context(), put("a", "nobody took this one")))
		}
	}
}

type holder struct {
	*exec.Cmd
	orders  io.WriteCloser
	answers *bufio.Reader
}

func (f *fixture) startHolder(lease time.Duration) *holder {
	program, err := os.Executable()
	f.must(err)
	cmd := exec.CommandContext(f.Context(), program, "-test.run=^"+regexp.QuoteMeta(f.topLevel)+"$")
	cmd.Env = append(os.Environ(), locationVariable+"="+f.location, leaseVariable+"="+lease.String())
	cmd.Stderr = os.Stderr
	orders, err := cmd.StdinPipe()
	f.must(err)
	answers, err := cmd.StdoutPipe()
	f.must(err)
	f.must(cmd.Start())
	f.Cleanup(func() { _ = cmd.Wait() })
	h := &holder{cmd, orders, bufio.NewReader(answers)}
	if line, _ := h.answers.ReadString('\n'); line != "ready\n" {
		_ = orders.Close()
		rest, _ := io.ReadAll(h.answers)
		f.Fatalf("the holder did not start: %s%s", line, rest)
	}
	return h
}

func checkKilledHolder(f *fixture) {
	ctx, s, h := f.Context(), f.open(longLease), f.startHolder(longLease)
	f.fails("Acquire from the living", errorOf(s.Acquire(ctx, "asked", false)), store.ErrHeld)
	f.must(errorOf(fmt.Fprintln(h.orders, "count")))
	acknowledged := -1
	for lines := bufio.NewScanner(h.answers); lines.Scan(); {
		n, err := strconv.Atoi(lines.Text())
		f.must(err)
		acknowledged = n
		if n == 20 {
			f.must(h.Process.Kill())
		}
	}
	l, err := await(ctx, s, "asked")
	f.must(err)
	a, err := l.Get(ctx, "a")
	f.must(err)
	if n, _ := strconv.Atoi(string(a)); n != acknowledged && n != acknowledged+1 {
		f.Errorf("change %d was acknowledged, and %s is stored", acknowledged, a)
	}
	f.holds(l, map[string]string{"a": string(a), "padding": pattern(20_000), "b": string(a)})
}

func checkFrozenHolder(f *fixture) {
	if runtime.GOOS == "windows" {
		f.Skip("Windows has no signal that freezes a process")
	}
	ctx, s, h := f.Context(), f.open(longLease), f.startHolder(shortLease)
	signal := func(name string) {
		f.must(exec.Command("sh", "-c", `kill -s "$0" "$1"`, name, strconv.Itoa(h.Process.Pid)).Run())
	}
	signal("STOP")
	var taken []store.Lease
	for _, name := range []string{"asked", "waiting"} {
		l, err := await(ctx, s, name)
		f.must(err)
		taken = append(taken, l)
	}
	signal("CONT")
	f.must(errorOf(fmt.Fprintln(h.orders, "wake")))
	f.must(h.orders.Close())
	report, _ := io.ReadAll(h.answers)
	if err := h.Wait(); err != nil {
		f.Errorf("the holder, once woken: %v\n%s", err, report)
	}
	f.lists(s, "asked", "spared", "waiting")
	for _, l := range taken {
		f.holds(l, nil)
	}
	f.fails("Acquire after the old holder's Release", errorOf(s.Acquire(ctx, "asked", false)), store.ErrHeld)
}
