// Command sandboa runs Python in a sandbox.
package main

import "github.com/sandboa/sandboa/cli"

func main() { cli.Main() }
