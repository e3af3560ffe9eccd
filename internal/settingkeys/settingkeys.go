// Package settingkeys lets the configuration check the keys of a built-in
// machine's entry as it is read, when it can still name the line.
package settingkeys

import "slices"

// common are the keys of every machine, beyond those of every sandbox.
var common = []string{
	"sandbox_type", "image", "working_dir", "env", "auto_cleanup", "persist_files", "metadata",
	"network", "max_processes", "max_output_bytes", "install_packages",
}

var own = map[string][]string{}

// Declare records the keys that only this machine has. Call it from an init function.
func Declare(machine string, keys ...string) { own[machine] = keys }

// Of returns a machine's keys, or nil if it has not declared them.
func Of(machine string) []string {
	if keys, declared := own[machine]; declared {
		return slices.Concat(common, keys)
	}
	return nil
}
