package anthropic_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/agent/anthropic"
)

func ExampleNew() {
	// This stands in for a real server.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "event: content_block_start\n", `data: {"type":"content_block_start","content_block":{"type":"text","text":"Hello."}}`, "\n\n")
		fmt.Fprint(w, "event: message_stop\n", `data: {"type":"message_stop"}`, "\n\n")
	}))
	defer server.Close()

	a, err := agent.New(agent.Options{Model: anthropic.New("MODEL", option.WithBaseURL(server.URL), option.WithAPIKey("KEY"))})
	if err != nil {
		log.Fatal(err)
	}
	result, err := a.NewChat(agent.ChatOptions{}).Run(context.Background(), agent.Input{Text: "Say hello."})
	fmt.Println(result.Text, err)
	// Output: Hello. <nil>
}
