package durable_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/store/sqlite"
	"github.com/sandboa/sandboa/tool"
)

var (
	killCount = flag.Int("kills", 60, "how many times to kill a process")
	killSeed  = flag.Uint64("kills.seed", 1, "the seed of the points at which it is killed")
)

const victimVariable = "DURABLE_TEST_VICTIM"

// victim is a process that takes a script to its end, from wherever the last one left it.
type victim struct {
	Dir            string
	NamedWorkspace bool
	// It is killed so long after it has passed so many points: the starts and ends of commits, and of tools' effects.
	Points int64
	Delay  time.Duration
}

func TestMain(m *testing.M) {
	if text := os.Getenv(victimVariable); text != "" {
		var v victim
		if err := errors.Join(json.Unmarshal([]byte(text), &v), v.work(context.Background())); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(3)
		}
		return
	}
	os.Exit(m.Run())
}

const orders, deniedOrder = 4, 2

const killedScript = `import asyncio, os, random, time
async def outcome(call):
    try:
        return await call
    except PermissionError:
        return "refused"
    except ToolError as e:
        assert "outcome is unknown" in str(e), e
        return "unknown"
token = f"{random.random()} {time.time()}"
os.mkdir("out")
with open("out/token.tmp", "x") as f:
    f.write(token)
os.rename("out/token.tmp", "out/token")
async def settle(n):
    total = (await lookup(id=n))["total"]
    with open("out/log", "a") as f:
        f.write(f"{n} ")
    await asyncio.sleep(n / 2000)
    results = await asyncio.gather(outcome(refund(id=n)), outcome(notify(id=n)))
    with open("out/log", "a") as f:
        f.write(f"{total} ")
    return results
print("start")
for results in await asyncio.gather(*map(settle, range(1, 5))):
    print(*results, sep="\n")
print(sorted(map(int, open("out/log").read().split())), open("out/token").read() == token, sorted(os.listdir("out")))`

func (v *victim) work(ctx context.Context) error {
	var passed atomic.Int64
	point := func() {
		if passed.Add(1) != v.Points {
			return
		}
		self, _ := os.FindProcess(os.Getpid())
		if time.AfterFunc(v.Delay, func() { _ = self.Kill() }); v.Delay == 0 {
			select {}
		}
	}
	effects, err := os.OpenFile(filepath.Join(v.Dir, "effects"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	in, err := sqlite.Open(ctx, filepath.Join(v.Dir, "sessions.db"))
	if err != nil {
		return err
	}
	options := sandboa.Options{Name: "s", Tools: shopTools(func(name string, order int, id string) {
		point()
		fmt.Fprintf(effects, "%s%d %s\n", name, order, id)
		point()
	})}
	options.Store = watched{in, func(_ store.Change, write func() error) error {
		point()
		defer point()
		return write()
	}}
	if v.NamedWorkspace {
		options.Sandbox.Workspace = filepath.Join(v.Dir, "workspace")
	}
	session, err := sandboa.New(ctx, options)
	if err != nil {
		return err
	}
	defer session.Close()
	for {
		var answer tool.Result
		switch stored, _ := session.Stored(ctx); {
		case stored.ScriptID == "":
			arguments, _ := json.Marshal(map[string]string{"code": killedScript})
			answer, err = session.Answer(ctx, tool.Call{Arguments: arguments})
		case len(stored.Pending) == 0:
			answer, err = session.Continue(ctx)
		default:
			last, decide := stored.Pending[len(stored.Pending)-1], sandboa.Approve
			if string(last.Arguments) == fmt.Sprintf(`{"id":%d}`, deniedOrder) {
				decide = sandboa.Deny
			}
			answer, err = session.Continue(ctx, decide(last.ID))
		}
		if !errors.Is(err, tool.ErrLater) {
			fmt.Printf("%d %s", passed.Load(), answer.Value)
			return err
		}
	}
}

// run reports whether the process was killed. If not, it gives the points that it passed, and the script's output.
func (v *victim) run(t *testing.T) (killed bool, points int64, output string) {
	encoded, _ := json.Marshal(v)
	command := exec.Command(os.Args[0])
	command.Env, command.Stderr = append(os.Environ(), victimVariable+"="+string(encoded), "TMPDIR="+v.Dir), os.Stderr
	printed, err := command.Output()
	if command.ProcessState.ExitCode() == 3 || err != nil && v.Points == 0 {
		t.Fatalf("%+v: %v", v, err)
	} else if err != nil {
		return true, 0, ""
	}
	if _, err := fmt.Sscanf(string(printed), "%d %q", &points, &output); err != nil {
		t.Fatalf("%s: %v", printed, err)
	}
	return false, points, output
}

func TestKilledAtAnyPoint(t *testing.T) {
	_, points, unbroken := (&victim{Dir: t.TempDir()}).run(t)
	const want = "start\nrefunded 1\nnotified 1\nrefused\nnotified 2\nrefunded 3\nnotified 3\nrefunded 4\nnotified 4\n[1, 2, 3, 4, 10, 20, 30, 40] True ['log', 'token']\n"
	if unbroken != want {
		t.Fatalf("an unbroken run printed:\n%s", unbroken)
	}
	random, kills, unknown := rand.New(rand.NewPCG(*killSeed, 0)), 0, 0
	for round := 0; kills < *killCount && !t.Failed(); round++ {
		v, killed, output := victim{Dir: t.TempDir(), NamedWorkspace: round%2 == 1}, true, ""
		var history []victim
		for killed {
			v.Points, v.Delay = 1+random.Int64N(points>>random.IntN(3)), time.Duration(random.IntN(2)*random.IntN(3e6))
			history = append(history, v)
			if killed, _, output = v.run(t); killed {
				kills++
			}
		}
		unknown += strings.Count(output, "unknown")
		if err := v.check(strings.Split(output, "\n"), strings.Split(want, "\n")); err != nil {
			t.Errorf("%v, after %+v:\n%s", err, history, output)
		}
	}
	t.Logf("%d kills; %d calls had an unknown outcome", kills, unknown)
}

// check compares the output with that of an unbroken run, and with the effects that the tools have had.
func (v *victim) check(got, want []string) error {
	if !slices.EqualFunc(got, want, func(got, want string) bool {
		return got == want || got == "unknown" && (strings.HasPrefix(want, "refunded") || strings.HasPrefix(want, "notified"))
	}) {
		return errors.New("the output differs")
	}
	effects, err := os.ReadFile(filepath.Join(v.Dir, "effects"))
	if err != nil {
		return err
	}
	ids := map[string][]string{}
	for line := range strings.Lines(string(effects)) {
		effect, id, _ := strings.Cut(line, " ")
		ids[effect] = append(ids[effect], id)
	}
	for n := 1; n <= orders; n++ {
		if len(slices.Compact(ids[fmt.Sprint("lookup", n)])) != 1 {
			return fmt.Errorf("lookup %d was not repeated under one id:\n%s", n, effects)
		}
		for i, name := range []string{"refund", "notify"} {
			said, times := got[2*n-1+i], len(ids[fmt.Sprint(name, n)])
			if times > 1 || said == "refused" && times > 0 || said != "refused" && said != "unknown" && times == 0 {
				return fmt.Errorf("%s %d happened %d times:\n%s", name, n, times, effects)
			}
		}
	}
	return nil
}
