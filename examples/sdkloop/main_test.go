package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
)

func TestAsk(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Messages []struct{ Role, Content string }
			Tools    []struct{ Function struct{ Name string } }
		}
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || !strings.Contains(request.Messages[0].Content, "async def price(sku: str) -> float") {
			t.Errorf("%+v, %v", request, err)
		}
		message := fmt.Sprintf(`"tool_calls":[{"id":"a","type":"function","function":{"name":%q,"arguments":%q}}]`,
			request.Tools[0].Function.Name, `{"code": "max([(await price(s), s) for s in ['A1', 'B2', 'C3']])"}`)
		if last := request.Messages[len(request.Messages)-1]; last.Role == "tool" {
			message = fmt.Sprintf(`"content":%q`, last.Content)
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices":[{"index":0,"message":{"role":"assistant",%s}}]}`, message)
	}))
	defer server.Close()
	client := openai.NewClient(option.WithBaseURL(server.URL), option.WithAPIKey("test-key"))
	if got, err := ask(t.Context(), client, "m", "Which costs most?"); got != "=> (120.0, 'B2')" || err != nil {
		t.Errorf("%q, %v", got, err)
	}
}
