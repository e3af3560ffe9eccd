package sandbox_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sandboa/sandboa/sandbox"
	_ "github.com/sandboa/sandboa/sandbox/embedded"
)

func ExampleOpen() {
	ctx := context.Background()
	session, err := sandbox.Open(ctx, sandbox.Config{Type: "embedded"})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()

	result, err := session.Run(ctx, sandbox.Request{Code: "print('hello')\n2 ** 70"})
	fmt.Printf("%q %s %v\n", result.Stdout, result.Value, err)

	_, err = sandbox.Open(ctx, sandbox.Config{Type: "moon"})
	fmt.Println(err)
	// Output:
	// "hello\n" 1180591620717411303424 <nil>
	// no sandbox is registered as "moon" (available: embedded); import its package, or add one with sandbox.Register
}
