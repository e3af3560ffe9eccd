package durable

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/sandboa/sandboa/sandbox"
)

// pieceBytes is the size of the blobs that a file is cut into, so that an append stores only its end again.
const pieceBytes = 1 << 20

const readWithoutBlocking = os.O_RDONLY | syscall.O_NONBLOCK // a guest may have put a FIFO there

// file is a stored file, directory or link. Names are bytes, since they need not be UTF-8.
type file struct {
	Name     []byte   `json:"name"`
	Dir      bool     `json:"dir,omitempty"`
	Link     []byte   `json:"link,omitempty"`
	Mode     uint32   `json:"mode"`
	Modified int64    `json:"modified"`
	Content  []string `json:"content,omitempty"`
}

// listedFiles returns the files that the head names.
func (t *Turn) listedFiles() ([]file, error) {
	if t.head.Files == "" || t.filesOf == t.head.Files {
		return t.files, nil
	}
	data, err := t.get.blob(t.stopped, t.head.Files)
	if err != nil {
		return nil, err
	}
	var files []file
	if err := json.Unmarshal(data, &files); err != nil {
		return nil, damaged(blobPrefix+t.head.Files, err)
	}
	t.files, t.filesOf = files, t.head.Files
	return files, nil
}

// saveFiles puts the session's own files in the head. If it cannot, it warns, and the head keeps those that it had.
func (t *Turn) saveFiles() bool {
	if t.session.own == nil {
		return false
	}
	files, usage, err := t.storeFiles()
	name := ""
	if err == nil && len(files) > 0 {
		name, err = t.putBlob(jsonEntry("", files).Value)
	}
	if err != nil {
		t.warn("the latest changes to the session's files are not stored: %v", err)
		return false
	}
	t.head.Files, t.head.FileBytes, t.head.FileCount = name, usage.Bytes, usage.Files
	t.files, t.filesOf = files, name
	return true
}

func (t *Turn) storeFiles() (files []file, usage sandbox.Usage, err error) {
	own, now := t.session.own, time.Now()
	known := make(map[string]knownFile, len(own.known))
	// Scripts and tools have a quota each. Only a file with holes can be larger than both, and reading it might never end.
	quota := t.session.describeSandbox().Limits.MaxDisk
	err = own.walk(func(root *os.Root, name string, info fs.FileInfo) (err error) {
		f := file{Name: []byte(name), Dir: info.IsDir(), Mode: uint32(info.Mode().Perm()), Modified: info.ModTime().UnixNano()}
		switch {
		case info.Mode().IsRegular():
			usage.Bytes += info.Size()
			if quota > 0 && (usage.Bytes-t.session.config.Used.Bytes)/2 > quota {
				return fmt.Errorf("with %s they are over the limit on disk space", name)
			}
			k := own.known[name]
			if stamp := stampOf(info); k.stamp != stamp || stamp.changed == 0 {
				k.stamp = stamp
				k.content, err = t.storeContent(root, name, info.Size())
			}
			if f.Content = k.content; k.stamp.settled(now) {
				known[name] = k
			}
		case info.Mode()&fs.ModeSymlink != 0:
			var target string
			target, err = root.Readlink(name)
			f.Link = []byte(target)
		case !f.Dir:
			return nil // a socket or a FIFO holds nothing
		}
		if err == nil {
			files = append(files, f)
		}
		return err
	})
	if usage.Files = len(files); err == nil {
		own.known = known
	}
	return files, usage, err
}

func (t *Turn) storeContent(root *os.Root, name string, size int64) (content []string, err error) {
	from, err := root.OpenFile(name, readWithoutBlocking, 0)
	if errors.Is(err, fs.ErrPermission) && root.Chmod(name, 0o600) == nil { // the listing has the mode that it had
		from, err = root.OpenFile(name, readWithoutBlocking, 0)
	}
	if err != nil {
		return nil, err
	}
	defer from.Close()
	for ; size > 0; size -= pieceBytes {
		piece := make([]byte, min(size, pieceBytes))
		if _, err := io.ReadFull(from, piece); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		blob, err := t.putBlob(piece)
		if err != nil {
			return nil, err
		}
		content = append(content, blob)
	}
	return content, nil
}

// restoreFiles writes through an [os.Root], so no stored name or link can lead out of the directory.
func (t *Turn) restoreFiles(ctx context.Context) error {
	own := t.session.own
	if own == nil || t.head.Files == "" {
		return nil
	}
	files, err := t.listedFiles()
	if err != nil {
		return err
	}
	root, err := own.open()
	if err != nil {
		return err
	}
	defer root.Close()
	for _, f := range files {
		switch name := string(f.Name); {
		case f.Dir:
			err = root.MkdirAll(name, 0o700)
		case f.Link != nil:
			err = root.Symlink(string(f.Link), name)
		default:
			err = t.restoreContent(ctx, root, name, f.Content)
		}
		if err != nil {
			return err
		}
	}
	for _, f := range slices.Backward(files) { // a directory gets its time and mode after all that is in it
		if name, modified := string(f.Name), time.Unix(0, f.Modified); f.Link == nil {
			if err := errors.Join(root.Chtimes(name, modified, modified), root.Chmod(name, fs.FileMode(f.Mode).Perm())); err != nil {
				return err
			}
		}
	}
	if t.head.FileBytes > 8*pieceBytes { // waiting for the clock is then quicker than reading them all again
		own.rememberRestored(root, files)
	}
	return nil
}

func (o *ownFiles) rememberRestored(root *os.Root, files []file) {
	o.known = map[string]knownFile{}
	for _, f := range files {
		if info, err := root.Lstat(string(f.Name)); err == nil && info.Mode().IsRegular() {
			o.known[string(f.Name)] = knownFile{stampOf(info), f.Content}
		}
	}
	time.Sleep(clockTick)
}

func (t *Turn) restoreContent(ctx context.Context, root *os.Root, name string, content []string) error {
	to, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	for _, blob := range content {
		var piece []byte
		if piece, err = t.get.blob(ctx, blob); err == nil {
			_, err = to.Write(piece)
		}
		if err != nil {
			break
		}
	}
	return errors.Join(err, to.Close())
}
