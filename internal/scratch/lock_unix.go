//go:build unix && !aix && !solaris

package scratch

import (
	"os"
	"path/filepath"
	"syscall"
)

func hold(lock *os.File) error { return syscall.Flock(int(lock.Fd()), syscall.LOCK_EX) }

// claim returns the locked file of a directory that is this user's and that nobody holds, or else nil.
func claim(dir string) *os.File {
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
		return nil
	}
	lock, err := os.OpenFile(filepath.Join(dir, lockName), os.O_RDWR|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	if info, err := lock.Stat(); err != nil || !info.Mode().IsRegular() || syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		_ = lock.Close()
		return nil
	}
	return lock
}
