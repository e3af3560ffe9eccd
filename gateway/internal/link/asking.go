package link

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"

	"github.com/sandboa/sandboa/gateway/internal/wire"
	"github.com/sandboa/sandboa/internal/pause"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

const (
	elicit, listRoots = "elicitation/create", "roots/list"

	maxQuestionBytes, maxStateBytes = 64 << 10, 1 << 20
	maxRounds, maxQuestionsInRound  = 100, 32
	// A server that asks for nothing but another round gets it after a growing wait.
	firstRoundWait, longestRoundWait = 25 * time.Millisecond, time.Second
	// abandonedFor is how long a server is taken to be still at work on a call that was cancelled.
	abandonedFor = 10 * time.Minute
)

var (
	errNobodyToAsk = errors.New("the server asks for input from the user, and there is no client that can give it")
	errWhoseCall   = errors.New("the request was not passed on, since it cannot be told which client's call it belongs to")
)

// Offers says what a client can be asked for.
type Offers struct{ Forms, URLs, Roots bool }

func (o Offers) capabilities() *mcp.ClientCapabilities {
	capabilities := new(mcp.ClientCapabilities)
	if o.Forms || o.URLs {
		capabilities.Elicitation = new(mcp.ElicitationCapabilities)
	}
	if o.Forms {
		capabilities.Elicitation.Form = new(mcp.FormElicitationCapabilities)
	}
	if o.URLs {
		capabilities.Elicitation.URL = new(mcp.URLElicitationCapabilities)
	}
	if o.Roots {
		capabilities.RootsV2 = new(mcp.RootCapabilities)
	}
	return capabilities
}

// Asker passes a server's requests to the client whose call caused them.
type Asker interface {
	// Client returns a comparable value that is the same for calls of one client, and for no others.
	Client() any
	Offers() Offers
	// Ask is given only what the client offers.
	Ask(ctx context.Context, server string, request mcp.InputRequest) (mcp.InputResponse, error)
}

type askerKey struct{}

// WithAsker returns a context for calls that are made for a client.
func WithAsker(ctx context.Context, asker Asker) context.Context {
	return context.WithValue(ctx, askerKey{}, asker)
}

func askerOf(ctx context.Context) Asker {
	asker, _ := ctx.Value(askerKey{}).(Asker)
	return asker
}

// inputRequest reads a server's request, if the asker's client can answer it. It keeps no part of params.
func inputRequest(asker Asker, method, params rawjson.Value) (mcp.InputRequest, error) {
	switch {
	case !method.Is(elicit) && !method.Is(listRoots):
		return nil, fmt.Errorf("the server asks for %.100s, which is not passed on", method)
	case len(params) > maxQuestionBytes:
		return nil, fmt.Errorf("the server's question is larger than %d KB", maxQuestionBytes>>10)
	case asker == nil:
	case method.Is(listRoots):
		if asker.Offers().Roots {
			return new(mcp.ListRootsParams), nil
		}
	case params.Get("mode").Is("url"):
		if text := func(key string) string { return string(params.Get(key).Text()) }; asker.Offers().URLs {
			return &mcp.ElicitParams{Mode: "url", Message: text("message"), URL: text("url"), ElicitationID: text("elicitationId")}, nil
		}
	case params.Get("requestedSchema").Kind() != rawjson.Object:
		return nil, errors.New("the server's question has no requestedSchema")
	case asker.Offers().Forms:
		schema := json.RawMessage(slices.Clone(params.Get("requestedSchema")))
		return &mcp.ElicitParams{Mode: "form", Message: string(params.Get("message").Text()), RequestedSchema: schema}, nil
	}
	return nil, errNobodyToAsk
}

func needsInput(result rawjson.Value) bool { return result.Get("resultType").Is("input_required") }

// sendInRounds is send, repeated with the answers for as long as the server says that it needs input.
func (l *Link) sendInRounds(ctx context.Context, arguments rawjson.Value, request func(context.Context) error) (Answer, Fate, error) {
	var params []byte
	var client any = l // stands for all callers that are no client
	if asker := askerOf(ctx); asker != nil {
		client = asker.Client()
	}
	wait := firstRoundWait
	for round := range maxRounds {
		answer, fate, err := l.send(ctx, &exchange{arguments: arguments, params: params, client: client}, request)
		if round > 0 && fate == Undelivered { // the earlier rounds may have had an effect
			fate = MaybeDelivered
		}
		if err != nil || !needsInput(answer.Result) {
			return answer, fate, err
		}
		questions, state, err := readRound(askerOf(ctx), answer.Result)
		answer.Release()
		if err != nil {
			return Answer{}, Answered, err
		}
		params = state
		if len(questions) == 0 {
			select {
			case <-ctx.Done():
				return Answer{}, Answered, context.Cause(ctx)
			case <-time.After(wait):
			}
			wait = min(2*wait, longestRoundWait)
			continue
		}
		responses, err := l.askAll(ctx, questions)
		if err != nil {
			return Answer{}, Answered, err
		}
		if params != nil {
			params = append(params, ',')
		}
		params = fmt.Appendf(params, `"inputResponses":%s`, responses)
	}
	return Answer{}, Answered, fmt.Errorf("the server had not finished after %d rounds", maxRounds)
}

// readRound returns the questions of an input_required result, and the member that carries its state back, if it has any.
func readRound(asker Asker, result rawjson.Value) (questions mcp.InputRequestMap, state []byte, err error) {
	questions = mcp.InputRequestMap{}
	for key, request := range result.Get("inputRequests").Members() {
		if len(questions) == maxQuestionsInRound || len(key) > wire.SmallBytes {
			return nil, nil, errors.New("the server asks too much at once")
		}
		if questions[string(key.Text())], err = inputRequest(asker, request.Get("method"), request.Get("params")); err != nil {
			return nil, nil, err
		}
	}
	switch text := result.Get("requestState"); {
	case len(text) > maxStateBytes:
		return nil, nil, fmt.Errorf("the server's requestState is larger than %d MB", maxStateBytes>>20)
	case text.Kind() == rawjson.String:
		state = fmt.Appendf(nil, `"requestState":%s`, text)
	case len(questions) == 0:
		return nil, nil, errors.New("the server says that it needs input, but not what")
	}
	return questions, state, nil
}

func (l *Link) askAll(ctx context.Context, questions mcp.InputRequestMap) ([]byte, error) {
	defer pause.Hold(ctx)()
	group, ctx := errgroup.WithContext(ctx)
	responses := map[string]*mcp.InputResponse{}
	for key, question := range questions {
		response := new(mcp.InputResponse)
		responses[key] = response
		group.Go(func() (err error) {
			*response, err = askerOf(ctx).Ask(ctx, l.options.Name, question)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("the server's question got no answer: %w", err)
	}
	return json.Marshal(responses)
}

// question is a request that a server of an earlier revision has made, with the calls that may have caused it.
type question struct {
	request  mcp.InputRequest
	causes   []*exchange
	refusal  error
	forRoots bool
}

// takeQuestion notes a server's request for answerQuestions. cause is the call on whose own stream it came, or nil.
func (l *Link) takeQuestion(m *wire.Message, cause *exchange) {
	q := &question{causes: []*exchange{cause}, forRoots: m.Method.Is(listRoots)}
	if cause == nil {
		q.causes = l.callsOfOneClient()
	}
	switch {
	case q.causes == nil:
		q.refusal = errWhoseCall
	case m.Refused != nil || len(m.Text) > maxQuestionBytes:
		q.refusal = fmt.Errorf("the request is larger than %d KB", maxQuestionBytes>>10)
	default:
		message, _ := rawjson.Parse(m.Text)
		q.request, q.refusal = inputRequest(askerOf(q.causes[0].ctx), m.Method, message.Get("params"))
	}
	l.lock.Lock()
	defer l.lock.Unlock()
	l.questions[wire.ID(m.ID)] = q
}

// callsOfOneClient returns the calls in progress, unless the server may be working for more than one client.
func (l *Link) callsOfOneClient() (calls []*exchange) {
	if !l.started.Load() { // what a server asks for as it starts is no call's doing
		return nil
	}
	l.lock.Lock()
	defer l.lock.Unlock()
	clients := map[any]bool{}
	for _, e := range l.waiting {
		if e != nil && e.client != nil {
			calls, clients[e.client] = append(calls, e), true
		}
	}
	for client, when := range l.abandoned {
		if time.Since(when) < abandonedFor {
			clients[client] = true
		}
	}
	if len(clients) != 1 {
		return nil
	}
	return calls
}

// abandon notes that a client's call ended with no answer. The caller holds the lock.
func (l *Link) abandon(client any) {
	// The latest two are enough to tell whether there has been any but a given one.
	l.abandoned[client] = time.Now()
	if len(l.abandoned) > 2 {
		delete(l.abandoned, slices.MinFunc(slices.Collect(maps.Keys(l.abandoned)), func(a, b any) int { return l.abandoned[a].Compare(l.abandoned[b]) }))
	}
}

// answerQuestions is the middleware that answers what takeQuestion has noted.
func (l *Link) answerQuestions(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if method != elicit && method != listRoots {
			return next(ctx, method, request)
		}
		id, _ := jsonrpc.MakeID(request.GetParams().GetMeta()["id"])
		l.lock.Lock()
		q := l.questions[id]
		l.lock.Unlock()
		response, err := l.ask(ctx, q)
		if err != nil {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: err.Error()}
		}
		return response.(mcp.Result), nil
	}
}

// ask waits for the answer while any call that may need it does.
func (l *Link) ask(ctx context.Context, q *question) (mcp.InputResponse, error) {
	if q == nil {
		return nil, errWhoseCall
	}
	if q.forRoots && errors.Is(q.refusal, errNobodyToAsk) { // the handshake promised roots, and this client has none
		return &mcp.ListRootsResult{Roots: []*mcp.Root{}}, nil
	}
	if q.refusal != nil {
		return nil, q.refusal
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for _, e := range q.causes {
		defer pause.Hold(e.ctx)()
	}
	go func() {
		defer cancel()
		for _, e := range q.causes {
			<-e.ctx.Done()
		}
	}()
	return askerOf(q.causes[0].ctx).Ask(ctx, l.options.Name, q.request)
}
