package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpguts"
)

const (
	helperTimeout  = 10 * time.Second
	maxHelperBytes = 64 << 10
)

// helperHeaders is the output of one run of a helper. It never changes.
type helperHeaders map[string]string

// headersHelper is a shell command that prints a server's headers. A nil one gives none.
type headersHelper struct {
	server  Server
	running chan struct{} // holds a token during a run, so that parallel calls share one
	latest  atomic.Pointer[helperHeaders]
}

func newHeadersHelper(server Server) *headersHelper {
	if server.HeadersHelper == "" {
		return nil
	}
	return &headersHelper{server: server, running: make(chan struct{}, 1)}
}

// forget makes the next request run the command again.
func (h *headersHelper) forget() {
	if h != nil {
		h.latest.Store(nil)
	}
}

// current runs the command if there are no headers yet, or only those that the server has refused.
func (h *headersHelper) current(ctx context.Context, refused *helperHeaders) (*helperHeaders, error) {
	if h == nil {
		return nil, nil
	}
	select {
	case h.running <- struct{}{}:
		defer func() { <-h.running }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if latest := h.latest.Load(); latest != nil && latest != refused {
		return latest, nil
	}
	headers, err := h.run(ctx)
	if err != nil {
		return nil, fmt.Errorf("its headersHelper %w", err)
	}
	h.latest.Store(&headers)
	return &headers, nil
}

// run quotes nothing that the command wrote, since a secret in that could not be told from the rest.
func (h *headersHelper) run(ctx context.Context) (helperHeaders, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, helperTimeout, fmt.Errorf("did not end within %v", helperTimeout))
	defer cancel()
	command := shellCommand(ctx, h.server.HeadersHelper)
	command.Dir = h.server.Dir
	command.Env = append(os.Environ(), "CLAUDE_CODE_MCP_SERVER_NAME="+h.server.Name, "CLAUDE_CODE_MCP_SERVER_URL="+h.server.URL)
	for name, value := range h.server.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	var output helperOutput
	command.Stdout, command.WaitDelay = &output, time.Second // an agent that it has started may keep the pipe open
	err := command.Run()
	switch {
	case output.overflowed:
		return nil, fmt.Errorf("printed more than %d KB", maxHelperBytes>>10)
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return nil, fmt.Errorf("failed (%w); run it in a terminal to see why", err)
	}
	var headers helperHeaders
	if json.Unmarshal(bytes.TrimPrefix(output.text, []byte("\ufeff")), &headers) != nil || headers == nil {
		return nil, errors.New(`must print one JSON object of strings, such as {"Authorization": "Bearer TOKEN"}`)
	}
	for name, value := range headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New("printed a header with a character that HTTP does not allow, such as a line end")
		}
	}
	return headers, nil
}

type helperOutput struct {
	text       []byte
	overflowed bool
}

func (o *helperOutput) Write(more []byte) (int, error) {
	if len(o.text)+len(more) > maxHelperBytes {
		o.overflowed = true
		return 0, bytes.ErrTooLarge
	}
	o.text = append(o.text, more...)
	return len(more), nil
}
