package kubernetes

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/sandboa/sandboa/internal/testing/remotetest"
	"github.com/sandboa/sandboa/internal/testing/testenv"
)

func TestPolicies(t *testing.T) {
	const denyAll = `{"spec": {"podSelector": {}, "policyTypes": ["Ingress", "Egress"]}}`
	allow := func(selector string) string {
		return denyAll + `, {"metadata": {"name": "dns"}, "spec": {"podSelector": ` + selector + `, "policyTypes": ["Egress"], "egress": [{"ports": [{"port": 53}]}]}}`
	}
	for policies, want := range map[string]string{
		denyAll: "<nil>",
		``:      "no NetworkPolicy denies egress",
		`{"spec": {"podSelector": {}, "policyTypes": ["Ingress"]}}`:                         "no NetworkPolicy denies egress",
		`{"spec": {"podSelector": {"matchLabels": {"a": "b"}}, "policyTypes": ["Egress"]}}`: "no NetworkPolicy denies egress",
		allow(`{}`):                             `"dns" gives pods a way out`,
		allow(`{"matchLabels": {"team": "a"}}`): `"dns" gives pods a way out`,
		allow(`{"matchLabels": {"sandboa.sandbox": "online"}}`):                                                 "<nil>",
		allow(`{"matchExpressions": [{"key": "sandboa.sandbox", "operator": "NotIn", "values": ["offline"]}]}`): "<nil>",
	} {
		var items []networkingv1.NetworkPolicy
		if err := json.Unmarshal([]byte("["+policies+"]"), &items); err != nil {
			t.Fatal(err)
		}
		if err := denyEgress(items, podLabels(settings{labels: map[string]string{"team": "a"}}, offline)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s\ngave %v, want %s", policies, err, want)
		}
	}
}

func TestAwaitBlock(t *testing.T) {
	// A letter is one attempt: reached, blocked or error. The last one repeats.
	for attempts, want := range map[string]string{
		"b": "0s <nil>", "rrb": "4s <nil>", "bbrb": "6s <nil>", "bbe": "0s broken",
		"r": "0s " + errReached.Error(), "bbr": "0s " + errReached.Error(), strings.Repeat("bbr", 9) + "b": "0s " + errReached.Error(),
	} {
		synctest.Test(t, func(t *testing.T) {
			made := 0
			lag, err := awaitBlock(t.Context(), func() (bool, error) {
				outcome := attempts[min(made, len(attempts)-1)]
				made++
				if outcome == 'e' {
					return false, errors.New("broken")
				}
				return outcome == 'r', nil
			})
			if got := fmt.Sprint(lag, " ", err); got != want {
				t.Errorf("%s gave %s, want %s", attempts, got, want)
			}
		})
	}
}

func TestOneProbeServesAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEnforcement()
		for _, c := range []struct {
			outcome error
			probes  int
		}{{errors.New("could not check"), 5}, {errReached, 1}, {nil, 1}, {nil, 0}} {
			var opens sync.WaitGroup
			probes := 0
			for range 5 {
				opens.Go(func() {
					_, err := e.confirm(t.Context(), func() (time.Duration, error) {
						probes++
						time.Sleep(time.Second)
						return 0, c.outcome
					})
					if !errors.Is(err, c.outcome) {
						t.Errorf("got %v, want %v", err, c.outcome)
					}
				})
			}
			opens.Wait()
			if probes != c.probes {
				t.Errorf("%v took %d probes, want %d", c.outcome, probes, c.probes)
			}
			time.Sleep(time.Minute)
		}
	})
}

func TestDialers(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("they run in pods")
	}
	for _, d := range dialers {
		t.Run(d.program, func(t *testing.T) {
			testenv.NeedsProgram(t, d.program)
			free, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				t.Fatal(err)
			}
			address, port, _ := net.SplitHostPort(free.Addr().String())
			_ = free.Close()
			connect := func() int {
				command := exec.Command("sh", "-c", d.connect, address, port)
				_ = command.Run()
				return command.ProcessState.ExitCode()
			}
			if status := connect(); status != statusBlocked {
				t.Errorf("with no listener, the status is %d", status)
			}
			listener := exec.CommandContext(t.Context(), "sh", "-c", d.listen, address, port)
			if err := listener.Start(); err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = listener.Wait() })
			remotetest.Eventually(t, "it listens", func() bool { return connect() == 0 })
			if status := connect(); status != 0 {
				t.Errorf("the second connection's status is %d", status)
			}
		})
	}
}
