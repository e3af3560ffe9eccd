package openai_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/openai/openai-go/v3/option"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/agent/openai"
)

func ExampleNew() {
	// This stands in for a real server.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `data: {"choices":[{"delta":{"content":"Hello."},"finish_reason":"stop"}]}`, "\n\n")
	}))
	defer server.Close()

	a, err := agent.New(agent.Options{Model: openai.New("MODEL", option.WithBaseURL(server.URL), option.WithAPIKey("KEY"))})
	if err != nil {
		log.Fatal(err)
	}
	result, err := a.NewChat(agent.ChatOptions{}).Run(context.Background(), agent.Input{Text: "Say hello."})
	fmt.Println(result.Text, err)
	// Output: Hello. <nil>
}
