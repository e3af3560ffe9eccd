//go:build !unix

package worker

import "os"

func hostInput() *os.File { return os.Stdin }
