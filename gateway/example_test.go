package gateway_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/gateway"
)

func ExampleConnect() {
	ctx := context.Background()
	shop := httptest.NewServer(shopHandler())
	defer shop.Close()

	client, err := gateway.Connect([]gateway.Server{{Name: "shop", URL: shop.URL}}, gateway.ClientOptions{})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	session, err := sandboa.New(ctx, sandboa.Options{Tools: client.Tools(ctx)})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	fmt.Println(session.Run(ctx, `sum((await get_prices()).values())`))
	// Output: => 12
}

func shopHandler() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "get-prices"},
		func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, map[string]int, error) {
			return nil, map[string]int{"tea": 5, "cake": 7}, nil
		})
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
}
