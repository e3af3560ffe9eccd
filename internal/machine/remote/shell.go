package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/machine/mirror"
	"github.com/sandboa/sandboa/sandbox"
)

const (
	listProcesses = `for p in /proc/[0-9]*; do [ "$p" = /proc/$$ ] || printf '%s ' "${p#/proc/}"; done`
	// sweep ends every process but itself and those in $0. It starts none, as there may be no room for one.
	sweep = `sweep() {
	again=1
	while [ "$again" ]; do
		again=
		for p in /proc/[0-9]*; do
			case " $0 $$ " in *" ${p#/proc/} "*) continue ;; esac
			read -r stat <"$p/stat" || continue
			case ${stat##*) } in Z*) ;; *) kill -9 "${p#/proc/}" && again=1 ;; esac
		done
	done
} 2>/dev/null
`
	// The first line of the input has the variables. The first byte of the output tells whether the program is there.
	supervise = sweep + `cd "$1" || exit
[ "$2" = 0 ] || { ulimit -S -t "$2"; ulimit -H -t $(($2 + 1)); }
command -v "$3" >/dev/null || { printf '?'; exit; }
shift 3; newline='
'
IFS= read -r variables && eval "set -- $variables \"\$@\"" || exit
printf +
exec 3>&2 2>/dev/null
(exec env -- "$@" 2>&3 3>&-); status=$?
sweep; exit $status`
	// The count is in one of these files, by the version of cgroups.
	countMemoryKills = `for file in /sys/fs/cgroup/memory.events /sys/fs/cgroup/memory/memory.oom_control; do
	while read -r key count; do [ "$key" = oom_kill ] && echo "$count"; done <"$file"
done 2>/dev/null; exit 0`
	statusKilled   = 128 + 9
	statusOutOfCPU = 128 + 24
)

// shell runs commands in an image without Python. It cannot tell one command's
// processes from another's, so they take turns, and each ends all that is new.
type shell struct {
	box     Box
	config  sandbox.Config
	options Options
	spared  string // the ids of the box's own processes

	turn        chan struct{} // its holder alone uses memoryKills
	memoryKills int
}

func openShell(ctx context.Context, box Box, config sandbox.Config, options Options) (executor, error) {
	var pids, log mirror.Tail
	status, err := box.Run(ctx, []string{"sh", "-c", listProcesses}, nil, &pids, &log)
	if err == nil && status != 0 {
		err = fmt.Errorf("the shell of %s failed (status %d): %s", options.Name, status, &log)
	}
	if err != nil {
		return nil, err
	}
	return &shell{box: box, config: config, options: options, spared: pids.String(), turn: make(chan struct{}, 1)}, nil
}

func (s *shell) exec(ctx context.Context, command sandbox.Command) (sandbox.Exit, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return sandbox.Exit{}, refusal{context.Cause(ctx)}
	}
	args := []string{"sh", "-c", supervise, s.spared, s.options.Info.WorkingDir, strconv.FormatInt(cpuSeconds(s.config), 10), command.Args[0]}
	stdin := variablesLine(command.Env)
	if command.Stdin != nil {
		stdin = io.MultiReader(stdin, command.Stdin)
	}
	stdout := &marked{Writer: command.Stdout}
	status, err := s.box.Run(ctx, append(args, command.Args...), stdin, stdout, command.Stderr)
	switch {
	case ctx.Err() != nil || err == nil && stdout.mark() == '+' && status >= 128: // the shell itself may have been killed
		before := s.memoryKills
		if err := s.sweep(); err != nil {
			return sandbox.Exit{}, err
		}
		if status == statusKilled && s.memoryKills > before {
			return sandbox.Exit{Code: status, Limit: sandbox.MemoryLimit}, nil
		}
	case err != nil:
		return sandbox.Exit{}, err
	case stdout.mark() == '?':
		return sandbox.Exit{}, notFound(command.Args[0], s.options)
	case stdout.mark() != '+':
		return sandbox.Exit{}, fmt.Errorf("%s did not start (status %d)", command.Args[0], status)
	}
	if status == statusOutOfCPU {
		return sandbox.Exit{Code: status, Limit: sandbox.CPULimit}, nil
	}
	return sandbox.Exit{Code: status}, nil
}

// variablesLine quotes the variables for the shell. They are not arguments, because a cluster's audit log and an engine's events record those.
func variablesLine(env map[string]string) io.Reader {
	escape := strings.NewReplacer("'", `'\''`, "\n", `'"$newline"'`)
	var line strings.Builder
	for _, name := range slices.Sorted(maps.Keys(env)) {
		line.WriteString("'" + escape.Replace(name+"="+env[name]) + "' ")
	}
	return strings.NewReader(line.String() + "\n")
}

func (s *shell) sweep() error {
	ctx, cancel := context.WithTimeout(context.Background(), endGrace)
	defer cancel()
	var kills mirror.Tail
	status, err := s.box.Run(ctx, []string{"sh", "-c", sweep + "sweep; " + countMemoryKills, s.spared}, nil, &kills, io.Discard)
	s.memoryKills, _ = strconv.Atoi(kills.String())
	if err != nil || status != 0 {
		return errors.Join(errors.New("the sandbox did not end a process when it was told to"), err)
	}
	return nil
}

func (s *shell) close() {}

// marked takes the first byte off a stream.
type marked struct {
	io.Writer
	lock  sync.Mutex
	first []byte
}

func (m *marked) Write(data []byte) (int, error) {
	m.lock.Lock()
	defer m.lock.Unlock()
	rest := data
	if m.first == nil && len(data) > 0 {
		m.first, rest = []byte{data[0]}, data[1:]
	}
	_, _ = m.Writer.Write(rest)
	return len(data), nil
}

func (m *marked) mark() byte {
	m.lock.Lock()
	defer m.lock.Unlock()
	return append(m.first, 0)[0]
}
