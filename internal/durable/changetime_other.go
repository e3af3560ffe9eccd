//go:build !linux && !darwin

package durable

import "io/fs"

// changeTime is not known here, so every file is read again to see whether it has changed.
func changeTime(fs.FileInfo) int64 { return 0 }
