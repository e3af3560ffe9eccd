package cli

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/testing/pgtest"
)

func TestTwoGatewaysShareASession(t *testing.T) {
	database := pgtest.URL(t)
	replicas := []*crowd{startCrowd(t, "--store", database+"&lease=2s"), startCrowd(t, "--store", database+"&lease=2s")}
	var handle string
	replicas[0].run(&handle, "n = 0")
	const add = "n += 1; open('log', 'a').write('x'); n, len(open('log').read())"
	var added atomic.Int32
	addsNext := func(replica *crowd) {
		t.Helper()
		if got, want := replica.run(&handle, add), fmt.Sprintf("=> (%d, %[1]d)", added.Add(1)); !strings.HasPrefix(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
	for turn := range 4 {
		addsNext(replicas[turn%2])
	}

	var atOnce sync.WaitGroup
	for _, replica := range replicas {
		atOnce.Go(func() {
			for range 5 {
				if got := replica.run(new(handle), add); strings.HasPrefix(got, "=> ") {
					added.Add(1)
				} else if !strings.Contains(got, "it is in use") {
					t.Error(got)
				}
			}
		})
	}
	atOnce.Wait()
	addsNext(replicas[1])

	woken := make(chan string, 1)
	go func() {
		woken <- replicas[0].run(new(handle), "import time; n += 100; open('log', 'a').write('late'); time.sleep(60)")
	}()
	for pgtest.Exec(t, database, "SELECT status FROM sandboa_sessions") != "running" {
		if len(woken) > 0 {
			t.Fatal(<-woken)
		}
		time.Sleep(10 * time.Millisecond)
	}
	_ = syscall.Kill(replicas[0].host, syscall.SIGSTOP)
	wake := func() { _ = syscall.Kill(replicas[0].host, syscall.SIGCONT) }
	defer wake()
	addsNext(replicas[1])
	wake()
	if got := <-woken; !strings.Contains(got, "another process has taken it over") {
		t.Error(got)
	}
	addsNext(replicas[0])
}
