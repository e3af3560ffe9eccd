package cli

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa/sandbox"
)

const modulePath = "github.com/sandboa/sandboa"

// scaffold holds a custom sandbox's files, with SANDBOX_NAME in place of its name.
//
//go:embed scaffold/*.txt
var scaffold embed.FS

func addCommand() *cobra.Command {
	var source string
	command := &cobra.Command{
		Use:   "add NAME",
		Short: "Scaffold a custom sandbox in Go, in the directory NAME",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			name := args[0]
			switch {
			case !regexp.MustCompile(`^[a-zA-Z]([\w-]{0,62}[a-zA-Z0-9])?$`).MatchString(name):
				return fmt.Errorf("%q cannot name a sandbox; use letters, digits, - and _, and start with a letter", name)
			case slices.Contains(sandbox.Names(), sandbox.CanonicalName(name)):
				return fmt.Errorf("there is already a sandbox named %s; choose another name", name)
			}
			files, err := scaffoldFiles(name, source)
			if err != nil {
				return err
			}
			if err := os.Mkdir(name, 0o777); errors.Is(err, fs.ErrExist) {
				return fmt.Errorf("%s already exists; move it, or choose another name", name)
			} else if err != nil {
				return err
			}
			for file, text := range files {
				if err := os.WriteFile(filepath.Join(name, file), []byte(text), 0o666); err != nil {
					return err
				}
			}
			fmt.Printf("Wrote %s. The sandbox is in sandbox.go. To test it and use it:\n\n  cd %[1]s\n", name)
			if source == "" && releasedVersion() == "" && files["go.mod"] != "" {
				fmt.Printf("  go mod edit -replace %s=DIR   # the directory of sandboa's source\n", modulePath)
			}
			fmt.Printf("  go mod tidy\n  go test\n  go run . run --sandbox %s -c 'print(1)'\n", name)
			return nil
		},
	}
	command.Flags().StringVar(&source, "source", "", "build against the `DIR` of sandboa's source, in place of a release")
	return command
}

func scaffoldFiles(name, source string) (map[string]string, error) {
	files := map[string]string{}
	for _, file := range []string{"main.go", "sandbox.go", "sandbox_test.go"} {
		text, err := scaffold.ReadFile("scaffold/" + file + ".txt")
		if err != nil {
			return nil, err
		}
		files[file] = strings.ReplaceAll(string(text), "SANDBOX_NAME", name)
	}
	if source == "" && insideModule() {
		return files, nil
	}
	version := releasedVersion()
	if version == "" {
		version = "v0.0.0"
	}
	files["go.mod"] = fmt.Sprintf("module sandboa-%s\n\ngo 1.26.0\n\nrequire %s %s\n", name, modulePath, version)
	if source != "" {
		dir, err := filepath.Abs(source)
		if err != nil {
			return nil, err
		}
		sums, err := os.ReadFile(filepath.Join(dir, "go.sum"))
		if err != nil {
			return nil, fmt.Errorf("--source must be the directory of sandboa's source: %w", err)
		}
		files["go.sum"] = string(sums)
		files["go.mod"] += fmt.Sprintf("\nreplace %s => %q\n", modulePath, dir)
	}
	return files, nil
}

func insideModule() bool {
	dir, err := os.Getwd()
	for previous := ""; err == nil && dir != previous; previous, dir = dir, filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return true
		}
	}
	return false
}

// releasedVersion is that of the sandboa in this program, if it was downloaded as a module.
func releasedVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Sum != "" {
				return module.Version
			}
		}
	}
	return ""
}
