package agent

import (
	"context"
	"errors"

	"github.com/sandboa/sandboa/internal/telemetry"
)

// callModel makes one request of the model, in a span of its own.
func (c *Chat) callModel(ctx context.Context, request Request) (response Response, err error) {
	ctx, span := telemetry.StartModel(ctx)
	failure := "panic"
	defer func() { span.EndGeneration(ctx, response.Usage, err, failure) }()
	response, err = c.agent.Model.Generate(ctx, request)
	failure = errorType(err)
	span.RecordMessages(func() (system string, input, output []telemetry.Message) {
		for _, message := range request.Messages {
			input = append(input, traced(message))
		}
		if err == nil {
			output = append(output, tracedReply(response))
		}
		return request.System, input, output
	})
	return response, err
}

func (r *run) endSpan(ctx context.Context, span *telemetry.Span, result Result, err error) {
	failure := errorType(err)
	if r.listenerPanic.Load() != nil {
		failure = "panic"
	}
	span.EndGeneration(ctx, result.Usage, err, failure)
}

// errorType names the errors of this package.
func errorType(err error) string {
	switch {
	case errors.Is(err, ErrContextFull):
		return "context_full"
	case errors.Is(err, ErrStepLimit):
		return "step_limit"
	}
	return ""
}

// traced leaves out a message's images and its Opaque.
func traced(message Message) telemetry.Message {
	parts := []telemetry.Part{}
	if message.Role == RoleTool {
		parts = append(parts, telemetry.AnswerPart(message.CallID, message.Text))
	} else if message.Text != "" {
		parts = append(parts, telemetry.TextPart(message.Text))
	}
	for _, call := range message.Calls {
		parts = append(parts, telemetry.CallPart(call.ID, call.Name, call.Arguments))
	}
	return telemetry.Message{Role: string(message.Role), Parts: parts}
}

func tracedReply(response Response) telemetry.Message {
	response.Message.Role = RoleAssistant
	reply := traced(response.Message)
	switch {
	case response.Truncated:
		reply.FinishReason = "length"
	case len(response.Message.Calls) > 0:
		reply.FinishReason = "tool_call"
	default:
		reply.FinishReason = "stop"
	}
	return reply
}
