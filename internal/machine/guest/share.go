package guest

import (
	"context"

	"github.com/sandboa/sandboa/sandbox"
)

// Where the workspace is copied, it is also copied around each tool call, since a tool may read or write it on the host.
// A copy that is cut short leaves half a file, which the other direction would then take for
// a change, so these copies are never cancelled. Their failures show when the script ends.

// shareWithHost gives the host what the running script has written. digest sums up the guest's files, or is nil.
func (m *Machine) shareWithHost(i *instance, digest *string) {
	m.busy <- struct{}{}
	defer m.unlock()
	if m.life.Err() != nil || i.loss() != nil || same(digest, i.digest) || same(digest, i.interim) {
		return
	}
	// The script runs on meanwhile, so the copy may be newer than the digest, which therefore cannot excuse the last one.
	i.digest, i.interim = nil, nil
	if i.pull(context.Background()) == nil {
		i.interim = digest
	}
}

// shareWithGuest gives the running script what has been written on the host.
func (m *Machine) shareWithGuest(i *instance) {
	m.busy <- struct{}{}
	defer m.unlock()
	if m.life.Err() == nil && i.loss() == nil {
		_ = i.push(context.Background())
	}
}

// newLinks returns a warning about the links that the guest has made and the host's copy lacks, or nothing.
func (m *Machine) newLinks(i *instance) string {
	if i.mirror == nil {
		return ""
	}
	m.busy <- struct{}{}
	defer m.unlock()
	return i.mirror.NewLinks()
}

func same(a, b *string) bool { return a != nil && b != nil && *a == *b }

// hostFiles is the workspace on the host, once that has what a cancelled call left in the guest.
type hostFiles struct {
	sandbox.Files
	machine *Machine
}

func (f hostFiles) catchUp(ctx context.Context) error {
	if err := f.machine.lock(ctx); err != nil {
		return err
	}
	defer f.machine.unlock()
	if i := f.machine.current.Load(); i.dirty && i.loss() == nil {
		_ = i.pull(ctx) // the next call reports a file that cannot be copied
	}
	return nil
}

func (f hostFiles) ReadFile(ctx context.Context, name string) ([]byte, error) {
	if err := f.catchUp(ctx); err != nil {
		return nil, err
	}
	return f.Files.ReadFile(ctx, name)
}

func (f hostFiles) WriteFile(ctx context.Context, name string, data []byte) error {
	if err := f.catchUp(ctx); err != nil {
		return err
	}
	return f.Files.WriteFile(ctx, name, data)
}
