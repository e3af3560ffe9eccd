package sqlite

import "github.com/ncruces/go-sqlite3/vfs"

// vfsName names the library's own files, less their mapping into memory. With checksums the library maps nothing, but still
// offers to. It then panics when SQLite unmaps, as SQLite does if it empties a log to which another connection has just written.
const vfsName = "sandboa-store"

func init() { vfs.Register(vfsName, unmapped{vfs.Find("os").(vfs.VFSFilename)}) }

type unmapped struct{ vfs.VFSFilename }

// unmappedFile has the methods of a file that the store relies on.
type unmappedFile interface {
	vfs.FileLockState
	vfs.FileHasMoved
	vfs.FilePowersafeOverwrite
	vfs.FileSharedMemory
}

func (u unmapped) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	file, flags, err := u.VFSFilename.OpenFilename(name, flags)
	if whole, ok := file.(unmappedFile); ok {
		file = struct{ unmappedFile }{whole}
	}
	return file, flags, err
}
