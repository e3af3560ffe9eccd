package e2btest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
	"time"
)

type object = map[string]any

type process struct {
	command *exec.Cmd
	events  chan object     // closed after the last
	unheard <-chan struct{} // closed when the client has gone, which does not end the process

	mu    sync.Mutex
	stdin io.WriteCloser
}

type startRequest struct {
	Process struct {
		Cmd  string            `json:"cmd"`
		Args []string          `json:"args"`
		Envs map[string]string `json:"envs"`
		Cwd  string            `json:"cwd"`
	} `json:"process"`
	Stdin bool `json:"stdin"`
}

func (e *envd) start(w http.ResponseWriter, r *http.Request) {
	body, ok := readCall(w, r, streamType)
	if !ok {
		return
	}
	w.Header().Set("Content-Type", streamType)
	p, failure := e.spawn(r, body)
	if failure != nil {
		sendEnvelope(w, endOfStream, object{"error": failure})
		return
	}
	seconds, _ := strconv.Atoi(r.Header.Get("Keepalive-Ping-Interval"))
	interval := time.Duration(cmp.Or(seconds, 90)) * time.Second
	for event := (object{"start": object{"pid": p.command.Process.Pid}}); event != nil; {
		sendEnvelope(w, 0, object{"event": event})
		select {
		case event = <-p.events:
		case <-time.After(interval):
			event = object{"keepalive": object{}}
		case <-p.unheard:
			return
		}
	}
	sendEnvelope(w, endOfStream, object{})
}

func (e *envd) spawn(r *http.Request, body []byte) (*process, *rpcError) {
	request := startRequest{Stdin: true}
	if err := decodeEnvelope(body, &request); err != nil {
		return nil, failed("invalid_argument", err)
	}
	name, _, _ := r.BasicAuth()
	user, err := findAccount(name)
	if err != nil {
		return nil, failed("unauthenticated", err)
	}
	// envd starts a program through a shell too, so a missing one is the status 127.
	command := exec.Command("/bin/sh", append([]string{"-c", `exec "$@"`, "--", request.Process.Cmd}, request.Process.Args...)...)
	command.Dir = cmp.Or(request.Process.Cwd, user.home)
	command.Env = []string{"PATH=" + guestPath, "HOME=" + user.home, "USER=" + user.name, "LOGNAME=" + user.name}
	for name, value := range request.Process.Envs {
		command.Env = append(command.Env, name+"="+value)
	}
	if hasTwoUsers() {
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(user.id), Gid: uint32(user.id)}}
	}
	p := &process{command: command, events: make(chan object), unheard: r.Context().Done()}
	command.Stdout, command.Stderr = output{p, "stdout"}, output{p, "stderr"}
	if request.Stdin {
		if p.stdin, err = command.StdinPipe(); err != nil {
			return nil, failed("internal", err)
		}
	}
	if err := command.Start(); err != nil {
		return nil, failed("invalid_argument", err)
	}
	e.processes.Store(command.Process.Pid, p)
	go func() {
		err := command.Wait()
		e.processes.Delete(command.Process.Pid)
		p.emit(object{"end": endEvent(command, err)})
		close(p.events)
	}()
	return p, nil
}

// endEvent leaves out zero values, as protobuf's JSON does.
func endEvent(command *exec.Cmd, err error) object {
	state := command.ProcessState
	end := object{"status": state.String()}
	if state.Exited() {
		end["exited"] = true
	}
	if err != nil {
		end["exitCode"], end["error"] = state.ExitCode(), err.Error()
	}
	return end
}

func (p *process) emit(event object) {
	select {
	case p.events <- event:
	case <-p.unheard:
	}
}

type output struct {
	process *process
	stream  string
}

func (o output) Write(data []byte) (int, error) {
	o.process.emit(object{"data": object{o.stream: bytes.Clone(data)}})
	return len(data), nil
}

type selection struct {
	Process struct {
		PID int `json:"pid"`
	} `json:"process"`
}

func (e *envd) withProcess(selected selection, use func(*process) error) *rpcError {
	p, found := e.processes.Load(selected.Process.PID)
	if !found {
		return failed("not_found", fmt.Errorf("process with pid %d not found", selected.Process.PID))
	}
	err := use(p.(*process))
	// As InputErrorCode in envd's process/handler/input_error.go.
	if errors.Is(err, errNoStdin) || errors.Is(err, syscall.EPIPE) || errors.Is(err, os.ErrClosed) {
		return failed("failed_precondition", err)
	}
	return failed("internal", err)
}

var errNoStdin = errors.New("stdin not enabled or closed")

type inputRequest struct {
	selection
	Input struct {
		Stdin []byte `json:"stdin"`
	} `json:"input"`
}

func (e *envd) sendInput(request inputRequest) *rpcError {
	return e.withProcess(request.selection, func(p *process) error {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.stdin == nil {
			return fmt.Errorf("error writing to stdin: %w", errNoStdin)
		}
		if _, err := p.stdin.Write(request.Input.Stdin); err != nil {
			return fmt.Errorf("error writing to stdin: %w", err)
		}
		return nil
	})
}

func (e *envd) closeStdin(request selection) *rpcError {
	return e.withProcess(request, func(p *process) (err error) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.stdin != nil {
			err, p.stdin = p.stdin.Close(), nil
		}
		return err
	})
}

type signalRequest struct {
	selection
	Signal string `json:"signal"`
}

func (e *envd) sendSignal(request signalRequest) *rpcError {
	signal, known := map[string]syscall.Signal{"SIGNAL_SIGKILL": syscall.SIGKILL, "SIGNAL_SIGTERM": syscall.SIGTERM}[request.Signal]
	if !known {
		return failed("unimplemented", fmt.Errorf("invalid signal: %s", request.Signal))
	}
	return e.withProcess(request.selection, func(p *process) error { return p.command.Process.Signal(signal) })
}
