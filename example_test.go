package sandboa_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/tool"
)

func Example() {
	type city struct {
		Name string `json:"name"`
	}
	temperature := tool.New("temperature", "Get a city's temperature in °C.", func(_ context.Context, in city) (float64, error) {
		return map[string]float64{"Oslo": 4, "Lima": 19.5}[in.Name], nil
	})

	ctx := context.Background()
	session, err := sandboa.New(ctx, sandboa.Options{Tools: []*tool.Tool{temperature}})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()

	fmt.Println(session.Run(ctx, `
		import asyncio
		cities = ["Oslo", "Lima"]
		dict(zip(cities, await asyncio.gather(*map(temperature, cities))))`))
	// Output: => {'Oslo': 4.0, 'Lima': 19.5}
}

// An agent loop sends the model the tool's name, description and input schema,
// and passes the arguments of the model's calls through a gate.
func ExampleSession_Tool() {
	ctx := context.Background()
	session, err := sandboa.New(ctx, sandboa.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()

	runPython := session.Tool()
	answer, err := new(tool.Gate).Call(ctx, tool.Call{Tool: runPython, Arguments: []byte(`{"code": "print(sum(range(101)))"}`)})
	fmt.Println(runPython.Name, string(answer), err)
	// Output: run_python "5050\n" <nil>
}
