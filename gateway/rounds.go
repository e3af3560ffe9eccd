package gateway

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa/gateway/internal/intake"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

var (
	errSuperseded = errors.New("the session was given another script while this one waited for the user")
	errNoRoom     = errors.New("too many calls are waiting for their users")
	errStaleState = &jsonrpc.Error{
		Code: jsonrpc.CodeInvalidParams,
		Message: "no call like this one is waiting under this requestState: it has been used, has expired, or its session has run another script. " +
			"Nothing was run now, but what the call did before it asked is not undone.",
	}
)

// rounds is a call on the newest revision, where a server cannot send requests. There a call that has
// questions is answered with them, and its work waits, suspended, until the client repeats it with the answers.
type rounds struct {
	stop   context.CancelCauseFunc
	asked  chan struct{} // ready when there may be a new question
	done   chan struct{} // closed once result and err are set
	result *mcp.CallToolResult
	err    error

	lock      sync.Mutex
	questions map[string]*question
	count     int
}

type question struct {
	request  mcp.InputRequest
	answered chan struct{}
	response mcp.InputResponse
	err      error
}

func (r *rounds) ask(ctx context.Context, request mcp.InputRequest) (mcp.InputResponse, error) {
	q := &question{request: request, answered: make(chan struct{})}
	r.lock.Lock()
	r.count++
	key := fmt.Sprint("question_", r.count) // never used again, so an answer fits one question only
	r.questions[key] = q
	r.lock.Unlock()
	r.wake()
	select {
	case <-q.answered:
		return q.response, q.err
	case <-ctx.Done():
		r.settle(key, nil, context.Cause(ctx))
		return nil, context.Cause(ctx)
	}
}

func (r *rounds) wake() {
	select {
	case r.asked <- struct{}{}:
	default:
	}
}

func (r *rounds) settle(key string, response mcp.InputResponse, err error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	if q := r.questions[key]; q != nil {
		delete(r.questions, key)
		q.response, q.err = response, err
		close(q.answered)
	}
}

func (r *rounds) unanswered() mcp.InputRequestMap {
	r.lock.Lock()
	defer r.lock.Unlock()
	requests := mcp.InputRequestMap{}
	for key, q := range r.questions {
		requests[key] = q.request
	}
	return requests
}

// inRounds starts a call's work, which can outlast the request.
func (g *gateway) inRounds(ctx context.Context, request *mcp.CallToolRequest, call *clientCall) (*mcp.CallToolResult, error) {
	work, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	r := &rounds{stop: stop, asked: make(chan struct{}, 1), done: make(chan struct{}), questions: map[string]*question{}}
	call.rounds = r
	go func() {
		defer close(r.done)
		defer stop(nil)
		r.result, r.err = g.perform(work, call)
	}()
	return g.attend(ctx, request, call, call.received)
}

// resume gives a suspended call its answers.
func (g *gateway) resume(ctx context.Context, request *mcp.CallToolRequest, received *intake.Call) (*mcp.CallToolResult, error) {
	s := g.suspended.take(request.Params.RequestState, g.identify(request.Session, calledName(ctx), received))
	if s == nil {
		return nil, errStaleState
	}
	for key, asked := range s.shown {
		response := request.Params.InputResponses[key]
		_, elicits := asked.(*mcp.ElicitParams)
		_, elicited := response.(*mcp.ElicitResult)
		if _, listed := response.(*mcp.ListRootsResult); elicits && elicited || !elicits && listed {
			s.call.rounds.settle(key, response, nil)
		}
	}
	s.call.rounds.wake() // what is still unanswered is asked again
	return g.attend(ctx, request, s.call, received)
}

// attend answers the present request of a call with the call's result, or else with its questions.
func (g *gateway) attend(ctx context.Context, request *mcp.CallToolRequest, call *clientCall, present *intake.Call) (*mcp.CallToolResult, error) {
	defer reportProgress(ctx, request, call)()
	r := call.rounds
	for cancelled, asked := ctx.Done(), r.asked; ; {
		select {
		case <-cancelled:
			r.stop(context.Cause(ctx))
			cancelled, asked = nil, nil
		case <-r.done:
			present.Adopt(call.received)
			call.received.Done()
			return r.result, r.err
		case <-asked:
			questions := r.unanswered()
			if len(questions) == 0 {
				continue
			}
			s := &suspension{call: call, identity: g.identify(call.peer, call.name, call.received), shown: questions}
			if state := g.suspended.add(s, g.MaxSessions, g.IdleTimeout); state != "" {
				return &mcp.CallToolResult{InputRequests: questions, RequestState: state}, nil
			}
			for key := range questions {
				r.settle(key, nil, errNoRoom)
			}
		}
	}
}

// callIdentity is what a repeated request must share with the first.
type callIdentity struct {
	connection *mcp.ServerSession // if it has one
	name       string
	arguments  uint64
}

func (g *gateway) identify(peer *mcp.ServerSession, name string, received *intake.Call) callIdentity {
	if g.usesHandles(peer) {
		peer = nil
	}
	return callIdentity{peer, name, new(fingerprints).of(rawjson.Value(received.Arguments), 0)}
}

// suspension is a call whose client has been sent questions.
type suspension struct {
	call     *clientCall
	identity callIdentity
	shown    mcp.InputRequestMap
	expiry   *time.Timer
}

// suspensions is the table of suspended calls, by their requestState, which is a secret.
type suspensions struct {
	lock    sync.Mutex
	waiting map[string]*suspension
}

// add returns a call's new state, or nothing if the table is full.
func (t *suspensions) add(s *suspension, most int, timeout time.Duration) string {
	t.lock.Lock()
	defer t.lock.Unlock()
	if len(t.waiting) >= most {
		return ""
	}
	state := rand.Text()
	t.waiting[state] = s
	s.expiry = time.AfterFunc(timeout, func() {
		t.abandon(errUnanswered, func(call *clientCall) bool { return t.waiting[state] == s && call == s.call })
	})
	return state
}

// take uses up a state.
func (t *suspensions) take(state string, identity callIdentity) *suspension {
	t.lock.Lock()
	defer t.lock.Unlock()
	s := t.waiting[state]
	if s == nil || s.identity != identity {
		return nil
	}
	delete(t.waiting, state)
	s.expiry.Stop()
	return s
}

func everyCall(*clientCall) bool { return true }

// abandon stops suspended calls. matches is called with the lock held.
func (t *suspensions) abandon(why error, matches func(*clientCall) bool) {
	t.lock.Lock()
	defer t.lock.Unlock()
	for state, s := range t.waiting {
		if !matches(s.call) {
			continue
		}
		delete(t.waiting, state)
		s.expiry.Stop()
		s.call.rounds.stop(why)
		go func() {
			<-s.call.rounds.done
			s.call.received.Done()
		}()
	}
}
