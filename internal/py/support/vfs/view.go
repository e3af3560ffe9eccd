// Package vfs is the file system that a script sees: a writable /workspace and
// /tmp, read-only mounts, and nothing else of the host. It behaves like Linux
// on every system. Its errors are all of type *Error, or come from the budget.
package vfs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"strings"
)

// The fixed places of a view.
const (
	Workspace = "/workspace"
	Temporary = "/tmp"
	Null      = "/dev/null"
)

const (
	maxPath = 4095
	maxName = 255
)

// Config describes a view.
type Config struct {
	// Workspace is the host directory behind /workspace. Without one, nothing is writable.
	Workspace string
	Mounts    []Mount
	Limits    Limits
	// Used is what earlier sessions added to the workspace. It counts against Limits until it is deleted.
	Used Usage
}

// Usage is an amount of the quotas. Directories count as files.
type Usage struct{ Bytes, Files int64 }

// Mount is a read-only tree: a host directory, or else FS.
type Mount struct {
	Path string
	Dir  string
	FS   fs.FS
}

// Limits are the quotas of a view. Zero means none.
type Limits struct {
	// Bytes and Files bound the growth of /workspace and /tmp together. Directories count as files.
	Bytes int64
	Files int64
	// Open bounds the files that are open at once.
	Open int64
}

// View is one session's file system. It touches the host only once it is used,
// and is for one goroutine at a time. The zero View is empty.
type View struct {
	// Collect, if set, is called before a quota fails, to close the files that the script has dropped.
	Collect func()

	config    Config
	mounts    []*mount // nil until first use
	directory string
	journal   Journal

	bytes, files int64
	open         int64
	nodes        []*node // every open file
	locked       int     // the nodes that hold a lock
	active       []*node // those that hold a descriptor which could be given up, oldest first
	dirty        []*node // those that hold a write buffer
	unsettled    []*node // those whose ending is pending
}

// New checks a configuration and returns its view.
func New(config Config) (*View, error) {
	taken := map[string]bool{Workspace: config.Workspace != "", "/": true, Null: true}
	for _, m := range config.Mounts {
		switch place := path.Clean(m.Path); {
		case !path.IsAbs(place):
			return nil, fmt.Errorf("mount %q: the path must be absolute, such as /docs", m.Path)
		case taken[place]:
			return nil, fmt.Errorf("mount %q: that path is in use", m.Path)
		case (m.Dir == "") == (m.FS == nil):
			return nil, fmt.Errorf("mount %q: give either a directory or a file system", m.Path)
		default:
			taken[place] = true
		}
	}
	return &View{config: config, bytes: max(config.Used.Bytes, 0), files: max(config.Used.Files, 0)}, nil
}

func limitOrNone(limit int64) int64 { return cmp.Or(max(limit, 0), math.MaxInt64) }

// Directory returns the working directory.
func (v *View) Directory() string { return cmp.Or(v.directory, Workspace) }

// Chdir changes the working directory.
func (v *View) Chdir(name string) error {
	p, err := v.locate(name)
	if err != nil {
		return err
	}
	p.mustBeDirectory = true
	if _, err := v.stat(p, true); err != nil {
		return err
	}
	v.directory = p.full
	return nil
}

// Reset closes every file and returns to /workspace, for a new interpreter. What was written still counts.
func (v *View) Reset() error {
	err := v.Flush()
	for len(v.nodes) > 0 {
		v.nodes[0].release()
	}
	v.Collect, v.directory, v.open = nil, "", 0
	return err
}

// Close closes every file and deletes /tmp.
func (v *View) Close() error {
	err := v.Reset()
	for _, m := range v.mounts {
		err = errors.Join(err, m.close())
	}
	v.mounts, v.config = nil, Config{}
	return err
}

func (v *View) mounted() []*mount {
	if v.mounts != nil {
		return v.mounts
	}
	v.mounts = []*mount{}
	for _, m := range v.config.Mounts {
		if m.FS == nil {
			if info, err := os.Stat(m.Dir); err != nil || !info.IsDir() {
				continue
			}
		}
		v.mounts = append(v.mounts, &mount{view: v, path: path.Clean(m.Path), dir: m.Dir, tree: m.FS})
	}
	if v.config.Workspace != "" {
		// A configured mount at /tmp comes first, and so wins.
		v.mounts = append(v.mounts, &mount{view: v, path: Workspace, dir: v.config.Workspace, writable: true},
			&mount{view: v, path: Temporary, writable: true, private: true})
	}
	return v.mounts
}

// place is a path that has been resolved to a mount.
type place struct {
	full string
	// mount is nil outside every mount. name is the path within it, "." for its top.
	mount           *mount
	name            string
	mustBeDirectory bool
}

// locate resolves a path. ".." is resolved by name, before the host is asked, and stops at "/".
func (v *View) locate(name string) (place, error) {
	switch {
	case name == "":
		return place{}, errno(ENOENT)
	case len(name) > maxPath:
		return place{}, errno(ENAMETOOLONG)
	}
	last := name[strings.LastIndexByte(name, '/')+1:]
	p := place{mustBeDirectory: last == "" || last == "." || last == ".."}
	if !path.IsAbs(name) {
		name = v.Directory() + "/" + name
	}
	p.full = path.Clean(name)
	for part := range strings.SplitSeq(p.full, "/") {
		if len(part) > maxName || len(p.full) > maxPath {
			return place{}, errno(ENAMETOOLONG)
		}
		if !nameFitsHost(part) {
			return place{}, explained(EINVAL, "the host cannot store a file of that name")
		}
	}
	for _, m := range v.mounted() {
		if rest, ok := within(p.full, m.path); ok && (p.mount == nil || len(m.path) > len(p.mount.path)) {
			p.mount, p.name = m, cmp.Or(rest, ".")
		}
	}
	return p, nil
}

// within returns what follows a directory in a clean path, and whether the path is in or at it.
func within(name, directory string) (rest string, ok bool) {
	if name == directory {
		return "", true
	}
	if rest, ok = strings.CutPrefix(name, directory); !ok || directory == "/" {
		return rest, ok
	}
	return strings.CutPrefix(rest, "/")
}

// mountsBelow returns the entries of a directory that lead to mounts.
func (v *View) mountsBelow(directory string) (names []string) {
	for _, m := range v.mounted() {
		if rest, ok := within(m.path, directory); ok && rest != "" {
			name, _, _ := strings.Cut(rest, "/")
			names = append(names, name)
		}
	}
	return names
}

// isFixed reports whether p is a directory that exists whatever the host holds.
func (v *View) isFixed(p place) bool {
	return p.full == "/" || p.name == "." || v.mountsBelow(p.full) != nil
}

// missing is the error for a path outside every mount.
func (v *View) missing(p place) error {
	if _, ok := within(p.full, Workspace); ok {
		return explained(ENOENT, "this sandbox has no workspace")
	}
	return errno(ENOENT)
}

// checkWritable makes sure of the host directory in which p would be changed. If create is set, it is made if need be.
func (v *View) checkWritable(p place, create bool) error {
	switch {
	case p.mount != nil && p.mount.writable:
		return p.mount.look(opRoot, ".", func() Answer {
			_, err := p.mount.openRoot(create)
			return Answer{Err: err}
		}).Err
	case v.config.Workspace == "":
		return explained(EROFS, "this sandbox has no workspace")
	}
	return explained(EROFS, "write under /workspace or /tmp")
}

// grow counts bytes that are about to be added.
func (v *View) grow(n int64) error {
	if n == 0 {
		return nil // a view that starts over its quota must still be able to truncate
	}
	limit := limitOrNone(v.config.Limits.Bytes)
	if n > limit-v.bytes && n <= limit {
		v.collect() // a deleted file takes space until it is closed
	}
	if n > limit-v.bytes {
		return explained(ENOSPC, fmt.Sprintf("a session may add %d bytes of files; delete some, or write less", limit))
	}
	v.bytes += n
	return nil
}

// shrink gives bytes back. Deleting what was there before the session earns no more than the quota.
func (v *View) shrink(n int64) { v.bytes = max(v.bytes-n, 0) }

func (v *View) roomForFile() error {
	if limit := limitOrNone(v.config.Limits.Files); v.files >= limit {
		return explained(ENOSPC, fmt.Sprintf("a session may add %d files and directories; delete some, or use fewer", limit))
	}
	return nil
}

func (v *View) collect() {
	if v.Collect != nil {
		v.Collect()
	}
}

// EmptyTemporary deletes all of /tmp. No file may be open.
func (v *View) EmptyTemporary() {
	for _, m := range v.mounts {
		if m.private {
			_ = m.close() // a later process sweeps what is left
			m.root, m.scratch, m.dir = nil, nil, ""
		}
	}
}
