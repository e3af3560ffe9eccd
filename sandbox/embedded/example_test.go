package embedded_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/sandboa/sandboa/sandbox"
	_ "github.com/sandboa/sandboa/sandbox/embedded"
)

func Example() {
	ctx := context.Background()
	docs := fstest.MapFS{"notes.txt": {Data: []byte("three short words")}}
	session, err := sandbox.Open(ctx, sandbox.Config{Type: "embedded", Mounts: []sandbox.Mount{{Path: "/docs", FS: docs}}})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	result, err := session.Run(ctx, sandbox.Request{Code: "len(open('/docs/notes.txt').read().split())"})
	fmt.Println(result.Value, err)
	// Output: 3 <nil>
}
