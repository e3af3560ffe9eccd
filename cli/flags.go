package cli

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa/sandbox"
)

// addSandboxFlags adds the flags that fill in a sandbox's configuration.
func addSandboxFlags(command *cobra.Command, config *sandbox.Config) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&config.Type, "sandbox", "embedded", "the `NAME` of the sandbox to run in")
	flags.StringVar(&config.Workspace, "workspace", ".workspace", "the `DIR` that scripts see, read-write, as /workspace")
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
	flags.Func("max-duration", "CPU time in `SECONDS`, or none (default 60)", setter(&limits.MaxDuration, parseSeconds))
	flags.Func("timeout", "wall-clock time in `SECONDS`, or none (default 300)", setter(&limits.Timeout, parseSeconds))
	flags.Func("max-memory", "live memory, as a `SIZE` or none (default 256MB)", setter(&limits.MaxMemory, parseSize))
	flags.Func("max-disk", "bytes added to the workspace, as a `SIZE` or none (default 1GB)", setter(&limits.MaxDisk, parseSize))
}

func setter[N ~int64](limit *N, parse func(string) (N, error)) func(string) error {
	return func(text string) (err error) {
		if text == "none" {
			*limit = -1
			return nil
		}
		*limit, err = parse(text)
		return err
	}
}

func parseSeconds(text string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		return 0, errors.New("give a positive number of seconds, such as 30 or 0.5, or none")
	}
	return duration, nil
}

func parseSize(text string) (int64, error) {
	units := map[string]float64{
		"": 1, "B": 1, "K": 1e3, "KB": 1e3, "M": 1e6, "MB": 1e6, "G": 1e9, "GB": 1e9,
		"KIB": 1 << 10, "MIB": 1 << 20, "GIB": 1 << 30,
	}
	digits := strings.TrimRightFunc(text, unicode.IsLetter)
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	size := number * units[strings.ToUpper(text[len(digits):])]
	if err != nil || size < 1 || size > math.MaxInt64/4 {
		return 0, errors.New("give a positive size, such as 64MB, 1.5GB or 512KiB, or none")
	}
	return int64(size), nil
}
