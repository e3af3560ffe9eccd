package protocol

import "context"

// Files is a session's workspace, as the host reads and writes it. A name is
// relative to the workspace, or absolute as scripts see it. No name and no link
// leads out. It is safe for concurrent use, also while a script waits for a tool.
type Files interface {
	// ReadFile returns a regular file's content. If there is none, the error is an [io/fs.ErrNotExist].
	ReadFile(ctx context.Context, name string) ([]byte, error)
	// WriteFile makes or replaces a file, and makes its parent directories.
	WriteFile(ctx context.Context, name string, data []byte) error
}

// Usage is an amount of disk: bytes, and files and directories.
type Usage struct {
	Bytes int64
	Files int
}
