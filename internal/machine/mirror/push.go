package mirror

import (
	"archive/tar"
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/sandboa/sandboa/internal/workdir"
	"github.com/sandboa/sandboa/sandbox"
)

// hostStamp changes when a file of the host does. That of a directory does only with its mode.
type hostStamp struct {
	dir, executable, private bool
	size                     int64
	modified                 time.Time
}

func stampOf(info fs.FileInfo) hostStamp {
	private := info.Mode()&0o044 == 0
	if info.IsDir() {
		return hostStamp{dir: true, private: private}
	}
	return hostStamp{private: private, executable: info.Mode()&0o100 != 0, size: info.Size(), modified: info.ModTime()}
}

// survey lists the directories and regular files, and refuses more than the guest may hold.
func survey(files fs.FS, followLinks bool, limits sandbox.Limits) (map[string]hostStamp, error) {
	found, total := map[string]hostStamp{}, int64(0)
	return found, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		if errors.Is(err, fs.ErrNotExist) || err == nil && name == "." {
			return nil
		}
		if err != nil {
			return err
		}
		if followLinks && info.Mode()&fs.ModeSymlink != 0 {
			if target, err := fs.Stat(files, name); err == nil && !target.IsDir() {
				info = target
			}
		}
		if info.IsDir() || info.Mode().IsRegular() && !strings.HasPrefix(entry.Name(), workdir.PartialPrefix) {
			found[name] = stampOf(info)
			total += found[name].size
		}
		return checkSize(total, len(found), limits)
	})
}

func checkSize(bytes int64, files int, limits sandbox.Limits) error {
	if limits.MaxDisk > 0 && bytes > limits.MaxDisk {
		return fmt.Errorf("it holds more than the %d bytes of max_disk_bytes", limits.MaxDisk)
	}
	if limits.MaxFiles > 0 && files > limits.MaxFiles {
		return fmt.Errorf("it holds more than the %d files of max_files", limits.MaxFiles)
	}
	return nil
}

// CopyMount fills a directory of the guest with a mount's files, and takes away the right to write them.
func CopyMount(ctx context.Context, machine sandbox.Machine, mount sandbox.Mount, dir string, limits sandbox.Limits) error {
	if mount.FS == nil {
		root, err := os.OpenRoot(mount.Dir)
		if err != nil {
			return err
		}
		defer root.Close()
		mount.FS = root.FS()
	}
	found, err := survey(mount.FS, true, limits)
	if err != nil {
		return err
	}
	// The directory itself may be another user's.
	return send(ctx, machine, unpackScript+`|| exit; chmod -R a-w . 2>/dev/null; exit 0`, dir, mount.FS, found)
}

// cat takes the padding that tar leaves unread.
const unpackScript = `cd "$1" && tar -xf - && cat >/dev/null `

func send(ctx context.Context, machine sandbox.Machine, script, dir string, files fs.FS, entries map[string]hostStamp) error {
	archive, sink := io.Pipe()
	packed := make(chan struct{})
	go func() {
		defer close(packed)
		sink.CloseWithError(pack(sink, files, entries))
	}()
	err := Shell(ctx, machine, script, []string{dir}, archive, nil)
	_ = archive.Close()
	<-packed
	return err
}

func pack(to io.Writer, files fs.FS, entries map[string]hostStamp) error {
	buffered := bufio.NewWriterSize(to, 256<<10) // each write may be a request
	archive := tar.NewWriter(buffered)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		var err error
		if entries[name].dir {
			err = archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: name + "/", Mode: int64(permissions(0o755, true, entries[name].private)), ModTime: time.Now().Truncate(time.Second)})
		} else {
			err = packFile(archive, files, name, entries[name])
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), buffered.Flush())
}

func packFile(archive *tar.Writer, files fs.FS, name string, stamp hostStamp) error {
	file, err := files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	header := &tar.Header{Name: name, Mode: int64(permissions(0o755, stamp.executable, stamp.private)), Size: stamp.size, ModTime: stamp.modified.Truncate(time.Second)}
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	if _, err = io.CopyN(archive, file, stamp.size); err == io.EOF {
		return fmt.Errorf("%s changed while it was being copied", name)
	}
	return err
}

// Push gives the guest what has changed on the host, and reports whether anything had.
func (m *Mirror) Push(ctx context.Context) (changed bool, err error) {
	found := map[string]hostStamp{}
	root, err := os.OpenRoot(m.dir)
	if err == nil {
		defer root.Close()
		found, err = survey(root.FS(), false, m.limits)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	var gone []string
	for name, known := range m.known {
		if stamp, there := found[name]; !there || stamp.dir != known.host.dir {
			gone = append(gone, name)
		} else if stamp == known.host {
			delete(found, name)
		}
	}
	for _, batch := range batches(gone) {
		if err := Shell(ctx, m.machine, `exec rm -rf "$@"`, batch, nil, nil); err != nil {
			return true, err
		}
	}
	for _, name := range gone {
		delete(m.known, name)
	}
	if len(found) == 0 {
		return len(gone) > 0, nil
	}
	if err := send(ctx, m.machine, unpackScript, m.machine.Info().WorkingDir, root.FS(), found); err != nil {
		return true, err
	}
	listed, _, err := m.list(ctx)
	for name, stamp := range found {
		if guest, there := listed[name]; there { // one that is not is never taken for deleted
			m.known[name] = stamps{stamp, guest}
		}
	}
	return true, err
}
