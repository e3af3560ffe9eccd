package mirror

import (
	"archive/tar"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/workdir"
)

// Pull gives the host what has changed in the guest. A file that cannot be copied does not stop the others.
func (m *Mirror) Pull(ctx context.Context) error {
	listed, whole, err := m.list(ctx)
	if err != nil || len(listed) == 0 && len(m.known) == 0 {
		return err
	}
	var total int64
	for _, stamp := range listed {
		total += stamp.size
	}
	if err := checkSize(total, len(listed), m.limits); err != nil {
		return err
	}
	if err := workdir.Make(m.dir); err != nil {
		return err
	}
	root, err := os.OpenRoot(m.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	p := &pull{Mirror: m, root: root, wanted: map[string]guestStamp{}}
	p.removeGone(listed, whole)
	twins := p.caseTwins(listed)
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		switch stamp := listed[name]; {
		case m.known[name].guest == stamp:
		case twins[name]:
			p.record(name, stamp, errors.New("the host's file system takes it for another name that differs only in case"))
		case stamp.dir:
			p.record(name, stamp, root.MkdirAll(name, permissions(0o777, true, stamp.private)))
		default:
			p.wanted[name] = stamp
		}
	}
	for _, batch := range batches(slices.Collect(maps.Keys(p.wanted))) {
		if err := p.fetchArchive(ctx, batch); err != nil {
			return err
		}
	}
	for name := range p.wanted { // tar gives a second name of one file as a link, and reads escapes in names
		p.fetch(ctx, name)
	}
	return p.failure
}

type pull struct {
	*Mirror
	root    *os.Root
	wanted  map[string]guestStamp
	failure error // the first
}

// removeGone spares a file that has since changed on the host, and so its directory.
func (p *pull) removeGone(listed map[string]guestStamp, whole bool) {
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(p.known))) {
		known := p.known[name]
		if stamp, there := listed[name]; there && stamp.dir == known.guest.dir || !there && !whole {
			continue
		}
		if info, err := p.root.Lstat(name); err == nil && stampOf(info) == known.host {
			_ = p.root.Remove(name) // what stays is given back by the next Push
		}
		delete(p.known, name)
	}
}

// caseTwins finds the new names that would be another's on a host that ignores case, with all that is below them.
func (p *pull) caseTwins(listed map[string]guestStamp) map[string]bool {
	twins, owners := map[string]bool{}, map[string]string{}
	for name := range p.known {
		owners[strings.ToLower(name)] = name
	}
	ignoresCase := sync.OnceValue(func() bool {
		probe := workdir.PartialPrefix + rand.Text()
		defer func() { _ = p.root.Remove(probe) }()
		_ = p.root.WriteFile(probe, nil, 0o600) // if it cannot be written, nor can the rest
		_, err := p.root.Lstat(strings.ToLower(probe))
		return err == nil
	})
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		folded := strings.ToLower(name)
		if owner, taken := owners[folded]; twins[path.Dir(name)] || taken && owner != name && ignoresCase() {
			twins[name] = true
		} else if !taken {
			owners[folded] = name
		}
	}
	return twins
}

func (p *pull) record(name string, stamp guestStamp, err error) {
	var info os.FileInfo
	if delete(p.wanted, name); err == nil {
		info, err = p.root.Lstat(name)
	}
	if err == nil {
		p.known[name] = stamps{stampOf(info), stamp}
	} else if p.failure == nil {
		if failed, ok := errors.AsType[*os.PathError](err); ok {
			err = failed.Err // without the host's path
		}
		p.failure = fmt.Errorf("%s: %w", name, err)
	}
}

func (p *pull) fetchArchive(ctx context.Context, names []string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, sink := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- Shell(ctx, p.machine, `exec tar -cf - "$@"`, names, nil, sink)
		_ = sink.Close()
	}()
	archive := tar.NewReader(stream)
	for range names {
		header, err := archive.Next()
		if err != nil {
			break
		}
		if name := strings.TrimPrefix(header.Name, "./"); header.Typeflag == tar.TypeReg && p.wanted[name].times != "" {
			p.record(name, p.wanted[name], p.store(name, archive))
		}
	}
	const padding = 64 << 10
	if _, err := io.CopyN(io.Discard, stream, padding); err == nil {
		cancel()
	}
	_ = stream.Close()
	err := <-ended
	if _, ran := errors.AsType[*ShellError](err); ran { // what it left out is fetched singly
		return nil
	}
	return err
}

func (p *pull) fetch(ctx context.Context, name string) {
	file, err := p.machine.Get(ctx, path.Join(p.machine.Info().WorkingDir, name))
	if err == nil {
		defer file.Close()
		err = p.store(name, file)
	}
	p.record(name, p.wanted[name], err)
}

// store takes no more than the size that was listed, so the total stays within the
// limit. A file that has grown since has a new stamp, and the next Pull takes it again.
func (p *pull) store(name string, content io.Reader) error {
	mode := permissions(0o777, p.wanted[name].executable, p.wanted[name].private)
	return workdir.Replace(p.root, name, mode, func(file io.Writer) error {
		_, err := io.Copy(file, io.LimitReader(content, p.wanted[name].size))
		return err
	})
}
