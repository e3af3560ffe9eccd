package gateway

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"math"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/event"
	"github.com/sandboa/sandboa/gateway/internal/intake"
	"github.com/sandboa/sandboa/internal/observe"
	"github.com/sandboa/sandboa/internal/workdir"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/tool"
)

// Options configure a gateway. The zero value serves plain Python sessions.
type Options struct {
	// Client's tools, as they come and go, are the scripts' functions. It is left open.
	Client *Client
	// Arrange, if set, is given the client's tools whenever they have changed, and
	// returns those to serve. It can add Go tools, and set [tool.Tool.Callers].
	Arrange func(tools []*tool.Tool) ([]*tool.Tool, error)
	// Rules apply to every call. A tool that asks first is listed beside run_python, as a direct-only
	// one is, and the asking is left to the MCP client. If that has elicitation, scripts can call it too, and the user is asked.
	Rules []tool.Rule
	// Sandbox is where each session runs. Over HTTP each has a directory of its
	// own inside the workspace, which is deleted when the session ends, unless Keep is set.
	Sandbox sandbox.Config
	// MaxOutputChars caps one answer (20000).
	MaxOutputChars int
	// MaxStubChars is the size of stubs past which run_python's description has an index of sources in their place (6000).
	MaxStubChars int
	// IdleTimeout ends a session that has run nothing for this long (30 minutes).
	IdleTimeout time.Duration
	// Store, if set, keeps the sessions. One that is idle is then put away and not ended, and a handle works after a restart
	// and on every gateway with that store. Over HTTP a session's files are stored with it. The store is left open.
	Store store.Store
	// Keep is how long the Store keeps a session that is not used ([DefaultKeep]). A negative one keeps it for ever.
	Keep time.Duration
	// MaxSessions is the most sessions at once (1000).
	MaxSessions int
	// MaxTotalMemory bounds the memory of all sessions together, in bytes. Embedded ones count what they use, unless
	// the sandbox's limits name a pool ([DefaultMaxTotalMemory]). Each machine counts as its MaxMemory (no bound but MaxSessions).
	MaxTotalMemory int64
	// Logger records each script and tool call, but no code, arguments or results. The default is [slog.Default].
	Logger *slog.Logger
	// OnEvent is told what every session does, one event at a time. Unlike the log, events hold code, arguments and results.
	OnEvent func(event.Event)
}

// DefaultMaxTotalMemory is the memory of all embedded sessions together, in bytes.
const DefaultMaxTotalMemory int64 = 2e9

// Calls in progress are bounded at so many for each session, and a low MaxSessions still allows leastCalls.
const callsPerSession, leastCalls = 4, 1024

var errShutdown = errors.New("the gateway is shutting down")

// ServeStdio serves one client, in one Python session, until it closes input or ctx ends.
func ServeStdio(ctx context.Context, input io.Reader, output io.Writer, options Options) error {
	g, err := newGateway(ctx, options, false)
	if err != nil {
		return unlessStopped(ctx, err)
	}
	defer g.close()
	defer context.AfterFunc(ctx, func() { g.stop(errShutdown) })()
	stream := g.desk.Stream(input, output)
	err = g.server.Run(ctx, &mcp.IOTransport{Reader: stream, Writer: stream})
	if ctx.Err() != nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrClosedPipe) || errors.Is(err, syscall.EPIPE) { // the client has gone
		return nil
	}
	return err
}

// unlessStopped drops the error of a start that was cancelled, which is an end like any other.
func unlessStopped(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// gateway is the MCP server, whatever its transport.
type gateway struct {
	Options
	overHTTP    bool
	server      *mcp.Server
	events      *observe.Stream
	catalogs    *catalogs
	desk        *intake.Desk
	sessions    *sessions
	connections *connections
	suspended   suspensions
	// directGate is for the client's own calls, which its user has approved.
	directGate *tool.Gate

	life  context.Context
	stop  context.CancelCauseFunc
	calls sync.RWMutex // each call holds it for reading
}

func newGateway(ctx context.Context, options Options, overHTTP bool) (*gateway, error) {
	if options.IdleTimeout < 0 || options.MaxSessions < 0 || options.MaxTotalMemory < 0 {
		return nil, errors.New("IdleTimeout, MaxSessions and MaxTotalMemory must be positive, or zero for their defaults")
	}
	if overHTTP && options.Sandbox.Workspace == "" { // it only holds the sessions' own
		options.Sandbox.Workspace, options.Sandbox.WorkspaceOnDemand = workdir.Parent, true
	}
	if overHTTP {
		options.Sandbox.WorkspaceRoot = options.Sandbox.Workspace
	}
	var err error
	if options.Sandbox, err = options.Sandbox.Resolve(sandbox.ForSessions); err != nil {
		return nil, err
	}
	options.Logger = orDefault(options.Logger)
	options.MaxStubChars = cmp.Or(options.MaxStubChars, 6000)
	options.IdleTimeout = cmp.Or(options.IdleTimeout, 30*time.Minute)
	options.Keep = cmp.Or(options.Keep, DefaultKeep)
	options.MaxSessions = cmp.Or(options.MaxSessions, 1000)
	if options.Client == nil {
		options.Client, _ = Connect(nil, ClientOptions{}) // with no servers it cannot fail, and holds nothing
	}
	g := &gateway{Options: options, overHTTP: overHTTP, events: observe.New(options.OnEvent, observe.LogPanic(options.Logger))}
	g.sessions = &sessions{options: &g.Options, private: overHTTP, open: map[string]*session{}}
	g.connections = &connections{sessions: g.sessions, open: map[*mcp.ServerSession]*connection{}}
	g.suspended.waiting = map[string]*suspension{}
	if overHTTP { // its clients are many, and yet to come
		g.Client.offers.set(allOffers)
	}
	g.directGate = &tool.Gate{
		Rules:   options.Rules,
		Approve: func(context.Context, tool.Call, string) (tool.Answer, error) { return tool.Once, nil },
		Observe: g.logCall,
	}
	if g.catalogs, err = newCatalogs(ctx, g); err == nil && g.Store != nil {
		err = g.sessions.checkStorable(ctx)
	}
	if err != nil {
		g.sessions.endAll()
		return nil, err
	}
	g.life, g.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	if g.Store != nil && g.Keep > 0 {
		g.sessions.ending.Go(func() { g.sessions.expireStored(g.life) })
	}
	g.server = mcp.NewServer(implementation(), &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}, Prompts: &mcp.PromptCapabilities{ListChanged: true}},
		Instructions: instructions,
	})
	g.desk = intake.NewDesk(max(leastCalls, callsPerSession*min(options.MaxSessions, math.MaxInt/callsPerSession)))
	g.server.AddReceivingMiddleware(g.traceCalls, g.route, g.routePrompts)
	changed := g.Client.nextChange()
	g.addDispatcher()
	g.addPromptDispatcher()
	go g.passOnChanges(changed)
	return g, nil
}

// addDispatcher gives the SDK its one tool. What is listed depends on the
// request, since rules are applied afresh, so route sends every call here.
func (g *gateway) addDispatcher() {
	g.server.AddTool(&mcp.Tool{Name: runPython, InputSchema: map[string]any{"type": "object"}}, g.dispatch)
}

func (g *gateway) passOnChanges(changed <-chan struct{}) {
	for {
		select {
		case <-g.life.Done():
			return
		case <-changed:
			changed = g.Client.nextChange()
			g.addDispatcher() // for the notification that the SDK sends
			g.addPromptDispatcher()
		}
	}
}

type calledNameKey struct{}

func calledName(ctx context.Context) string { return ctx.Value(calledNameKey{}).(string) }

func (g *gateway) route(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		peer := request.GetSession().(*mcp.ServerSession)
		if !g.usesHandles(peer) {
			g.connections.touch(peer)
		}
		if call, ok := request.(*mcp.CallToolRequest); ok && call.Params != nil {
			ctx = context.WithValue(ctx, calledNameKey{}, call.Params.Name)
			call.Params.Name = runPython
		}
		if strings.HasPrefix(method, "tools/") || strings.HasPrefix(method, "prompts/") || method == "notifications/initialized" {
			g.Client.offers.set(offersOf(request))
		}
		result, err := next(ctx, method, request)
		if list, ok := result.(*mcp.ListToolsResult); ok && err == nil {
			list.Tools, err = g.catalogs.definitions(ctx, g.usesHandles(peer), offersOf(request).Forms)
			list.CacheScope = "private" // it depends on what the client offers
		}
		return result, err
	}
}

// usesHandles reports whether a request belongs to no lasting connection.
func (g *gateway) usesHandles(peer *mcp.ServerSession) bool { return g.overHTTP && peer.ID() == "" }

// close stops the scripts and ends the sessions.
func (g *gateway) close() {
	g.stop(errShutdown)
	g.calls.Lock()
	defer g.calls.Unlock()
	g.suspended.abandon(errShutdown, everyCall)
	if g.Store != nil { // nobody has the handles of these sessions
		g.connections.drop(func(*mcp.ServerSession) bool { return true })
	}
	g.sessions.endAll()
}
