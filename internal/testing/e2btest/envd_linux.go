package e2btest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"sync"
	"syscall"
)

// Inside a sandbox, the test binary is its envd.
func init() {
	if len(os.Args) != 2 || os.Args[0] != envdPath {
		return
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		syscall.Exit(0)
	}()
	fmt.Fprintln(os.Stderr, (&envd{version: os.Args[1], token: os.Getenv(tokenVariable)}).serve())
	syscall.Exit(1)
}

type envd struct {
	version, token string
	processes      sync.Map // from a pid to its *process
}

type account struct {
	name, home string
	id         int
}

// findAccount takes the empty name for the template's default user.
func findAccount(name string) (account, error) {
	found, known := map[string]account{"": {"user", "/home/user", 1000}, "user": {"user", "/home/user", 1000}, "root": {"root", "/root", 0}}[name]
	if !known {
		return found, fmt.Errorf("invalid username: '%s'", name)
	}
	return found, nil
}

func (a account) own(path string) error {
	if !hasTwoUsers() {
		return nil
	}
	return os.Chown(path, a.id, a.id)
}

func (e *envd) serve() error {
	socket := os.NewFile(3, "socket")
	listener, err := net.FileListener(socket)
	if err := errors.Join(err, socket.Close(), furnish()); err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	routes.HandleFunc("GET /files", download)
	routes.HandleFunc("POST /files", upload)
	routes.HandleFunc("POST /process.Process/Start", e.start)
	routes.HandleFunc("POST /process.Process/SendInput", unary(e.sendInput))
	routes.HandleFunc("POST /process.Process/SendSignal", unary(e.sendSignal))
	if e.version >= "0.5.2" {
		routes.HandleFunc("POST /process.Process/CloseStdin", unary(e.closeStdin))
	}
	return http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("X-API-KEY") != "":
			refuse(w, http.StatusBadRequest, "the API key must never reach a sandbox")
		case r.URL.Path != "/health" && r.Header.Get("X-Access-Token") != e.token:
			refuse(w, http.StatusUnauthorized, "unauthorized access, please provide a valid access token")
		default:
			routes.ServeHTTP(w, r)
		}
	}))
}

// furnish makes the file system that of a template, where the user can write only at home and in /tmp.
func furnish() error {
	syscall.Umask(0o022)
	user, _ := findAccount("")
	const users = "root:x:0:0::/root:/bin/sh\nuser:x:1000:1000::/home/user:/bin/sh\n"
	return errors.Join(
		os.Mkdir("/root", 0o700), os.MkdirAll(user.home, 0o755), user.own(user.home),
		os.MkdirAll("/etc", 0o755), os.Chmod("/etc", 0o755), os.WriteFile("/etc/passwd", []byte(users), 0o644),
		os.Mkdir("/tmp", 0o755), os.Chmod("/tmp", 0o777|fs.ModeSticky), os.Chmod("/dev/shm", 0o777|fs.ModeSticky),
	)
}
