package vfs

import (
	"io/fs"
	"os"
	"runtime"
)

// The permissions that a script cannot take from the owner, so that the host can always read and delete what it leaves.
const (
	keptOnFile      = 0o400
	keptOnDirectory = 0o700
)

// Chmod sets permissions on the host. It makes nothing executable, and writable by nobody new but the owner.
func (v *View) Chmod(name string, mode fs.FileMode) error {
	info, err := v.Stat(name, true)
	if err != nil {
		return err
	}
	p, _ := v.locate(name)
	if v.isFixed(p) {
		return explained(EPERM, "the permissions of "+p.full+" are the host's to set")
	}
	if err := v.checkWritable(p, false); err != nil {
		return err
	}
	grantable, kept := fs.FileMode(0o644), fs.FileMode(keptOnFile)
	if info.Mode.IsDir() {
		grantable, kept = 0o755, keptOnDirectory
	}
	switch {
	case !info.Mode.IsDir() && !info.Mode.IsRegular():
		return errSpecial()
	case mode&^(grantable|info.Mode.Perm()) != 0:
		return explained(EPERM, "this sandbox makes no file executable, and nothing writable by other users; leave the call out")
	case mode&kept != kept:
		return explained(EPERM, "a file must stay readable by its owner, and a directory usable")
	}
	return p.mount.chmod(p.name, mode)
}

func (m *mount) chmod(name string, mode fs.FileMode) error {
	c := m.inRoot(func(root *os.Root) error { return chmod(root, name, mode) })
	return m.change(opChmod, name, c, nil, int64(mode)).Err
}

func chmod(root *os.Root, name string, mode fs.FileMode) error {
	if runtime.GOOS == "windows" { // which cannot change a file that is open only for reading
		return root.Chmod(name, mode)
	}
	// Root.Chmod could follow a link that the host swaps in meanwhile.
	file, err := root.OpenFile(name, os.O_RDONLY|neverBlock, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Chmod(mode)
}
