package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/store"
	"github.com/sandboa/sandboa/tool"
)

// script is what a model might write.
const script = `
import asyncio
orders = await damaged_orders(customer)
results = await asyncio.gather(*(refund(o["id"], o["cents"]) for o in orders), return_exceptions=True)
{"refunded": [r for r in results if isinstance(r, int)], "refused": sum(isinstance(r, PermissionError) for r in results)}
`

const largestWithoutApproval = 10_000

type order struct {
	ID    int `json:"id"`
	Cents int `json:"cents"`
}

type service struct {
	sessions store.Store
	tools    []*tool.Tool
}

func newService(sessions store.Store, pay func(order int, idempotencyKey string)) http.Handler {
	damaged := tool.New("damaged_orders", "List a customer's orders that arrived damaged.", func(context.Context, struct {
		Customer string `json:"customer"`
	}) ([]order, error) {
		return []order{{1, 1_999}, {2, 84_900}}, nil
	})
	refund := tool.New("refund", "Pay an order back.", func(ctx context.Context, in order) (int, error) {
		pay(in.ID, tool.CallFrom(ctx).ID)
		return in.ID, nil
	})
	damaged.Idempotent = true
	s := &service{sessions, []*tool.Tool{damaged, refund}}

	routes := http.NewServeMux()
	routes.Handle("POST /claims/{customer}", s.handle(claim))
	routes.Handle("POST /claims/{customer}/approve/{call}", s.handle(decide(sandboa.Approve)))
	routes.Handle("POST /claims/{customer}/deny/{call}", s.handle(decide(sandboa.Deny)))
	return http.NewCrossOriginProtection().Handler(routes)
}

func askAboutLargeRefunds(_ context.Context, call tool.Call) (tool.Verdict, error) {
	var in order
	if err := json.Unmarshal(call.Arguments, &in); err != nil || in.Cents <= largestWithoutApproval {
		return tool.Verdict{}, err
	}
	return tool.Verdict{Action: tool.Ask, Reason: "it is over 100.00"}, nil
}

type action func(context.Context, *sandboa.Session, *http.Request) (sandboa.Result, error)

// claim starts the script. If the customer has claimed before, it goes on with that script, or says how it ended.
func claim(ctx context.Context, session *sandboa.Session, r *http.Request) (sandboa.Result, error) {
	stored, err := session.Stored(ctx)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return sandboa.Result{}, err
	}
	if stored.Scripts > 0 {
		return session.Resume(ctx, sandboa.Resumption{})
	}
	return session.Execute(ctx, sandbox.Request{Code: script, Inputs: map[string]any{"customer": r.PathValue("customer")}})
}

func decide(decision func(id string) sandboa.Decision) action {
	return func(ctx context.Context, session *sandboa.Session, r *http.Request) (sandboa.Result, error) {
		return session.Resume(ctx, sandboa.Resumption{Decisions: []sandboa.Decision{decision(r.PathValue("call"))}})
	}
}

func (s *service) handle(act action) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx := context.WithoutCancel(r.Context()) // a client that hangs up must not stop a payment halfway
		gate := &tool.Gate{Rules: []tool.Rule{tool.RuleFuncs{Call: askAboutLargeRefunds}}}
		session, err := sandboa.New(ctx, sandboa.Options{Store: s.sessions, Name: "claim/" + r.PathValue("customer"), Tools: s.tools, Gate: gate})
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		defer session.Close()
		switch result, err := act(ctx, session, r); {
		case errors.Is(err, sandboa.ErrNotPending), errors.Is(err, store.ErrNotFound):
			http.Error(w, err.Error(), http.StatusNotFound)
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		case result.Error != nil:
			http.Error(w, result.Error.Error(), http.StatusInternalServerError)
		case result.Suspended:
			reply(w, http.StatusAccepted, result.Pending)
		default:
			reply(w, http.StatusOK, result.JSON)
		}
	}
}

func reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the client has gone, and can ask again
}
