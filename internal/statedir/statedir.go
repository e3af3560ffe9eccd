// Package statedir finds the directory in which sandboa keeps what it must not lose: trust and logins.
package statedir

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// Logins is the name of the directory of saved logins.
const Logins = "logins"

// Path returns the place of a name in sandboa's state directory.
// It is never relative, which would put it in whatever folder sandboa was started in.
func Path(name string) (string, error) {
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return filepath.Join(state, "sandboa", name), nil
	}
	return Usual(name)
}

// Usual is [Path] for a process without XDG_STATE_HOME, such as one that an MCP client has started.
func Usual(name string) (string, error) {
	state, err := os.UserConfigDir()
	if runtime.GOOS != "windows" && runtime.GOOS != "darwin" {
		state, err = os.UserHomeDir()
		state = filepath.Join(state, ".local", "state")
	}
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(state) {
		return "", errors.New("the home directory is not an absolute path")
	}
	return filepath.Join(state, "sandboa", name), nil
}
