// Package gateway joins sandboa to the Model Context Protocol, in both directions.
//
// Servers in: [Connect] makes the tools of MCP servers into [tool.Tool] values,
// for scripts or for an agent. run_python out: [ServeStdio] and [ServeHTTP] give
// any MCP client one tool whose scripts call all the others.
package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/internal/pause"
	"github.com/sandboa/sandboa/tool"
)

// Server says how to reach an MCP server. Set Command or URL.
type Server struct {
	// Name is the source name of its tools.
	Name string

	// Command and Args start a server that speaks over stdio.
	Command string
	Args    []string
	// Env is added to a minimal environment: PATH, HOME and the like, and none of the host's secrets.
	Env map[string]string
	// Dir is its working directory. The default is ours.
	Dir string

	// URL is the endpoint of a server that speaks streamable HTTP, or the older HTTP with SSE.
	URL string
	// Headers go with each request to the URL's origin, and to no other.
	Headers map[string]string
	// HeadersHelper is a shell command that prints more headers, as a JSON object; they win over Headers. It runs
	// in Dir, with our environment and Env, for each connection and when the server refuses a request.
	HeadersHelper string
	// OAuth is used if the server asks for a token and no header gives one. See [Login].
	OAuth OAuth
	// LoginCommand is what the user is told to run when the server needs a login. The default is "sandboa login NAME".
	LoginCommand string

	// Timeout, if positive, is the longest that a call of one of its tools may take.
	Timeout time.Duration

	// Err, if set, says why the server cannot be started, such as a variable that is not set.
	// It then counts as a server that is down, so that its tools' names pass to no other server.
	Err error
}

func (s Server) check() error {
	switch {
	case s.Name == "":
		return errors.New("it has no name")
	case s.Err != nil: // the rest may be incomplete
	case (s.Command == "") == (s.URL == ""):
		return errors.New("give it either a command or a URL")
	case s.URL != "":
		if u, err := url.Parse(s.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return errors.New("its URL must start with http:// or https:// and name a host")
		}
	}
	return nil
}

// withTimeout bounds one call of a tool. It stands still while the user answers the server's questions.
func (s Server) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.Timeout <= 0 {
		return ctx, func() {}
	}
	return pause.WithTimeout(ctx, s.Timeout,
		fmt.Errorf("MCP server %s did not answer within its timeout of %v; the call was cancelled, and may have had its effect", s.Name, s.Timeout))
}

// ClientOptions configure a [Client]. The zero value works.
type ClientOptions struct {
	// StartWait is how long [Client.Tools] waits for servers to start (15 s).
	// A slower one goes on starting, and its tools appear when it is ready.
	StartWait time.Duration
	// CacheDir is where each server's last tool list is kept, to stand in while it is down.
	// The default is sandboa in [os.UserCacheDir].
	CacheDir string
	// LoginDir is where logins are saved. No sandbox must be able to read it.
	// The default is sandboa/logins in the user's state directory, as for the command line.
	LoginDir string
	// ForGateway tells servers that they may ask the gateway's client for input and roots. They then start
	// when [ServeStdio] has heard what its client can answer, or [ServeHTTP] has begun, and within 3 s in any case.
	ForGateway bool
	// Logger is warned of each server that is down, slow or dies. The default is [slog.Default].
	Logger *slog.Logger
}

const defaultStartWait = 15 * time.Second

// Client holds the connections to some MCP servers. It is safe for concurrent use.
type Client struct {
	upstreams []*upstream
	log       *slog.Logger
	life      context.Context
	end       context.CancelCauseFunc
	workers   sync.WaitGroup
	offers    *offers

	lock    sync.Mutex
	changed chan struct{} // closed and replaced when a server's tools or state change
}

var errClientClosed = errors.New("the MCP client is closed")

// Connect starts all the servers, in parallel, and returns at once. An error
// means that a Server is not well formed; one that cannot be reached is logged.
// The servers' processes end with Close, or with this process, however it ends.
func Connect(servers []Server, options ClientOptions) (*Client, error) {
	for i, server := range servers {
		err := server.check()
		if slices.ContainsFunc(servers[:i], func(other Server) bool { return other.Name == server.Name }) {
			err = errors.New("two servers have this name")
		}
		if err != nil {
			return nil, fmt.Errorf("MCP server %q: %w", server.Name, err)
		}
	}
	if options.StartWait == 0 {
		options.StartWait = defaultStartWait
	}
	c := &Client{log: orDefault(options.Logger), changed: make(chan struct{})}
	c.offers = newOffers(options.ForGateway)
	c.life, c.end = context.WithCancelCause(context.Background())
	for _, server := range servers {
		server.Err = cmp.Or(server.Err, server.OAuth.check()) // a secret may be an empty variable, which concerns no other server
		c.upstreams = append(c.upstreams, newUpstream(c, server, options))
	}
	return c, nil
}

// Tools returns the servers' tools as they are now; call it again to follow
// changes. It waits for servers that are starting, and tries again, at growing
// intervals, those that never came up. The tools of a server that has died stay:
// calling one starts it again. A call that may have had an effect is never repeated.
//
// A server that is down has the tools that it last listed, in this process or an
// earlier one. While some server's tools are not known at all, it might have any
// name, so every tool is [tool.Tool.Qualified]. The pointers stay the same until something changes.
//
// A tool that its server marks as destructive, or as needing the user, asks first. One
// that is not meant for a model is hidden. See [tool.Tool.Default].
//
// A tool's result is the value, not the envelope: the structured content if
// there is any, else the text, parsed if it is a JSON object or array. Several
// blocks are a list, and an image or a resource is its block as an object. What comes beside
// structured content is in [tool.Result.Blocks]. A server that has resources gains list_resources and read_resource.
func (c *Client) Tools(ctx context.Context) []*tool.Tool {
	for _, u := range c.upstreams {
		u.revive()
	}
	for _, u := range c.upstreams {
		u.settle(ctx)
	}
	var lists []*toolList
	for _, u := range c.upstreams {
		lists = append(lists, u.knownTools())
	}
	someUnknown := slices.Contains(lists, nil)
	var tools []*tool.Tool
	for _, list := range lists {
		switch {
		case list == nil:
		case someUnknown:
			tools = append(tools, list.qualified()...)
		default:
			tools = append(tools, list.tools...)
		}
	}
	return tools
}

// Close ends the calls in progress, the connections and the servers' processes.
func (c *Client) Close() error {
	c.end(errClientClosed)
	c.workers.Wait()
	for _, u := range c.upstreams {
		u.credentials.wait()
	}
	return nil
}

// Unlisted names the servers whose tools are not known: they have not listed them, and no earlier list is remembered.
func (c *Client) Unlisted() (names []string) {
	for _, u := range c.upstreams {
		if u.knownTools() == nil {
			names = append(names, u.server.Name)
		}
	}
	return names
}

// unavailable names the servers that have not listed their tools in this process, with the remedy if that is a login.
func (c *Client) unavailable() (names []string) {
	for _, u := range c.upstreams {
		switch missing := u.credentials.missingLogin(); {
		case u.latestList() != nil:
		case missing != nil:
			names = append(names, fmt.Sprintf("%s (%s)", u.server.Name, u.secrets.explain(missing)))
		default:
			names = append(names, u.server.Name)
		}
	}
	return names
}

// MissingLogins has a sentence for each server whose latest answer was a demand for a login, to show a user or a model.
// Like [Client.Tools], it waits for those on HTTP that are starting.
func (c *Client) MissingLogins(ctx context.Context) (sentences []string) {
	for _, u := range c.upstreams {
		if u.server.URL != "" {
			u.settle(ctx)
		}
		if missing := u.credentials.missingLogin(); missing != nil {
			sentences = append(sentences, fmt.Sprintf("MCP server %s is unavailable: %s.", u.server.Name, u.secrets.explain(missing)))
		}
	}
	return sentences
}

func (c *Client) nextChange() <-chan struct{} {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.changed
}

func (c *Client) announce() {
	c.lock.Lock()
	defer c.lock.Unlock()
	close(c.changed)
	c.changed = make(chan struct{})
}

func orDefault(logger *slog.Logger) *slog.Logger {
	if logger == nil {
		return slog.Default()
	}
	return logger
}

func implementation() *mcp.Implementation {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append([]*debug.Module{&info.Main}, info.Deps...) {
			if module.Path == "github.com/sandboa/sandboa" && module.Version != "" {
				version = module.Version
			}
		}
	}
	return &mcp.Implementation{Name: "sandboa", Version: version}
}
