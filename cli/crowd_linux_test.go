package cli

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/internal/machine/jail"
)

var fullCrowd = flag.Bool("crowd", false, "run 1,000 honest sessions beside 50 runaway ones, and not 60 beside 4")

// crowd is the clients of one `sandboa mcp --http`.
type crowd struct {
	t      *testing.T
	host   int
	url    string
	client *http.Client
	*mcp.ClientSession
	right, lost atomic.Int32
}

func startCrowd(t *testing.T, flags ...string) *crowd {
	useOwnCache(t)
	command := exec.Command("sandboa", "mcp", "--http", ":0", "--log-level", "error", "--max-sessions", "1200",
		"--max-duration", "1", "--max-memory", "64MB", "--max-disk", "64MB", "--idle-timeout", "600")
	command.Args = append(command.Args, flags...)
	command.Dir, command.Env = t.TempDir(), append(os.Environ(), tokenVariable+"=crowd-token-of-some-length")
	stderr, _ := command.StderrPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	first, _ := bufio.NewReader(stderr).ReadString('\n')
	go io.Copy(io.Discard, stderr) //nolint:errcheck // it ends with the gateway
	c := &crowd{t: t, host: command.Process.Pid, url: regexp.MustCompile(`http://\S+`).FindString(first)}
	t.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGTERM)
		if err := command.Wait(); err != nil {
			t.Errorf("the gateway ended with %v", err)
		}
	})
	c.client = &http.Client{Transport: withToken("crowd-token-of-some-length")}
	var err error
	c.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: c.url, HTTPClient: c.client}, nil)
	if err != nil {
		t.Fatal(first, err)
	}
	return c
}

var handleInText = regexp.MustCompile(`session: (\w{26})`)

func (c *crowd) run(handle *string, code string) (text string) {
	arguments := map[string]string{"code": code}
	if *handle != "" {
		arguments["session"] = *handle
	}
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: "run_python", Arguments: arguments})
	if err != nil {
		return err.Error()
	}
	for _, block := range result.Content {
		if match := handleInText.FindStringSubmatch(block.(*mcp.TextContent).Text); match != nil {
			*handle = match[1]
		} else {
			text += block.(*mcp.TextContent).Text
		}
	}
	return text
}

// honest keeps a variable and a file over several calls. mayBeLost accepts the loss of its worker, after which the file must still be there.
func (c *crowd) honest(handle *string, n int, mayBeLost bool) {
	hasVariable := true
	for _, step := range []struct {
		code, want    string
		needsVariable bool
	}{
		{fmt.Sprintf("rows = [{'id': i, 'n': %d} for i in range(500)]\nprint(len(rows))", n), "500\n", false},
		{fmt.Sprintf("open('mine', 'w').write('%04d')", n), "=> 4", false},
		{"sum(row['n'] for row in rows)", fmt.Sprint("=> ", 500*n), true},
		{"open('mine').read()", fmt.Sprintf("=> '%04d'", n), false},
	} {
		for hasVariable || !step.needsVariable {
			got := c.run(handle, step.code)
			if got == step.want {
				c.right.Add(1)
				break
			}
			if !mayBeLost || !strings.Contains(got, "worker process was lost") {
				c.t.Errorf("%s\ngave %.300q", step.code, got)
				return
			}
			c.lost.Add(1)
			hasVariable = false
		}
	}
}

// residentMB returns the memory of the gateway and its workers.
func (c *crowd) residentMB() int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.host))
	var total int64
	_, after, _ := strings.Cut(string(status), "RssAnon:")
	_, _ = fmt.Sscan(after, &total)
	total <<= 10
	for _, process := range jail.Descendants(c.host) {
		total += process.Bytes
	}
	return total / 1e6
}

func (c *crowd) killAWorker(random *rand.Rand) {
	var workers []int
	for _, process := range jail.Descendants(c.host) {
		if arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", process.ID)); strings.Contains(string(arguments), "sandboa-worker") {
			workers = append(workers, process.ID)
		}
	}
	if len(workers) > 0 {
		_ = syscall.Kill(workers[random.IntN(len(workers))], syscall.SIGKILL) // it may just have ended
	}
}

func runawayPrograms(t *testing.T, random *rand.Rand, count int) (programs []string) {
	names, _ := filepath.Glob("../testdata/limits/*.py")
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	for _, name := range names {
		if source, _ := os.ReadFile(name); strings.HasPrefix(string(source), "# expect: stopped") {
			programs = append(programs, string(source))
		}
	}
	if len(programs) < count {
		t.Fatalf("there are only %d runaway programs", len(programs))
	}
	return programs[:count]
}

func TestHonestSessionsAmongRunaways(t *testing.T) {
	sessions, runaways, oversized := 60, 4, 2
	if *fullCrowd {
		sessions, runaways, oversized = 1000, 50, 20
	}
	c, random := startCrowd(t), rand.New(rand.NewPCG(1, 2))
	handles := make([]string, sessions+runaways)
	var peak int64
	for _, kills := range []bool{false, true} {
		var clients sync.WaitGroup
		for i, program := range runawayPrograms(t, random, runaways) {
			clients.Go(func() {
				handle := &handles[sessions+i]
				if got := c.run(handle, program); !strings.Contains(got, "Error") {
					t.Errorf("%s\ngave %.300q", program, got)
				}
				c.run(handle, "globals().clear()")
			})
		}
		for range oversized {
			clients.Go(func() {
				body := io.MultiReader(strings.NewReader(`{"params":{"code":"`), strings.NewReader(strings.Repeat("x", 17<<20)))
				if response, err := c.client.Post(c.url, "application/json", body); err == nil && response.Body.Close() == nil && response.StatusCode < 400 {
					t.Error("an oversized request got", response.Status)
				}
			})
		}
		for n := range sessions {
			clients.Go(func() { c.honest(&handles[n], n, kills) })
		}
		done := make(chan struct{})
		go func() { clients.Wait(); close(done) }()
		for tick, over := 0, false; !over; tick++ {
			if kills && tick%5 == 0 && tick < 40 {
				c.killAWorker(random)
			}
			peak = max(peak, c.residentMB())
			select {
			case <-done:
				over = true
			case <-time.After(100 * time.Millisecond):
			}
		}
		t.Logf("with kills %v: %d right answers, %d that told of a lost worker, a peak of %d MB", kills, c.right.Swap(0), c.lost.Swap(0), peak)
	}
	// The sessions are still open, and each holds its 500 rows.
	atRest := int64(200 + sessions/4)
	for deadline := time.Now().Add(time.Minute); c.residentMB() > atRest; time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d MB are still held", c.residentMB())
		}
	}
	t.Logf("afterwards: %d MB", c.residentMB())
}
