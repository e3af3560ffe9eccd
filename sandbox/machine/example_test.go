package machine_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/sandbox/machine"
	_ "github.com/sandboa/sandboa/sandbox/subprocess"
)

func ExampleNewPool() {
	ctx := context.Background()
	config := sandbox.Config{Type: "subprocess"}
	pool, err := machine.NewPool(ctx, config, machine.PoolOptions{Size: 4, Imports: []string{"decimal"}})
	if err != nil {
		log.Fatal(err)
	}
	defer pool.Close()
	config.Pool = pool

	session, err := sandbox.Open(ctx, config) // or sandboa.New, an agent or the gateway
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	result, err := session.Run(ctx, sandbox.Request{Code: "import decimal; decimal.Decimal(1) / 8"})
	fmt.Println(result.Value, err)
}
