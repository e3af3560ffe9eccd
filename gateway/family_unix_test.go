//go:build unix

package gateway

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func awaitEnd(t *testing.T, processes ...int) {
	t.Helper()
	for _, id := range processes {
		eventually(t, fmt.Sprint("process ", id, " ends"), func() bool {
			zombie := strings.Contains(contents(fmt.Sprintf("/proc/%d/stat", id)), ") Z ") // a container may have nobody to reap it
			return zombie || syscall.Kill(id, 0) != nil
		})
	}
}

// The server and its child ignore the end of their input, and SIGTERM.
func TestNoChildOutlivesClose(t *testing.T) {
	t.Parallel()
	client, _ := connect(t, fake("s", "stubborn"))
	session := scripts(t, client)
	var server, child int
	if _, err := fmt.Sscan(session.Run(t.Context(), "print(*await spawn())"), &server, &child); err != nil {
		t.Fatal(err)
	}
	_ = client.Close()
	awaitEnd(t, server, child)
	expect(t, session.Run(t.Context(), "await spawn()"), "client is closed")
}

func TestNoChildOutlivesAKilledHost(t *testing.T) {
	t.Parallel()
	program, _ := os.Executable()
	host := exec.CommandContext(t.Context(), program, "fake:host")
	host.Dir = t.TempDir()
	output, _ := host.StdoutPipe()
	if err := host.Start(); err != nil {
		t.Fatal(err)
	}
	var server, child int
	if _, err := fmt.Fscan(output, &server, &child); err != nil {
		t.Fatal(err)
	}
	_ = host.Process.Kill()
	_ = host.Wait()
	awaitEnd(t, server, child)
}
