package cli

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"github.com/sandboa/sandboa/config"
	"github.com/sandboa/sandboa/openapi"
	"github.com/sandboa/sandboa/tool"
)

// apis are those of the openapi section, which load while the MCP servers start.
type apis struct {
	loading sync.WaitGroup
	tools   [][]*tool.Tool // of each; nil if it could not be loaded
}

func (s *setup) startAPIs(ctx context.Context, logger *slog.Logger) {
	ctx, cancel := context.WithCancel(ctx)
	s.closers = append(s.closers, func() { cancel() })
	s.apis.tools = make([][]*tool.Tool, len(s.config.APIs))
	sandbox := s.python.Sandbox
	for i, entry := range s.config.APIs {
		entry.CheckFile = func(path string) error { return s.config.CheckAPIFile(path, sandbox) }
		s.apis.loading.Go(func() { s.apis.tools[i] = loadAPI(ctx, entry, logger) })
	}
}

func loadAPI(ctx context.Context, entry config.API, logger *slog.Logger) []*tool.Tool {
	api, err := new(openapi.API), entry.Err
	if err == nil {
		api, err = openapi.Load(ctx, entry.Options)
	}
	if err != nil {
		if ctx.Err() == nil {
			logger.Warn(fmt.Sprintf("the API %q is unavailable", entry.Name), "error", err)
		}
		return nil
	}
	const maxWarnings = 10
	for i, warning := range api.Warnings {
		if i == maxWarnings {
			logger.Warn(fmt.Sprintf("the API %q has %d more such operations", entry.Name, len(api.Warnings)-i))
			break
		}
		logger.Warn(fmt.Sprintf("in the API %q, %s", entry.Name, warning))
	}
	return api.Tools
}

// someUnknown waits for the APIs, and reports whether one could not be loaded.
func (a *apis) someUnknown() bool {
	a.loading.Wait()
	return slices.ContainsFunc(a.tools, func(tools []*tool.Tool) bool { return tools == nil })
}

// withAPIs adds the APIs' tools to the servers'. While any source's tools are
// unknown, none has its bare name, since the unknown source might have that too.
func (s *setup) withAPIs(served []*tool.Tool) []*tool.Tool {
	inDoubt := s.apis.someUnknown() || len(s.apis.tools) > 0 && len(s.servers.Unlisted()) > 0
	tools := slices.Concat(served, slices.Concat(s.apis.tools...))
	for i, t := range tools {
		if inDoubt && !t.Qualified {
			tools[i] = t.Clone()
			tools[i].Qualified = true
		}
	}
	return tools
}
