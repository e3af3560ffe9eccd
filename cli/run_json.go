package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/cli/internal/console"
	"github.com/sandboa/sandboa/sandbox"
)

type jsonToolCall struct {
	Tool   string `json:"tool"`
	Status string `json:"status"`
	ID     string `json:"id"`
}

func runToJSON(ctx context.Context, execute execution, request sandbox.Request) error {
	calls := []jsonToolCall{}
	var pending []sandboa.Pending
	result := console.Execute(ctx, func(ctx context.Context, request sandbox.Request) (sandbox.Result, error) {
		result, err := execute(ctx, request)
		pending = result.Pending
		for _, call := range result.ToolCalls {
			calls = append(calls, jsonToolCall{call.Tool, string(call.Status), call.ID})
		}
		return result.Result, err
	}, request)
	out := &jsonStream{out: bufio.NewWriterSize(os.Stdout, 64<<10)}
	out.result(result, calls, pending...)
	if err := out.out.Flush(); err != nil {
		return err
	}
	return console.ExitStatus(result.ExitCode)
}

// jsonStream writes JSON piece by piece, since escapes can make it six times the size of a script's
// output, outside any budget. The writer keeps its first error for Flush.
type jsonStream struct {
	out   *bufio.Writer
	piece bytes.Buffer
}

func (s *jsonStream) result(result sandbox.Result, calls []jsonToolCall, pending ...sandboa.Pending) {
	var warnings strings.Builder
	console.ReportWarnings(&warnings, result)
	s.text(`{"stdout":`, result.Stdout)
	s.text(`,"stderr":`, result.Stderr, warnings.String())
	if result.Value == "" {
		s.raw(`,"value":null`)
	} else {
		s.text(`,"value":`, result.Value)
	}
	if e := result.Error; e == nil {
		s.raw(`,"error":null`)
	} else {
		s.text(`,"error":{"type":`, e.Type)
		s.text(`,"message":`, e.Message)
		s.text(`,"traceback":`, e.Traceback)
		s.raw("}")
	}
	s.raw(`,"tool_calls":`)
	_, _ = s.out.Write(s.encode(calls))
	s.raw(`,"result":`)
	if result.JSON == nil {
		s.raw("null")
	}
	_, _ = s.out.Write(result.JSON)
	if result.NotData != "" {
		s.text(`,"not_data":`, result.NotData)
	}
	if result.Suspended {
		s.raw(`,"pending":`)
		_, _ = s.out.Write(s.encode(pending))
	}
	separator := `,"images":[`
	for _, image := range result.Images {
		s.raw(separator)
		_, _ = s.out.Write(s.encode(image))
		separator = ","
	}
	if len(result.Images) > 0 {
		s.raw("]")
	}
	s.raw("}\n")
}

func (s *jsonStream) raw(text string) { _, _ = s.out.WriteString(text) }

// text writes some JSON as it is, and then the parts as one string.
func (s *jsonStream) text(before string, parts ...string) {
	const pieceBytes = 16 << 10
	s.raw(before + `"`)
	for _, part := range parts {
		for part != "" {
			end := min(len(part), pieceBytes)
			for end < len(part) && end < pieceBytes+utf8.UTFMax && !utf8.RuneStart(part[end]) {
				end++
			}
			quoted := s.encode(part[:end])
			_, _ = s.out.Write(quoted[1 : len(quoted)-1])
			part = part[end:]
		}
	}
	s.raw(`"`)
}

// encode returns a value's JSON, which is valid until the next call.
func (s *jsonStream) encode(plain any) []byte {
	s.piece.Reset()
	encoder := json.NewEncoder(&s.piece)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(plain) // strings and bytes always have an encoding
	return bytes.TrimSuffix(s.piece.Bytes(), []byte("\n"))
}
