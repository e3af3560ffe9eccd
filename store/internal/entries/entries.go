// Package entries is what the stores do alike: checks of what is written, checksums, and the words of errors.
package entries

import (
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sandboa/sandboa/store"
)

// DefaultLease is how long a lease lasts after its last renewal.
const DefaultLease = 30 * time.Second

// MaxValue is the most bytes in a value. Both databases stop a little above it.
const MaxValue = 900 << 20

var (
	// ErrClosed is for the use of a closed store.
	ErrClosed = errors.New("the store is closed")
	// ErrReleased is for the use of a released lease.
	ErrReleased = errors.New("its lease has been released")
)

// CheckLease says why a lease cannot have a length.
func CheckLease(length time.Duration) error {
	if length < 10*time.Millisecond || length > 24*time.Hour {
		return fmt.Errorf("a lease must last between 10ms and 24h, not %s", length)
	}
	return nil
}

// CheckKey says why an entry cannot have a key.
func CheckKey(key string) error {
	if len(key) > store.MaxKey || !isText(key) {
		return fmt.Errorf("a key must be UTF-8 with no NUL, of at most %d bytes, and %+.80q is not", store.MaxKey, key)
	}
	return nil
}

// Check says why a change cannot be made.
func Check(change store.Change) error {
	if !isText(change.Status) {
		return fmt.Errorf("a status must be UTF-8 with no NUL, and %+.80q is not", change.Status)
	}
	for _, key := range change.Delete {
		if err := CheckKey(key); err != nil {
			return err
		}
	}
	for _, entry := range change.Put {
		if err := CheckKey(entry.Key); err != nil {
			return err
		}
		if len(entry.Value) > MaxValue {
			return fmt.Errorf("the entry %q has %d bytes, and a store takes at most %d", entry.Key, len(entry.Value), MaxValue)
		}
	}
	return nil
}

func isText(s string) bool { return utf8.ValidString(s) && !strings.Contains(s, "\x00") }

// Checksum is stored beside an entry. It covers the key, so that a value under the wrong key is found out.
func Checksum(key string, value []byte) int64 {
	table := crc32.MakeTable(crc32.Castagnoli)
	return int64(crc32.Update(crc32.Checksum([]byte(key+"\x00"), table), table, value))
}

// Verify returns an error unless an entry has the checksum that was stored.
func Verify(key string, value []byte, checksum int64) error {
	if Checksum(key, value) != checksum {
		return fmt.Errorf("%w: the entry %q does not match its checksum", store.ErrDamaged, key)
	}
	return nil
}

// PrefixEnd returns bytes that sort after every key with the prefix, and before every later key. UTF-8 has no 0xff.
func PrefixEnd(prefix string) string { return prefix + "\xff" }

// Missing is the error for a key with no entry.
func Missing(key string) error { return fmt.Errorf("the entry %q: %w", key, store.ErrNotFound) }

// About adds a session's name to an error, if there is one.
func About(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("session %q: %w", name, err)
}

// Newer is the error for a store in a later format.
func Newer(found, known int64) error {
	return fmt.Errorf("%w: its format is %d, and this release reads up to %d; upgrade sandboa", store.ErrNewer, found, known)
}
