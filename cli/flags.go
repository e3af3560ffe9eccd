package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa/internal/units"
	"github.com/sandboa/sandboa/sandbox"
)

// options are the flags that choose a configuration and override its sandbox.
type options struct {
	configPath string
	// project is the folder that an MCP client has open.
	project    string
	sandbox    sandbox.Config
	model      string // the flag of chat
	durable    durableFlags
	forGateway bool // the servers are started for an MCP client
}

func addConfigFlag(command *cobra.Command, path *string) {
	command.Flags().SortFlags = false
	command.Flags().StringVar(path, "config", "", "the configuration `FILE` (default sandboa.json)")
}

func (o *options) addFlags(command *cobra.Command) {
	addConfigFlag(command, &o.configPath)
	flags, config := command.Flags(), &o.sandbox
	flags.StringVar(&config.Type, "sandbox", "", "the `NAME` of the sandbox to run in (default embedded)")
	flags.StringVar(&config.Workspace, "workspace", "", "the `DIR` that scripts see, read-write, as /workspace (default .workspace)")
	flags.Func("mount", "show a directory read-only, as `/virtual=DIR` (repeatable)", func(text string) error {
		path, dir, _ := strings.Cut(text, "=")
		if !strings.HasPrefix(path, "/") || dir == "" {
			return errors.New("write it as /virtual=DIR, such as /docs=./docs")
		}
		if _, err := os.Stat(dir); errors.Is(err, os.ErrNotExist) {
			fmt.Fprintf(os.Stderr, "sandboa: %s does not exist, so %s is not mounted\n", dir, path)
		}
		config.Mounts = append(config.Mounts, sandbox.Mount{Path: path, Dir: dir})
		return nil
	})
	flags.StringArrayVar(&config.PythonPath, "python-path", nil, "a `DIR` of pure-Python modules to import from (repeatable)")
	limits := &config.Limits
	flags.Func("max-duration", "CPU time in `SECONDS`, or none (default 60)", setter(&limits.MaxDuration, units.Seconds))
	flags.Func("timeout", "wall-clock time in `SECONDS`, or none (default 300)", setter(&limits.Timeout, units.Seconds))
	flags.Func("max-memory", "live memory, as a `SIZE` or none (default 256MB)", setter(&limits.MaxMemory, units.Size))
	flags.Func("max-disk", "bytes added to the workspace, as a `SIZE` or none (default 1GB)", setter(&limits.MaxDisk, units.Size))
}

func setter[N any](limit *N, parse func(string) (N, error)) func(string) error {
	return func(text string) (err error) {
		*limit, err = parse(text)
		return err
	}
}

// override returns a sandbox's configuration with the flags on top.
func (o *options) override(config sandbox.Config) sandbox.Config {
	flags := o.sandbox
	config.Progress = os.Stderr
	if flags.Workspace != "" {
		config.Workspace, config.WorkspaceOnDemand = flags.Workspace, false
	}
	config.Mounts = append(slices.DeleteFunc(config.Mounts, func(configured sandbox.Mount) bool {
		return slices.ContainsFunc(flags.Mounts, func(m sandbox.Mount) bool { return m.Path == configured.Path })
	}), flags.Mounts...)
	config.PythonPath = slices.Concat(flags.PythonPath, config.PythonPath)
	limits := &config.Limits
	limits.MaxDuration = cmp.Or(flags.Limits.MaxDuration, limits.MaxDuration)
	limits.Timeout = cmp.Or(flags.Limits.Timeout, limits.Timeout)
	limits.MaxMemory = cmp.Or(flags.Limits.MaxMemory, limits.MaxMemory)
	limits.MaxDisk = cmp.Or(flags.Limits.MaxDisk, limits.MaxDisk)
	return config
}
