package local

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/sandboa/sandboa/internal/machine/jail"
)

// hostLeaf is where the host moves, since a cgroup that limits its children may hold no process itself.
const hostLeaf = "host"

// delegatedCgroup returns the cgroup of version 2 in which guests' cgroups may be made, or "". own is the host's.
//
// Being able to write a cgroup is not enough. systemd is the only writer of all that it has not
// delegated, and a cgroup outside the host's unit would escape that unit's limits and its end.
func delegatedCgroup(own string, underSystemd bool) string {
	isUnit := slices.Contains([]string{".scope", ".service", ".slice"}, filepath.Ext(own))
	switch parent := filepath.Dir(own); {
	case !isUnit && isDelegated(parent) && enableControllers(parent): // DelegateSubgroup=, or the leaf of a host that started this one
		return parent
	case isDelegated(own) && vacate(own) && enableControllers(own):
		return own
	case !underSystemd && hasControllers(own, "cgroup.subtree_control"): // only the root can be so
		return own
	}
	return ""
}

// isDelegated reads the mark that systemd 251 and newer put on a unit with Delegate=yes.
func isDelegated(dir string) bool {
	return hasControllers(dir, "cgroup.controllers") && slices.ContainsFunc([]string{"user.delegate", "trusted.delegate"}, func(mark string) bool {
		value := make([]byte, 1)
		n, err := unix.Getxattr(dir, mark, value)
		return err == nil && string(value[:n]) == "1"
	})
}

func hasControllers(dir, file string) bool {
	text, _ := os.ReadFile(filepath.Join(dir, file))
	controllers := strings.Fields(string(text))
	return slices.Contains(controllers, "memory") && slices.Contains(controllers, "pids")
}

func enableControllers(dir string) bool {
	return os.WriteFile(filepath.Join(dir, "cgroup.subtree_control"), []byte("+memory +pids"), 0o644) == nil
}

// vacate moves the host and its descendants into a leaf. A cgroup with other processes was delegated to one of those, and is left alone.
func vacate(dir string) bool {
	ours := []string{strconv.Itoa(os.Getpid())}
	for _, process := range jail.Descendants(os.Getpid()) {
		ours = append(ours, strconv.Itoa(process.ID))
	}
	text, err := os.ReadFile(filepath.Join(dir, "cgroup.procs"))
	members := strings.Fields(string(text))
	if err != nil || slices.ContainsFunc(members, func(id string) bool { return !slices.Contains(ours, id) }) {
		return false
	}
	// If any of this fails, the kernel refuses to enable the controllers.
	_ = os.Mkdir(filepath.Join(dir, hostLeaf), 0o755)
	for _, id := range members {
		_ = os.WriteFile(filepath.Join(dir, hostLeaf, "cgroup.procs"), []byte(id), 0o644)
	}
	return true
}
