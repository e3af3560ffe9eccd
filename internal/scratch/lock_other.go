//go:build !unix || aix || solaris

package scratch

import (
	"errors"
	"os"
)

func hold(*os.File) error { return errors.ErrUnsupported }

func claim(string) *os.File { return nil }
