package local

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// The rules are those of systemd's CGROUP_DELEGATION.md and the kernel's cgroup-v2.rst. Plain directories stand in for cgroups.
func TestDelegation(t *testing.T) {
	self := strconv.Itoa(os.Getpid())
	for name, c := range map[string]struct {
		own, marked, others, want string
		noSystemd, moves          bool
	}{
		"a terminal's scope":       {own: "user@1.service/app.slice/a.scope", marked: "user@1.service"},
		"the user's manager":       {own: "user@1.service/init.scope", marked: "user@1.service"},
		"a service":                {own: "system.slice/a.service"},
		"a delegated service":      {own: "system.slice/a.service", marked: "system.slice/a.service", want: "system.slice/a.service", moves: true},
		"another program's":        {own: "system.slice/a.service", marked: "system.slice/a.service", others: "1"},
		"DelegateSubgroup":         {own: "a.service/main", marked: "a.service", want: "a.service"},
		"systemd's root":           {own: "."},
		"a root without systemd":   {own: ".", noSystemd: true, want: "."},
		"a container's own cgroup": {own: "docker/a", noSystemd: true},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			own := filepath.Join(root, c.own)
			if err := os.MkdirAll(own, 0o755); err != nil {
				t.Fatal(err)
			}
			for dir := own; strings.HasPrefix(dir, root); dir = filepath.Dir(dir) {
				write(t, filepath.Join(dir, "cgroup.controllers"), "cpu memory pids\n")
				if dir != own || dir == root {
					write(t, filepath.Join(dir, "cgroup.subtree_control"), "memory pids\n")
				}
			}
			write(t, filepath.Join(own, "cgroup.procs"), self+"\n"+c.others)
			if c.marked != "" {
				if err := unix.Setxattr(filepath.Join(root, c.marked), "user.delegate", []byte("1"), 0); err != nil {
					t.Skip("the temporary directory has no extended attributes: ", err)
				}
			}
			got := delegatedCgroup(own, !c.noSystemd)
			if got != "" {
				got = must(filepath.Rel(root, got))
			}
			moved, _ := os.ReadFile(filepath.Join(own, hostLeaf, "cgroup.procs"))
			enabled, _ := os.ReadFile(filepath.Join(own, "cgroup.subtree_control"))
			if got != c.want || (string(moved) == self) != c.moves || (string(enabled) == "+memory +pids") != c.moves {
				t.Errorf("got %q, having moved %q and enabled %q", got, moved, enabled)
			}
		})
	}
}
