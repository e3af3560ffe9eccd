package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/sandboa/sandboa/sandbox"
)

// CheckWorkspace refuses a workspace from which a script could change what the
// host trusts: one that holds the configuration, the place where it is looked
// for, a server's program or envFile, an API's document, a kubeconfig, a library directory, sandboa's
// records of trust, its logins or its remembered tool lists, or a link on the way to any of them.
// It also refuses a mount that shows the saved logins, and a workspace or a mount that holds the session store.
func (c *Config) CheckWorkspace(s sandbox.Config) error {
	if s.EscalateTo != nil {
		if err := c.CheckWorkspace(s.OnMachine()); err != nil {
			return err
		}
	}
	for _, dir := range s.TransferDirs {
		if err := c.CheckWorkspace(sandbox.Config{Workspace: dir, PythonPath: s.PythonPath}); err != nil {
			return fmt.Errorf("transfer_directories can be written to, as a workspace can: %w", err)
		}
	}
	named := cmp.Or(s.Workspace, defaultWorkspace)
	workspace := follow(named).end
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
		if passesThrough(dir, workspace) {
			return fmt.Errorf("the library directory %s is in the workspace, where scripts could change it; move one of them", dir)
		}
	}
	return cmp.Or(checkOwnFiles(named, workspace), checkLoginsUnseen(s, savedLoginDirs()), c.checkStores(s))
}

// checkOwnFiles keeps scripts from reading the user's logins, and from forging their trust or the tool lists that stand in for servers that are down.
func checkOwnFiles(named, workspace string) error {
	dirs := loginDirs()
	if dir, err := trustDir(); err == nil {
		dirs = append(dirs, dir)
	}
	if cache, err := os.UserCacheDir(); err == nil {
		dirs = append(dirs, filepath.Join(cache, "sandboa"))
	}
	if home, err := os.UserHomeDir(); err == nil { // an MCP client may start sandboa without the XDG variables
		dirs = append(dirs, filepath.Join(home, ".local", "state", "sandboa", "trust"), filepath.Join(home, ".cache", "sandboa"))
	}
	for _, dir := range dirs {
		if passesThrough(dir, workspace) || passesThrough(workspace, follow(dir).end) {
			return fmt.Errorf("the workspace %s overlaps %s, where a script could read or forge what sandboa trusts and remembers; "+
				"use a directory of its own, such as .workspace", named, dir)
		}
	}
	return nil
}
