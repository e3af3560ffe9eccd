package sandboa_test

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/event"
	"github.com/sandboa/sandboa/tool"
)

func TestAListenersPanicIsNotTheTools(t *testing.T) {
	var logged strings.Builder
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&logged, nil)))
	session := open(t, sandboa.Options{Tools: []*tool.Tool{named("", "pay")}, OnEvent: func(event.Event) { panic("a bug of the host") }})
	expect(t, session, "print(await pay())", "/pay\n")
	if !strings.Contains(logged.String(), "a bug of the host") {
		t.Errorf("logged %q", logged.String())
	}
}

func TestEveryCallEndsBeforeItsScript(t *testing.T) {
	started, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	var got []string
	session := open(t, sandboa.Options{Tools: []*tool.Tool{
		tool.New("stubborn", "", func(context.Context, struct{}) (int, error) { close(started); <-release; return 0, nil }),
		tool.New("wait", "", func(context.Context, struct{}) (int, error) { <-started; return 0, nil }),
	}}).WithEvents(func(e event.Event) {
		if e.Tool != "wait" {
			got = append(got, string(e.Kind)+map[bool]string{true: " failed"}[e.Err != nil])
		}
	})
	session.Run(t.Context(), "import asyncio; task = asyncio.create_task(stubborn()); await wait()")
	if want := []string{"script_started", "call_started", "call_ended failed", "script_ended"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestOutputEventsHoldWholeCharacters(t *testing.T) {
	var printed strings.Builder
	session := open(t, sandboa.Options{OnEvent: func(e event.Event) {
		if !utf8.ValidString(e.Output) {
			t.Error("a character was split")
		}
		printed.WriteString(e.Output)
	}})
	session.Run(t.Context(), "print('€' * 50_000)")
	if printed.String() != strings.Repeat("€", 50_000)+"\n" {
		t.Errorf("got %d bytes", printed.Len())
	}
}

func TestRulesSeeAScriptsImages(t *testing.T) {
	const code = `{"code": "display(b'\\x89PNG\\r\\n\\x1a\\n' + bytes(30))"}`
	session := open(t, sandboa.Options{})
	call := tool.Call{Tool: session.Tool(), Arguments: []byte(code)}
	if result, err := new(tool.Gate).Do(t.Context(), call, session.Answer); err != nil || len(result.Images) != 1 || result.Failure != nil {
		t.Errorf("got %s, %v", result.Value, err)
	}
	noImages := tool.RuleFuncs{Result: func(_ context.Context, call tool.Call, result json.RawMessage) (json.RawMessage, error) {
		if len(call.Images) > 0 {
			return nil, errors.New("no images")
		}
		return result, nil
	}}
	if result, err := (&tool.Gate{Rules: []tool.Rule{noImages}}).Do(t.Context(), call, session.Answer); err == nil || result.Images != nil {
		t.Errorf("got %+v, %v", result, err)
	}
}
