package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/sandbox"
)

// CheckWorkspace refuses a workspace from which a script could change what the
// host trusts: one that holds the configuration, the place where it is looked
// for, a server's program or envFile, a kubeconfig or a library directory, or a link
// on the way to any of them.
func (c *Config) CheckWorkspace(s sandbox.Config) error {
	for _, dir := range s.TransferDirs {
		if err := c.CheckWorkspace(sandbox.Config{Workspace: dir, PythonPath: s.PythonPath}); err != nil {
			return fmt.Errorf("transfer_directories can be written to, as a workspace can: %w", err)
		}
	}
	named := cmp.Or(s.Workspace, ".workspace")
	workspace := follow(absolute(named), func(string) {})
	guarded := slices.Clone(c.guarded)
	for _, other := range c.Sandboxes {
		if other.kubeconfig != "" {
			guarded = append(guarded, absolute(other.kubeconfig))
		}
	}
	for _, file := range guarded {
		if passesThrough(file, workspace) {
			return fmt.Errorf("the workspace %s contains %s, where a script could write configuration that this host would run; "+
				"use a directory of its own, such as .workspace, and show other files with a read-only mount", named, file)
		}
	}
	libraries := s.PythonPath
	for _, other := range c.Sandboxes {
		libraries = append(libraries[:len(libraries):len(libraries)], other.PythonPath...)
	}
	for _, dir := range libraries {
		if passesThrough(absolute(dir), workspace) {
			return fmt.Errorf("the library directory %s is in the workspace, where scripts could change it; move one of them", dir)
		}
	}
	return nil
}

// passesThrough reports whether finding path ever enters dir. Neither need exist.
func passesThrough(path, dir string) (entered bool) {
	dirInfo, dirErr := os.Stat(dir)
	follow(path, func(step string) {
		info, err := os.Stat(step)
		entered = entered || step == dir || err == nil && dirErr == nil && os.SameFile(info, dirInfo)
	})
	return entered
}

// follow resolves an absolute path as the system would, dangling links included, and reports each place on the way.
func follow(path string, visit func(step string)) string {
	const maxLinks = 64
	root := func(path string) string { return filepath.VolumeName(path) + string(filepath.Separator) }
	split := func(path string) []string {
		return strings.Split(filepath.ToSlash(path[len(filepath.VolumeName(path)):]), "/")
	}
	at, rest := root(path), split(path)
	for links := 0; len(rest) > 0; {
		next := filepath.Join(at, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(next)
		if err != nil || links == maxLinks {
			at = next
			visit(at)
			continue
		}
		if links++; filepath.IsAbs(target) {
			at = root(target)
		}
		rest = append(split(target), rest...)
	}
	return at
}
