//go:build !unix

package vfs

import (
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"
)

const neverBlock = 0

func hostErrno(native syscall.Errno) Errno {
	const sharingViolation, diskFull, invalidName, directoryNotEmpty, notDirectory = 32, 112, 123, 145, 267
	switch native {
	case sharingViolation:
		return EBUSY
	case diskFull:
		return ENOSPC
	case invalidName:
		return EINVAL
	case directoryNotEmpty:
		return ENOTEMPTY
	case notDirectory:
		return ENOTDIR
	}
	return 0
}

// nameFitsHost refuses what Windows would read as a path, a stream, a device or another name.
func nameFitsHost(name string) bool {
	return name == "" || filepath.IsLocal(name) && !strings.ContainsAny(name, `\:`) && strings.TrimRight(name, ". ") == name
}

func inodeOf(fs.FileInfo) uint64 { return 0 }
