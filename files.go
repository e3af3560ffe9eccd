package sandboa

import (
	"context"
	"errors"
)

var errNoFiles = errors.New("this sandbox has no workspace that the host can reach")

// sessionFiles asks the sandbox for its files only when they are used. A tool that
// is written in Python also finds the calling session through it.
type sessionFiles struct{ session *shared }

func (f sessionFiles) ReadFile(ctx context.Context, name string) ([]byte, error) {
	files := f.session.sandbox.Describe().Files
	if files == nil {
		return nil, errNoFiles
	}
	return files.ReadFile(ctx, name)
}

func (f sessionFiles) WriteFile(ctx context.Context, name string, data []byte) error {
	files := f.session.sandbox.Describe().Files
	if files == nil {
		return errNoFiles
	}
	return files.WriteFile(ctx, name, data)
}
