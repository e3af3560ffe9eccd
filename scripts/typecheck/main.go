// Command typecheck checks the module's types for each GOOS/GOARCH pair that it is given.
// That takes seconds, where compiling the vendors' SDKs takes minutes for each system.
package main

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/tools/go/packages"
)

func main() {
	for _, system := range os.Args[1:] {
		if err := check(system); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", system, err)
			os.Exit(1)
		}
	}
}

func check(system string) error {
	goos, goarch, _ := strings.Cut(system, "/")
	config := &packages.Config{Mode: packages.LoadAllSyntax, Env: append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch)}
	loaded, err := packages.Load(config, "./...")
	if err != nil {
		return err
	}
	if n := packages.PrintErrors(loaded); n > 0 || len(loaded) == 0 {
		return fmt.Errorf("%d errors in %d packages", n, len(loaded))
	}
	return nil
}
