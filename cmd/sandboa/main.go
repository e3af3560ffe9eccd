// Command sandboa runs Python in a sandbox.
package main

import (
	"github.com/sandboa/sandboa/cli"
	_ "github.com/sandboa/sandboa/internal/earlyrun" // a plain `sandboa run` starts before main
)

func main() { cli.Main() }
