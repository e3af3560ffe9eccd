package openapi_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sandboa/sandboa/openapi"
	"github.com/sandboa/sandboa/tool"
)

func ExampleLoad() {
	api, err := openapi.Load(context.Background(), openapi.Options{
		Name:    "shop",
		Spec:    "testdata/shop.yaml",
		BaseURL: "https://shop.example/v1",
		Headers: map[string]string{"Authorization": "Bearer secret"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range api.Tools { // give them to sandboa.Options.Tools
		fmt.Println(t.Name, "asks first:", t.Default.Action == tool.Ask)
	}
	// Output:
	// list_orders asks first: false
	// orders_create asks first: true
	// delete_orders_by_id asks first: true
}
