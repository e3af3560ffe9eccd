//go:build !linux

package cli

func growHeapInHugePages(int) {}
