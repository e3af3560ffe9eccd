package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/sandboa/sandboa/cli/internal/signals"
	"github.com/sandboa/sandboa/gateway"
	"github.com/sandboa/sandboa/internal/collector"
	"github.com/sandboa/sandboa/internal/units"
	"github.com/sandboa/sandboa/sandbox/embedded"
	"github.com/sandboa/sandboa/tool"
)

const tokenVariable = "SANDBOA_MCP_TOKEN"

type mcpFlags struct {
	options
	gateway  gateway.Options
	access   gateway.Access
	address  string
	logLevel slog.Level
}

func mcpCommand() *cobra.Command {
	f := mcpFlags{options: options{forGateway: true}}
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve run_python to an MCP client, with the configured servers' tools as its functions",
		Long: "Serve run_python to an MCP client, with the configured servers' tools as its functions.\n\n" +
			"Over HTTP, clients send the bearer token in " + tokenVariable + ". If that is not set, one is made and printed.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := signals.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a client that has gone is an error to clean up after, not death
			context.AfterFunc(ctx, stop)                            // a second signal ends the process at once
			return f.serve(ctx, command.Flags().Changed("http"))
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.address, "http", "", "serve HTTP at `ADDR`, not stdio; a port alone is on loopback")
	flags.StringArrayVar(&f.access.Hosts, "allow-host", nil, "a `NAME` by which clients may reach it, beside localhost (repeatable)")
	flags.Func("idle-timeout", "end a session, or put it away in the store, after `SECONDS` without a script (default 1800)", bound(&f.gateway.IdleTimeout, units.Seconds))
	flags.Func("max-sessions", "the most sessions at once, a `NUMBER` (default 1000)", setter(&f.gateway.MaxSessions, positive))
	flags.Func("max-total-memory", "the memory of all sessions together, as a `SIZE` (default 2GB, and none for machines)", bound(&f.gateway.MaxTotalMemory, units.Size))
	flags.Func("max-stub-chars", "past this `NUMBER` of characters, list sources in place of stubs (default 6000)", setter(&f.gateway.MaxStubChars, positive))
	flags.TextVar(&f.logLevel, "log-level", slog.LevelInfo, "the `LEVEL` of the log on stderr: debug, info, warn or error")
	flags.StringVar(&f.project, "project", "", "the `DIR` that ${workspaceFolder} stands for in the file that --config names (default $CLAUDE_PROJECT_DIR, or the file's)")
	flags.Func("store", "keep the sessions in a file, or at a postgres:// `URL`, so that they outlive the process", f.durable.setLocation)
	f.addFlags(command)
	return command
}

// bound is a setter for a limit that cannot be removed.
func bound[N int64 | time.Duration](limit *N, parse func(string) (N, error)) func(string) error {
	return func(text string) error {
		if err := setter(limit, parse)(text); err != nil || *limit > 0 {
			return err
		}
		return errors.New("this limit cannot be removed; give a large one")
	}
}

func positive(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n <= 0 {
		return 0, errors.New("give a positive whole number")
	}
	return n, nil
}

func (f *mcpFlags) serve(ctx context.Context, overHTTP bool) error {
	protocol := os.Stdout
	os.Stdout = os.Stderr // a stray print, such as a custom sandbox's, must not reach the client
	logger := slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: f.logLevel}))
	if f.project != "" && f.configPath == "" {
		return errors.New("--project needs --config")
	}
	if !overHTTP { // Claude Code gives this to the servers that it starts
		f.project = cmp.Or(f.project, os.Getenv("CLAUDE_PROJECT_DIR"))
	}
	s, err := f.start(ctx, always, logger)
	if err != nil {
		return err
	}
	defer s.close()
	collector.Bound(cmp.Or(f.gateway.MaxTotalMemory, gateway.DefaultMaxTotalMemory))
	if err := s.startPool(ctx); err != nil {
		return err
	}
	s.reportUnmatchedSoon(ctx)

	options := f.gateway
	options.Client, options.Arrange, options.Rules, options.Logger = s.servers, s.arrange, s.config.Rules, logger
	options.Sandbox, options.MaxOutputChars = s.python.Sandbox, s.python.MaxOutputChars
	if sessions := s.config.Sessions; f.durable.location != "" || sessions.Store != "" || sessions.Err != nil {
		if options.Store, err = f.openStore(ctx, s.config, options.Sandbox); err != nil {
			return err
		}
		defer closeStore(options.Store)
		options.Keep = sessions.Keep
	}
	if s.python.HideTools {
		options.Arrange = s.arrangeForDirectCalls
	}
	if !overHTTP {
		return gateway.ServeStdio(ctx, os.Stdin, protocol, options)
	}
	if options.Sandbox.Type == "embedded" && len(options.Sandbox.Settings) == 0 { // one client must not be able to end the others' service
		options.Sandbox.Settings = embedded.InWorkers()
	}
	listener, err := net.Listen("tcp", listenAddress(f.address))
	if err != nil {
		return fmt.Errorf("--http: %w", err)
	}
	fmt.Fprintf(os.Stderr, "sandboa: serving MCP at http://%s/mcp\n", listener.Addr())
	if f.access.Token = strings.TrimSpace(os.Getenv(tokenVariable)); f.access.Token == "" {
		f.access.Token = rand.Text()
		fmt.Fprintf(os.Stderr, "sandboa: %s is not set; for this run, send Authorization: Bearer %s\n", tokenVariable, f.access.Token)
	}
	if host, _, _ := net.SplitHostPort(f.address); host != "" {
		f.access.Hosts = append(f.access.Hosts, host)
	}
	return gateway.ServeHTTP(ctx, listener, f.access, options)
}

// arrangeForDirectCalls is for expose_tools: false, which leaves Python no tools.
func (s *setup) arrangeForDirectCalls(served []*tool.Tool) (direct []*tool.Tool, err error) {
	tools, err := s.arrange(served)
	for _, t := range tools {
		if t.Allows(tool.Direct) {
			direct = append(direct, t.WithCallers(tool.Direct))
		}
	}
	return direct, err
}

// listenAddress puts an address with no host on loopback, where Go would choose every interface.
func listenAddress(address string) string {
	if port := strings.TrimPrefix(address, ":"); strings.Trim(port, "0123456789") == "" {
		return "127.0.0.1:" + cmp.Or(port, "0")
	}
	return address
}
