// Package ids makes the ids of sessions, scripts and calls.
package ids

import (
	"crypto/rand"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

var (
	// A random part for the process and a count cost far less than new randomness for each id.
	process = sync.OnceValue(func() string { return strings.ToLower(rand.Text()[:16]) })
	made    atomic.Uint64
)

// New returns an id that starts with kind, and that no other call returns in any process. It is not a secret.
func New(kind string) string {
	var count [13]byte
	return kind + "_" + process() + string(strconv.AppendUint(count[:0], made.Add(1), 36))
}
