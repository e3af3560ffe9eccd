//go:build !linux

package vfs

import "os"

func lockBytes(*os.File, Lock, Lock) bool { return true }

func isReserved(*os.File) bool { return false }
