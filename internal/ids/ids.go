// Package ids makes the ids of sessions, scripts and calls.
package ids

import (
	"crypto/rand"
	"strings"
	"sync"
	"sync/atomic"
)

var (
	// A random part for the process and a count cost far less than new randomness for each id.
	process = sync.OnceValue(func() string { return "_" + strings.ToLower(rand.Text()[:16]) })
	made    atomic.Uint64
)

// New returns an id that starts with kind, and that no other call returns in any process. It is not a secret.
func New(kind string) string {
	var room [48]byte
	id := append(append(room[:0], kind...), process()...)
	for count := made.Add(1); count > 0; count >>= 5 {
		id = append(id, "0123456789abcdefghijklmnopqrstuv"[count&31])
	}
	return string(id)
}
