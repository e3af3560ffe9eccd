package machine_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/machine/guest"
	"github.com/sandboa/sandboa/internal/testing/remotetest"
	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/machine"
	"github.com/sandboa/sandboa/sandbox/sandboxtest"
	_ "github.com/sandboa/sandboa/sandbox/subprocess"
)

// farm is a type of machine: jails that are counted, and can be lost or refused.
type farm struct {
	lock    sync.Mutex
	made    []*mortal
	open    atomic.Int32
	refuses atomic.Bool
}

type mortal struct {
	sandbox.Machine
	lost   atomic.Bool
	closed func()
}

func (m *mortal) Err() error {
	if m.lost.Load() {
		return errors.New("struck by lightning")
	}
	return nil
}

func (m *mortal) Close() error {
	defer m.closed()
	return m.Machine.Close()
}

var farms atomic.Int32

func newFarm(t *testing.T) (*farm, sandbox.Config) {
	testenv.NeedsJail(t, sandbox.Config{})
	f, name := new(farm), fmt.Sprint("farm", farms.Add(1))
	machine.Register(name, func(ctx context.Context, config sandbox.Config) (sandbox.Machine, error) {
		if f.refuses.Load() {
			return nil, errors.New("no room")
		}
		config.Type, config.Pool = "subprocess", nil
		if config.Workspace == "" {
			config.Workspace = t.TempDir()
		}
		session, err := sandbox.Open(ctx, config)
		if err != nil {
			return nil, err
		}
		m := &mortal{Machine: session.(*guest.Session).Machine, closed: sync.OnceFunc(func() { f.open.Add(-1) })}
		f.lock.Lock()
		defer f.lock.Unlock()
		f.made = append(f.made, m)
		f.open.Add(1)
		return m, nil
	})
	t.Cleanup(func() {
		if left := f.open.Load(); left != 0 {
			t.Errorf("%d machines are left", left)
		}
	})
	return f, sandbox.Config{Type: name}
}

func (f *farm) loseAll() {
	f.lock.Lock()
	defer f.lock.Unlock()
	for _, m := range f.made {
		m.lost.Store(true)
	}
}

func pooled(t *testing.T, config sandbox.Config, size int) sandbox.Config {
	pool, err := machine.NewPool(t.Context(), config, machine.PoolOptions{Size: size, Imports: []string{"decimal", "xml.dom"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := pool.Close(); err != nil {
			t.Error(err)
		}
	})
	config.Pool = pool
	return config
}

const isWarm = "import sys; 'xml.dom' in sys.modules"

func TestPoolPassesTheSuite(t *testing.T) {
	testenv.NeedsJail(t, sandbox.Config{})
	sandboxtest.Run(t, pooled(t, sandbox.Config{Type: "subprocess"}, 3))
}

func TestPoolCopiesTheWorkspace(t *testing.T) {
	testenv.NeedsJail(t, sandbox.Config{})
	config := sandbox.Config{Type: "subprocess"}
	config.Pool = alwaysFull{t}
	remotetest.Workspace(t, config)
}

// alwaysFull is a user's own pool.
type alwaysFull struct{ t *testing.T }

func (p alwaysFull) Take(config sandbox.Config) sandbox.Machine {
	config.Pool, config.Workspace = nil, p.t.TempDir()
	session, err := sandbox.Open(p.t.Context(), config)
	if err != nil {
		p.t.Fatal(err)
	}
	return struct{ sandbox.Machine }{session.(*guest.Session).Machine}
}

func TestPoolNeverReusesAMachine(t *testing.T) {
	f, config := newFarm(t)
	config = pooled(t, config, 2)
	warm := 0
	for range 6 {
		s := remotetest.Open(t, config)
		if remotetest.Run(t, s, isWarm) == "True" {
			warm++
		}
		remotetest.Gives(t, s, "import os\nprint('x' in globals(), 'decimal' in globals(), os.listdir(), os.path.exists('/tmp/t'))\nx = open('w', 'w'), open('/tmp/t', 'w')",
			"False False [] False\n")
		if err := s.Close(); err != nil {
			t.Fatal(err)
		}
	}
	if warm < 2 {
		t.Errorf("%d sessions were warm", warm)
	}
	remotetest.Eventually(t, "the pool is full again", func() bool { return f.open.Load() == 2 })
}

func TestPoolGivesOnlyWhatWasAskedFor(t *testing.T) {
	_, config := newFarm(t)
	config = pooled(t, config, 1)
	other := config
	other.Env = map[string]string{"A": "1"}
	remotetest.Gives(t, remotetest.Open(t, other), isWarm, "False")
	config.Limits.Timeout, config.Metadata = 3*time.Second, map[string]any{"job": 1}
	s := remotetest.Open(t, config)
	remotetest.Gives(t, s, isWarm, "True")
	remotetest.Gives(t, s, "import time; time.sleep(30)", "TimeoutError: the call took longer than 3 s")
}

func TestPoolReplacesTheDead(t *testing.T) {
	f, config := newFarm(t)
	config = pooled(t, config, 2)
	f.refuses.Store(true)
	f.loseAll()
	remotetest.Refuses(t, config, "no room")
	f.refuses.Store(false)
	remotetest.Eventually(t, "the pool has recovered", func() bool { return remotetest.Run(t, remotetest.Open(t, config), isWarm) == "True" })
}

func TestPoolRefusals(t *testing.T) {
	_, config := newFarm(t)
	for want, c := range map[string]struct {
		config  sandbox.Config
		options machine.PoolOptions
	}{
		"No module named 'nope'":       {config, machine.PoolOptions{Size: 3, Imports: []string{"nope"}}},
		`No module named '"); print("`: {config, machine.PoolOptions{Imports: []string{`"); print("`}}},
		"size is -1":                   {config, machine.PoolOptions{Size: -1}},
		"a pool needs a machine":       {sandbox.Config{Type: "embedded"}, machine.PoolOptions{}},
		"autoCleanup":                  {sandbox.Config{Settings: []byte(`{"auto_cleanup": false}`)}, machine.PoolOptions{}},
	} {
		_, err := machine.NewPool(t.Context(), c.config, c.options)
		remotetest.Contains(t, fmt.Sprint(err), want)
	}
}

func TestALostMachineIsReportedOnceAndReplaced(t *testing.T) {
	f, config := newFarm(t)
	s := remotetest.Open(t, config)
	remotetest.Gives(t, s, "x = open('kept', 'w')", "")
	f.loseAll()
	remotetest.Contains(t, remotetest.Run(t, s, "import os; 'x' in globals(), os.listdir()"), "(False, ['kept'])", "struck by lightning", "replaced")
	remotetest.Gives(t, s, "1", "1")

	config.PersistFiles = true
	runner, err := sandbox.NewRunner(config)
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	for i, want := range []string{"<nil>", "struck by lightning; the next call gets a new sandbox", "<nil>"} {
		if _, err := runner.Execute(t.Context(), sandbox.Snippet{Language: "sh"}); fmt.Sprint(err) != want {
			t.Errorf("call %d gave %v", i, err)
		}
		if i == 0 {
			f.loseAll()
		}
	}
}
