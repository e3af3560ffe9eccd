// Package settingkeys shares the keys of a sandbox's settings between the sandboxes, which
// decode them, and the configuration, which checks them while it can still name the line.
package settingkeys

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

// TransferDirs is the key of every machine whose values are the host's paths.
const TransferDirs = "transferDirectories"

var (
	common []string
	own    = map[string][]string{}
)

// DeclareCommon records the keys that every machine has. Call it from an init function.
func DeclareCommon(keys []string) { common = keys }

// Declare records the keys that only this machine has, given the table that it decodes them by. Call it from an init function.
func Declare(machine string, table map[string]any) { own[machine] = slices.Sorted(maps.Keys(table)) }

// Of returns all of a machine's keys, or nil if it has not declared them.
func Of(machine string) []string {
	if keys, declared := own[machine]; declared {
		return slices.Concat(common, keys)
	}
	return nil
}

// Fold gives max_memory_bytes, maxMemoryBytes and max-memory-bytes one spelling.
func Fold(key string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(key, "_", ""), "-", ""))
}

// Snake spells a key as sandboa.json's documentation does.
func Snake(key string) string {
	var snake strings.Builder
	for _, r := range key {
		if unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}

// FoldsTo reports whether Fold(key) is folded. A key that is written in camel case needs no copy for that.
func FoldsTo(key, folded string) bool {
	if strings.ContainsAny(key, "_-") {
		key = Fold(key)
	}
	return strings.EqualFold(key, folded)
}
