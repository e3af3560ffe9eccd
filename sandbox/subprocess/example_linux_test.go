package subprocess_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sandboa/sandboa/sandbox"
	_ "github.com/sandboa/sandboa/sandbox/subprocess"
)

// It needs user namespaces or Landlock.
func Example() {
	runner, err := sandbox.NewRunner(sandbox.Config{Type: "subprocess", Env: map[string]string{"NAME": "guest"}})
	if err != nil {
		log.Fatal(err)
	}
	defer runner.Close()
	execution, err := runner.Execute(context.Background(), sandbox.Snippet{Language: "sh", Code: `echo "hello, $NAME"`})
	if err != nil {
		fmt.Println(err)
	}
	fmt.Print(execution.Stdout)
	// Output: hello, guest
}
