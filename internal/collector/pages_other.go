//go:build !linux

package collector

func adviseHugePages([]byte) {}
