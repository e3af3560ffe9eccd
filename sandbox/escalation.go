package sandbox

import (
	"cmp"
	"slices"
)

// OnMachine returns the configuration that a session has after its move. It is EscalateTo's, with this one's workspace,
// mounts, libraries and allowed packages, and with each limit that only this one sets. With no EscalateTo it is this one.
func (c *Config) OnMachine() Config {
	if c.EscalateTo == nil {
		return *c
	}
	m := *c.EscalateTo
	m.Workspace, m.WorkspaceOnDemand, m.WorkspaceRoot, m.Used = c.Workspace, c.WorkspaceOnDemand, c.WorkspaceRoot, c.Used
	m.Mounts = slices.Concat(c.Mounts, slices.DeleteFunc(slices.Clone(m.Mounts), func(own Mount) bool {
		return slices.ContainsFunc(c.Mounts, func(shared Mount) bool { return shared.Path == own.Path })
	}))
	m.PythonPath, m.Packages = union(c.PythonPath, m.PythonPath), union(c.Packages, m.Packages)
	m.TransferDirs, m.Progress = nil, cmp.Or(m.Progress, c.Progress)

	own, shared := &m.Limits, &c.Limits
	own.Timeout, own.MaxDuration = cmp.Or(own.Timeout, max(shared.Timeout, 0)), cmp.Or(own.MaxDuration, shared.MaxDuration)
	own.MaxMemory, own.MaxDisk = cmp.Or(own.MaxMemory, max(shared.MaxMemory, 0)), cmp.Or(own.MaxDisk, shared.MaxDisk)
	own.MaxFiles, own.MaxOpenFiles = cmp.Or(own.MaxFiles, shared.MaxFiles), cmp.Or(own.MaxOpenFiles, shared.MaxOpenFiles)
	own.MaxCalls, own.MaxParallelCalls = cmp.Or(own.MaxCalls, shared.MaxCalls), cmp.Or(own.MaxParallelCalls, shared.MaxParallelCalls)
	own.MaxResultBytes, own.MaxSourceBytes = cmp.Or(own.MaxResultBytes, shared.MaxResultBytes), cmp.Or(own.MaxSourceBytes, shared.MaxSourceBytes)
	return m
}

func union(first, second []string) []string {
	return slices.Concat(first, slices.DeleteFunc(slices.Clone(second), func(item string) bool { return slices.Contains(first, item) }))
}
