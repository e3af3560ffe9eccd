// Package local is the machine that package subprocess registers: the host's own
// programs, in a jail. The same jail confines the interpreter's worker processes.
package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/scratch"
	"github.com/sandboa/sandboa/internal/workdir"
	"github.com/sandboa/sandboa/python"
	"github.com/sandboa/sandboa/sandbox"
)

// SettingKeys is the table that the machine's own settings are decoded by.
func SettingKeys(isolation, python *string) map[string]any {
	return map[string]any{"isolation": isolation, "python": python}
}

// The values of the setting "isolation".
const (
	automatic  = "auto"
	namespaces = "namespaces"
	landlocked = "landlock"
	unconfined = "none"
)

const choices = `use the embedded sandbox, which needs nothing; use a container or another machine; ` +
	`or set "isolation": "none", which gives the code all of your user's rights`

// place is a host directory that the guest sees.
type place struct {
	guest, host string
	writable    bool
}

type local struct {
	config    sandbox.Config
	isolation string
	programs  *programs
	isWorker  bool // it runs our own interpreter, which holds the limits on files itself
	state     *scratch.Dir
	keepState bool    // it holds a workspace that is to be inspected
	places    []place // the workspace, the temporary directory, then the mounts
	info      sandbox.MachineInfo
	confinement

	life  context.Context
	end   context.CancelFunc
	inUse sync.RWMutex // shared by the running processes
	once  sync.Once
}

// Open opens a machine.
func Open(ctx context.Context, config sandbox.Config) (_ sandbox.Machine, err error) {
	m := &local{config: config, isolation: automatic}
	var interpreter string
	if err := config.DecodeSettings(SettingKeys(&m.isolation, &interpreter)); err != nil {
		return nil, err
	}
	if err := config.Refuse(`it runs the host's own programs; for an image, use "docker"`, sandbox.SettingImage); err != nil {
		return nil, err
	}
	if !slices.Contains([]string{automatic, namespaces, landlocked, unconfined}, m.isolation) {
		return nil, fmt.Errorf(`isolation is %q; it must be "auto", "namespaces", "landlock" or "none"`, m.isolation)
	}
	if err := m.chooseIsolation(); err != nil {
		return nil, err
	}
	if m.programs, err = findPrograms(ctx, interpreter, config.Workspace); err != nil {
		return nil, err
	}
	m.keepState = config.Keep && config.Workspace == ""
	if m.state, err = scratch.Temp(m.keepState); err != nil {
		return nil, err
	}
	m.life, m.end = context.WithCancel(context.Background())
	m.info = sandbox.MachineInfo{Network: config.Network || m.isolation == unconfined, Mounts: map[string]string{}}
	m.info.Metadata = map[string]any{"isolation": m.isolation, "protections": []string{}}
	if err = m.makePlaces(); err == nil {
		err = m.prepare()
	}
	if err != nil {
		m.keepState = false
		return nil, errors.Join(err, m.Close())
	}
	if m.isolation == unconfined {
		m.info.Advice = append(m.info.Advice, `"isolation" is "none": the code has all of your user's rights, and the network`)
	}
	if config.Keep {
		m.info.Metadata["directory"] = m.places[0].host
	}
	return m, nil
}

func (m *local) makePlaces() error {
	workspace := m.config.Workspace
	if workspace == "" {
		workspace = filepath.Join(m.state.Path, "workspace")
	}
	for _, p := range []place{{m.config.WorkingDir, workspace, true}, {"/tmp", filepath.Join(m.state.Path, "tmp"), true}} {
		if err := workdir.Make(p.host); err != nil {
			return err
		}
		if err := m.addPlace(p); err != nil {
			return err
		}
	}
	m.info.WorkingDir, m.info.TempDir = m.places[0].guest, m.places[1].guest
	for i, mount := range m.config.Mounts {
		if mount.FS != nil {
			mount.Dir = filepath.Join(m.state.Path, "mount"+strconv.Itoa(i))
			if err := os.CopyFS(mount.Dir, mount.FS); err != nil {
				return fmt.Errorf("mount %s: %w", mount.Path, err)
			}
		} else if _, err := os.Stat(mount.Dir); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := m.addPlace(place{guest: mount.Path, host: mount.Dir}); err != nil {
			return err
		}
		m.info.Mounts[mount.Path] = m.places[len(m.places)-1].guest
	}
	return nil
}

func (m *local) addPlace(p place) (err error) {
	p.guest = path.Clean(p.guest)
	top, _, _ := strings.Cut(strings.TrimPrefix(p.guest, "/"), "/")
	system := []string{"", "usr", "bin", "sbin", "lib", "lib32", "lib64", "etc", "dev", "proc"}
	if !path.IsAbs(p.guest) || slices.Contains(system, top) || slices.ContainsFunc(m.places, func(q place) bool { return q.guest == p.guest }) {
		return fmt.Errorf("%q cannot be a directory of the guest; give an absolute path of its own, such as /data", p.guest)
	}
	named, err := filepath.Abs(p.host)
	if err == nil {
		p.host, err = filepath.EvalSymlinks(named)
	}
	if err != nil {
		return err
	}
	if len(m.places) > 0 && !p.writable && (within(m.places[0].host, named) || within(m.places[0].host, p.host)) {
		return fmt.Errorf("the mount %s is in the workspace, where the code could replace it; move one of them", named)
	}
	if m.isolation != namespaces {
		p.guest = filepath.ToSlash(p.host)
	}
	m.places = append(m.places, p)
	return nil
}

// within reports whether path is dir or lies below it.
func within(dir, path string) bool {
	way, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(way)
}

func (m *local) Info() sandbox.MachineInfo { return m.info }

func (m *local) Exec(ctx context.Context, command sandbox.Command) (sandbox.Exit, error) {
	m.inUse.RLock()
	defer m.inUse.RUnlock()
	if m.life.Err() != nil {
		return sandbox.Exit{}, python.ErrClosed
	}
	if len(command.Args) == 0 {
		return sandbox.Exit{}, errors.New("the command is empty")
	}
	program, err := m.programs.find(command.Args[0])
	if err != nil {
		return sandbox.Exit{}, err
	}
	variables := map[string]string{"PATH": strings.Join(m.programs.path, string(filepath.ListSeparator)), "HOME": m.info.TempDir, "TMPDIR": m.info.TempDir}
	maps.Copy(variables, command.Env)
	var env []string
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		env = append(env, name+"="+variables[name])
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(m.life, func() { cancel(python.ErrClosed) })()
	exit, err := m.run(ctx, append([]string{program}, command.Args[1:]...), env, command)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return exit, err
}

// ownPipe is input that a process may read for itself, with nothing copying it.
type ownPipe struct{ *os.File }

// start starts a process with a command's streams. It does not wait for the input, as exec.Cmd would.
func start(process *exec.Cmd, streams sandbox.Command) (err error) {
	process.Stdout, process.Stderr = streams.Stdout, streams.Stderr
	var input io.WriteCloser
	if pipe, ok := streams.Stdin.(ownPipe); ok {
		process.Stdin = pipe.File
	} else if streams.Stdin != nil {
		if input, err = process.StdinPipe(); err != nil {
			return err
		}
	}
	if err = process.Start(); err == nil && input != nil {
		go func() {
			_, _ = io.Copy(input, streams.Stdin) // a process need not read it all
			_ = input.Close()
		}()
	}
	return err
}

func (m *local) Close() (err error) {
	m.once.Do(func() {
		m.end()
		m.inUse.Lock()
		defer m.inUse.Unlock()
		if err = m.release(); !m.keepState {
			err = errors.Join(err, m.state.Remove())
		}
	})
	return err
}
