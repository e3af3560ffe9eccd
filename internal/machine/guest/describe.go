package guest

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/workdir"
	"github.com/sandboa/sandboa/sandbox"
)

// greeting is what a worker says of its Python when it starts.
type greeting struct {
	Python   string
	Packages []string
}

// readGreeting keeps only what looks like a version or a name, since it goes into a prompt.
func readGreeting(payload []byte) (g greeting) {
	const maxGreetingBytes = 1 << 20
	if len(payload) > maxGreetingBytes || json.Unmarshal(payload, &g) != nil {
		return greeting{}
	}
	if len(g.Python) > 16 || strings.Trim(g.Python, "0123456789.") != "" {
		g.Python = ""
	}
	g.Packages = slices.DeleteFunc(g.Packages, func(name string) bool {
		return name == "" || len(name) > 64 || strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_.-") != ""
	})
	return g
}

// Describe implements [sandbox.Session].
func (s *Session) Describe() sandbox.Description {
	m := s.Machine
	i, config := m.current.Load(), m.Config
	info := i.Info()
	d := sandbox.Description{
		Python: s.greeting.Python, Network: info.Network,
		Workspace: config.Workspace, WorkingDir: info.WorkingDir, TempDir: info.TempDir,
		Limits: config.Limits, MaxOutput: config.MaxOutput, MaxProcesses: config.MaxProcesses,
		Files: s.files, Shell: shell{m}, TransferDirs: config.TransferDirs, Checkpoints: checkpoints{s},
		Sibling: func(context.Context) (sandbox.Session, error) { return s.sibling(), nil },
	}
	d.Packages = slices.Concat(s.greeting.Packages, s.libraries(), slices.Collect(maps.Keys(i.installation())))
	slices.Sort(d.Packages)
	d.Packages = slices.Compact(d.Packages)
	for _, name := range slices.Sorted(maps.Keys(info.Mounts)) {
		d.ReadOnly = append(d.ReadOnly, info.Mounts[name])
	}
	if len(config.Packages) > 0 {
		d.Install, d.Installable, d.Installed = m.Install, config.Packages, m.Installed
	}
	if !info.Remote && info.WorkingDir != path.Clean(config.WorkingDir) {
		// Without a root of its own, a guest sees host paths, which the next guest will not share.
		d.WorkingDir, d.TempDir = ".", "$TMPDIR"
		for n, place := range d.ReadOnly {
			if name, beside := strings.CutPrefix(place, path.Dir(info.TempDir)+"/"); beside {
				d.ReadOnly[n] = "$TMPDIR/../" + name
			}
		}
	}
	return d
}

func (m *Machine) libraries() []string { return workdir.Importable(m.Config.PythonPath) }

// shell is a Machine as [sandbox.Shell].
type shell struct{ machine *Machine }

func (s shell) Execute(ctx context.Context, snippet sandbox.Snippet) (sandbox.Execution, error) {
	return s.machine.Execute(ctx, snippet)
}

func (s shell) Run(ctx context.Context, command sandbox.Command) (sandbox.Execution, error) {
	return s.machine.Run(ctx, command, s.machine.Config.Limits.Timeout)
}

func (s shell) Put(ctx context.Context, name string, content io.Reader) error {
	return s.machine.Put(ctx, s.machine.Resolve(name), content)
}

func (s shell) Get(ctx context.Context, name string) (io.ReadCloser, error) {
	return s.machine.Get(ctx, s.machine.Resolve(name))
}

func (s shell) Info() sandbox.MachineInfo { return s.machine.Info() }
