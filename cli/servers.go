package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/config"
	"github.com/sandboa/sandboa/gateway"
	"github.com/sandboa/sandboa/tool"
)

// ancestorsVariable tells a gateway which configurations led to it, so that one
// that was pasted with its own entry does not start itself without end.
const ancestorsVariable = "SANDBOA_STARTED_BY"

// startServers begins to connect to the configured MCP servers.
func (s *setup) startServers(logger *slog.Logger) (err error) {
	path, _ := filepath.Abs(s.config.Path)
	ancestors, self := os.Getenv(ancestorsVariable), fmt.Sprintf("%.8x,", sha256.Sum256([]byte(path)))
	if len(s.config.Servers) > 0 && strings.Contains(ancestors, self) {
		return fmt.Errorf("%s names this gateway as one of its own servers; remove that entry from mcpServers", s.config.Path)
	}
	var servers []gateway.Server
	for _, server := range s.config.Servers {
		if slices.Contains(strings.Fields(strings.Join(server.Args, " ")), "mcp") { // it may be a gateway
			server.Env = maps.Collect(maps.All(server.Env))
			server.Env[ancestorsVariable] = ancestors + self
		}
		entry := gatewayServer(server)
		entry.LoginCommand = loginCommandLine(server.Name, path)
		servers = append(servers, entry)
	}
	s.log = logger
	if s.servers, err = gateway.Connect(servers, gateway.ClientOptions{ForGateway: s.forGateway, Logger: logger}); err == nil {
		s.closers = append(s.closers, func() { _ = s.servers.Close() })
	}
	return err
}

func gatewayServer(server config.Server) gateway.Server {
	if server.Err == nil && (server.Type == "ws" || strings.HasPrefix(server.URL, "ws")) {
		server.Err = errors.New("WebSocket is not supported; give its HTTP address")
	}
	return gateway.Server{
		Name: server.Name, Command: server.Command, Args: server.Args, Env: server.Env, Dir: server.Dir,
		URL: server.URL, Headers: server.Headers, HeadersHelper: server.HeadersHelper, OAuth: gateway.OAuth(server.OAuth),
		Timeout: server.Timeout, Err: server.Err,
	}
}

// currentTools returns the tools of every source as they are now, with their callers set.
func (s *setup) currentTools(ctx context.Context) ([]*tool.Tool, error) {
	return s.arrange(s.servers.Tools(ctx))
}

// withCurrentTools follows the servers' changes. If the new tools cannot be used, it warns and keeps the old.
func (s *setup) withCurrentTools(ctx context.Context, session *sandboa.Session) *sandboa.Session {
	tools, err := s.currentTools(ctx)
	var view *sandboa.Session
	if err == nil {
		view, err = session.WithTools(tools...)
	}
	if err != nil {
		warn(err.Error())
		return session
	}
	return view
}

func (s *setup) arrange(served []*tool.Tool) ([]*tool.Tool, error) {
	s.reportUnmatched()
	tools, _, err := s.config.Tools.Apply(slices.Concat(builtInTools, s.withAPIs(served)))
	return tools, err
}

// reportUnmatched warns, once, of each name in the configuration that matches no tool. It does nothing
// until every server has listed, and fetches the tools only after seeing that, so that none is missing from them.
func (s *setup) reportUnmatched() {
	if len(s.servers.Unlisted()) > 0 || s.apis.someUnknown() {
		return
	}
	now, stopWaiting := context.WithCancel(context.Background())
	stopWaiting()
	_, warnings, _ := s.config.Tools.Apply(slices.Concat(builtInTools, s.withAPIs(s.servers.Tools(now)))) // arrange reports the error
	for _, warning := range warnings {
		if _, given := s.warned.LoadOrStore(warning, true); !given {
			s.log.Warn(warning)
		}
	}
}

// reportUnmatchedSoon is for a command that does not wait for the servers, and may never be asked for their tools.
func (s *setup) reportUnmatchedSoon(ctx context.Context) {
	if len(s.config.Servers)+len(s.config.APIs) == 0 {
		s.reportUnmatched()
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	s.closers = slices.Insert(s.closers, 0, func() { cancel() })
	go func() {
		s.servers.Tools(ctx) // it waits for those that are starting
		if ctx.Err() == nil {
			s.reportUnmatched()
		}
	}()
}

// warningHandler prints a log's warnings as the command line's own.
type warningHandler []slog.Attr

func (h warningHandler) Enabled(_ context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn
}

func (h warningHandler) WithAttrs(attributes []slog.Attr) slog.Handler {
	return slices.Concat(h, attributes)
}

func (h warningHandler) WithGroup(string) slog.Handler { return h }

func (h warningHandler) Handle(_ context.Context, record slog.Record) error {
	text := record.Message
	for _, attribute := range slices.AppendSeq(slices.Clone(h), record.Attrs) {
		switch attribute.Key {
		case "server":
			text = strings.Replace(text, "MCP server", fmt.Sprintf("MCP server %q", attribute.Value), 1)
		case "stderr":
			text += strings.ReplaceAll("\n"+attribute.Value.String(), "\n", "\n    ")
		default:
			text += ": " + attribute.Value.String()
		}
	}
	warn(text)
	return nil
}
