package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/agent"
)

// scripted stands in for a model. It decides from the tool results that it has been sent, and measures each request.
type scripted struct {
	next           func(results []string) agent.Message
	largest, total int
}

func (s *scripted) Generate(_ context.Context, request agent.Request) (agent.Response, error) {
	size := len(request.System)
	for _, t := range request.Tools {
		size += len(t.Name) + len(t.Description) + len(t.InputSchema)
	}
	var results []string
	for _, message := range request.Messages {
		size += len(message.Text)
		for _, call := range message.Calls {
			size += len(call.Name) + len(call.Arguments)
		}
		if message.Role == agent.RoleTool {
			results = append(results, message.Text)
		}
	}
	s.largest, s.total = max(s.largest, size), s.total+size
	return agent.Response{Message: s.next(results)}, nil
}

func call(name, parameter, value string) agent.Message {
	arguments, _ := json.Marshal(map[string]string{parameter: value})
	return agent.Message{Calls: []agent.ToolCall{{Name: name, Arguments: string(arguments)}}}
}

// callDirectly fetches one day at a time, and counts in what it has read.
func callDirectly(pages []string) agent.Message {
	if len(pages) < days {
		return call("get_revision", "date", fmt.Sprintf("2026-01-%02d", len(pages)+1))
	}
	counts := make([]string, len(pages))
	for i, page := range pages {
		counts[i] = strconv.Itoa(strings.Count(page, `href="https://`))
	}
	return agent.Message{Text: strings.Join(counts, " ")}
}

const script = `import asyncio, re
pages = await asyncio.gather(*(get_revision(f"2026-01-{day:02}") for day in range(1, 32)))
print(*(len(re.findall(r'href="https?://', page)) for page in pages))`

// writeScript leaves the pages in the sandbox, and reads only the counts.
func writeScript(results []string) agent.Message {
	if len(results) == 0 {
		return call("run_python", "code", script)
	}
	return agent.Message{Text: strings.TrimSpace(results[0])}
}
