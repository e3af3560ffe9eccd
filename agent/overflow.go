package agent

import (
	"context"
	"encoding/json"
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/sandboa/sandboa/tool"
)

// fitToolCount makes the last tools sandbox-only if there are more than the model takes, and offers search_tools to find them.
// If scripts cannot have them it changes nothing, and the server says whether it takes so many.
func (s *step) fitToolCount(ctx context.Context, tools []*tool.Tool) (*step, error) {
	limiter, limited := s.chat.agent.Model.(ToolLimiter)
	if !limited || limiter.MaxTools() <= 0 || len(s.offered) <= limiter.MaxTools() || s.code == nil || s.hidden[s.code] {
		return s, nil
	}
	excess := len(s.offered) - limiter.MaxTools()
	if !s.searchable {
		excess++
	}
	tools = slices.Clone(tools)
	var moved []*tool.Tool
	for i, t := range slices.Backward(tools) {
		if len(moved) < excess && !s.hidden[t] && t.Allows(tool.Direct) && t.Allows(tool.Sandbox) {
			tools[i] = s.chat.standIns.add(t)
			moved = append(moved, tools[i])
		}
	}
	fitted, err := s.stepWith(ctx, tools, true)
	if err != nil || slices.ContainsFunc(moved, func(t *tool.Tool) bool { return fitted.session.FunctionName(ctx, t) != "" }) {
		return fitted, err
	}
	return s, nil
}

// standIns are the sandbox-only copies of tools that a chat has made. Rules and
// approvers are shown the originals, since they may know a tool by its address.
type standIns struct {
	originals sync.Map // by a weak pointer to the copy
}

func (s *standIns) add(original *tool.Tool) *tool.Tool {
	standIn := original.WithCallers(tool.Sandbox)
	key := weak.Make(standIn)
	s.originals.Store(key, original)
	runtime.AddCleanup(standIn, s.originals.Delete, any(key))
	return standIn
}

func (s *standIns) original(t *tool.Tool) *tool.Tool {
	if original, ok := s.originals.Load(weak.Make(t)); ok {
		return original.(*tool.Tool)
	}
	return t
}

func (s *standIns) approver(approve tool.Approver) tool.Approver {
	if approve == nil {
		return nil
	}
	return func(ctx context.Context, call tool.Call, reason string) (tool.Answer, error) {
		call.Tool = s.original(call.Tool)
		return approve(ctx, call, reason)
	}
}

type ruleOnOriginals struct {
	rule     tool.Rule
	standIns *standIns
}

func (r ruleOnOriginals) CheckTool(ctx context.Context, t *tool.Tool) (tool.Verdict, error) {
	return r.rule.CheckTool(ctx, r.standIns.original(t))
}

func (r ruleOnOriginals) CheckCall(ctx context.Context, call tool.Call) (tool.Verdict, error) {
	call.Tool = r.standIns.original(call.Tool)
	return r.rule.CheckCall(ctx, call)
}

func (r ruleOnOriginals) CheckResult(ctx context.Context, call tool.Call, result json.RawMessage) (json.RawMessage, error) {
	call.Tool = r.standIns.original(call.Tool)
	return r.rule.CheckResult(ctx, call, result)
}
