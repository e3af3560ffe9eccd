package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sandboa/sandboa/event"
)

type client struct {
	t          *testing.T
	url, token string
}

func serve(t *testing.T, limit int) (client, *users) {
	users := &users{limit: limit, idleTimeout: time.Hour}
	server := httptest.NewServer(newHandler(users))
	t.Cleanup(users.closeAll)
	t.Cleanup(server.Close)
	return client{t: t, url: server.URL}, users
}

func (c client) do(method, path, body string, status int) string {
	c.t.Helper()
	request, _ := http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(body)) // the server's own URL parses
	request.Header.Set("Authorization", "Bearer "+c.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		c.t.Error(err)
		return ""
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status {
		c.t.Errorf("%s %s: %s, %v: %s", method, path, response.Status, err, answer)
	}
	return string(answer)
}

func (c client) signIn() client {
	c.token = c.do("POST", "/session", "", http.StatusOK)
	return c
}

func (c client) count(text string) (summary, []event.Event) {
	lines := strings.Split(strings.TrimSpace(c.do("POST", "/count", text, http.StatusOK)), "\n")
	events, last := make([]event.Event, len(lines)-1), outcome{Summary: new(summary)}
	for i := range events {
		if err := json.Unmarshal([]byte(lines[i]), &events[i]); err != nil {
			c.t.Error(err)
		}
	}
	if err := json.Unmarshal([]byte(lines[len(events)]), &last); err != nil || last.Kind != "result" {
		c.t.Errorf("%+v, %v", last, err)
	}
	return *last.Summary, events
}

func TestEventsComeBeforeTheResult(t *testing.T) {
	anyone, _ := serve(t, 1)
	result, events := anyone.signIn().count("The cat saw the other cat")
	var story, output string
	for _, e := range events {
		if output += e.Output; !strings.HasSuffix(story, string(e.Kind)) {
			story += " " + string(e.Kind)
		}
	}
	if story != " script_started call_started call_ended output script_ended" || output != "counting 4 words\n" {
		t.Errorf("the events are%s, with %q", story, output)
	}
	if got := fmt.Sprint(result.Total, result.Top); got != "4 [{cat 2} {saw 1} {other 1}]" {
		t.Error(got)
	}
}

func TestUsersStayApart(t *testing.T) {
	anyone, _ := serve(t, 2)
	var both sync.WaitGroup
	for _, word := range []string{"apple", "banana"} {
		both.Go(func() {
			user, sessions := anyone.signIn(), map[string]bool{}
			for n := 1; n <= 5; n++ {
				result, events := user.count(word)
				if got, want := fmt.Sprint(result.Top), fmt.Sprintf("[{%s %d}]", word, n); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
				for _, e := range events {
					sessions[e.SessionID] = true
				}
			}
			if len(sessions) != 1 {
				t.Errorf("one user heard of %v", sessions)
			}
		})
	}
	both.Wait()
	anyone.do("POST", "/count", "apple", http.StatusUnauthorized)
}

func TestHostileTextStaysText(t *testing.T) {
	anyone, _ := serve(t, 1)
	user := anyone.signIn()
	total := user.countOf("canary")
	for _, text := range []string{`"; totals.clear() #`, "'''\ntotals.clear()\n'''", `{totals.clear()}`, "\\\"\x00\r\n\u2028 totals clear",
		"\n{\"totals\":\"clear\"}\n", "<totals>clear&"} {
		total += 2
		if result, _ := user.count(text); result.Text != text || result.Total != total {
			t.Errorf("%q gave %+v", text, result)
		}
	}
}

func (c client) countOf(text string) int {
	result, _ := c.count(text)
	return result.Total
}

func TestLimits(t *testing.T) {
	anyone, users := serve(t, 1)
	user := anyone.signIn()
	anyone.do("POST", "/session", "", http.StatusServiceUnavailable)
	user.do("POST", "/count", strings.Repeat("x", maxTextBytes+1), http.StatusRequestEntityTooLarge)
	user.do("POST", "/count", "\xff", http.StatusBadRequest)
	if total := user.countOf(strings.Repeat("x ", maxTextBytes/2)); total != maxTextBytes/2 {
		t.Errorf("the longest text has %d words", total)
	}

	workspace := users.use(user.token).Workspace()
	user.do("DELETE", "/session", "", http.StatusNoContent)
	user.do("POST", "/count", "x", http.StatusUnauthorized)
	if _, err := os.Stat(workspace); err == nil {
		t.Error("the workspace is left")
	}
	if total := anyone.signIn().countOf("x"); total != 1 {
		t.Errorf("the next user starts with %d words", total)
	}
}

func TestAnIdleSessionEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		users := &users{limit: 1, idleTimeout: time.Minute}
		token, err := users.open(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for _, idle := range []time.Duration{50 * time.Second, 50 * time.Second, 70 * time.Second} {
			time.Sleep(idle)
			if open := users.use(token) != nil; open != (idle < time.Minute) {
				t.Errorf("after %v, open is %v", idle, open)
			}
		}
	})
}
