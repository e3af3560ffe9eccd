//go:build !linux

package runcmd

func growHeapInHugePages(int) {}
