package e2btest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"strings"
	"time"
)

// State says whether a sandbox runs, or why it does not.
type State string

// The states.
const (
	Running State = "running"
	Deleted State = "deleted"
	Expired State = "expired"
)

// Sandbox is what the stand-in knows of one.
type Sandbox struct {
	ID, Template string
	Token        string // envd's access token
	State        State
	Internet     bool // the host's network, if true
	Public       bool // whether E2B would let anybody reach its ports
	Metadata     map[string]string
	Timeout      time.Duration // the last that was asked for
	Extensions   int
}

type instance struct {
	Sandbox
	envdVersion     string
	started, ending time.Time
	expiry          *time.Timer
	toEnvd          *http.Transport
	stop            func()
}

const (
	envdPath      = "/envd"
	envdPort      = "49983"
	tokenVariable = "ENVD_TOKEN"
	guestPath     = "/usr/local/bin:/usr/bin:/bin"
)

// confined returns a command that sees nothing of the host but its programs, read-only.
func (s *Server) confined(args ...string) *exec.Cmd {
	options := strings.Fields("--die-with-parent --new-session --unshare-pid --unshare-ipc --unshare-uts --proc /proc --dev /dev --chdir /")
	for _, path := range []string{"/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"} {
		options = append(options, "--ro-bind-try", path, path)
	}
	if hasTwoUsers() {
		options = append(options, "--cap-drop", "ALL")
		for _, name := range []string{"SETUID", "SETGID", "CHOWN", "FOWNER", "DAC_OVERRIDE", "KILL"} {
			options = append(options, "--cap-add", "CAP_"+name)
		}
	}
	command := exec.Command(s.bubblewrap, append(options, args...)...)
	command.Env = []string{"PATH=" + guestPath}
	return command
}

func (s *Server) tryNamespaces() error {
	if output, err := s.confined("--unshare-net", "python3", "-V").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

// boot starts the sandbox's envd, which inherits a listening socket and lives until its input ends.
func (s *Server) boot(box *instance) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	address := &net.UnixAddr{Net: "unix", Name: "@sandboa-e2btest-" + box.ID}
	listener, err := net.ListenUnix("unix", address)
	if err != nil {
		return err
	}
	defer listener.Close()
	socket, err := listener.File()
	if err != nil {
		return err
	}
	defer socket.Close()

	args := []string{"--ro-bind", self, envdPath, envdPath, box.envdVersion}
	if !box.Internet {
		args = append([]string{"--unshare-net"}, args...)
	}
	var complaints bytes.Buffer
	command := s.confined(args...)
	command.Env = append(command.Env, tokenVariable+"="+box.Token)
	command.ExtraFiles, command.Stderr = []*os.File{socket}, &complaints
	lifeline, err := command.StdinPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	box.toEnvd = &http.Transport{DisableCompression: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
		return net.DialUnix("unix", nil, address)
	}}
	box.stop = func() {
		lifeline.Close()
		if err := command.Wait(); err != nil || complaints.Len() > 0 {
			s.t.Errorf("the stand-in's envd failed: %v\n%s", err, &complaints)
		}
		box.toEnvd.CloseIdleConnections()
	}
	return nil
}

// running returns nil unless the sandbox runs. The caller holds the lock.
func (s *Server) running(id string) *instance {
	for _, box := range s.sandboxes {
		if box.ID == id && box.State == Running {
			return box
		}
	}
	return nil
}

// end reports whether the sandbox was running.
func (s *Server) end(id string, state State) bool {
	s.mu.Lock()
	box := s.running(id)
	if box != nil {
		box.State = state
		box.expiry.Stop()
	}
	s.mu.Unlock()
	if box != nil {
		box.stop()
	}
	return box != nil
}

// proxy routes a request to a sandbox's envd by its headers.
func (s *Server) proxy(w http.ResponseWriter, r *http.Request) {
	id, port := r.Header.Get("E2b-Sandbox-Id"), r.Header.Get("E2b-Sandbox-Port")
	if id == "" || port == "" {
		refuse(w, http.StatusBadRequest, "missing sandbox routing headers")
		return
	}
	find := func() *instance {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.running(id)
	}
	unavailable := func(w http.ResponseWriter, _ *http.Request, _ error) {
		if find() == nil {
			refuse(w, http.StatusBadGateway, "The sandbox was not found")
		} else {
			refuse(w, http.StatusBadGateway, "The sandbox is running but port is not open")
		}
	}
	box := find()
	if box == nil || port != envdPort {
		unavailable(w, r, nil)
		return
	}
	// Over HTTP/1 the server would otherwise close the body under the transport that is forwarding it.
	if r.URL.Path != "/files" {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
	}
	(&httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", "envd" },
		Transport: box.toEnvd, FlushInterval: -1, ErrorHandler: unavailable, ErrorLog: log.New(io.Discard, "", 0),
	}).ServeHTTP(w, r)
}
