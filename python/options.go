package python

// Options configure a session. The zero value gives the default limits and no files.
type Options struct {
	// Workspace is the host directory that scripts see, read-write, as
	// /workspace, their working directory. It is created when first needed.
	// What scripts leave in it is data: never execute it or load it as configuration.
	// A session with a workspace also has a /tmp of its own, which Close deletes.
	Workspace string
	// Mounts are further directories, all read-only.
	Mounts []Mount
	// PythonPath lists host directories of pure-Python modules that scripts may import.
	PythonPath []string
	Limits     Limits
	// DiskUsed and FilesUsed are the bytes and files that earlier sessions added to the workspace.
	// They count against MaxDisk and MaxFiles from the start, and deleting files gives them back.
	DiskUsed  int64
	FilesUsed int
}
