package os

import (
	"cmp"
	"io/fs"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/osfile"
	"github.com/sandboa/sandboa/internal/py/support/structseq"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

const pathOrNumberTypes = "string, bytes, os.PathLike or integer"

// The last three items are whole seconds; the attributes of the same names are floats.
var statResult = structseq.Declare(structseq.Spec{
	Name:   "os.stat_result",
	Fields: "st_mode st_ino st_dev st_nlink st_uid st_gid st_size st_atime st_mtime st_ctime",
	Extra:  "st_atime st_mtime st_ctime st_atime_ns st_mtime_ns st_ctime_ns st_blksize st_blocks st_rdev",
})

func defineStat(d *object.ModuleDef) {
	d.Type(statResult.Type)
	d.Func("stat(path, *, dir_fd=None, follow_symlinks=True)", func(t *thread, a []value) (value, error) {
		follow, err := t.Truth(a[2])
		if err := cmp.Or(err, refuseDirFD(a[1])); err != nil {
			return value{}, err
		}
		return statValue(t, a[0], follow)
	})
	d.Func("lstat(path, *, dir_fd=None)", func(t *thread, a []value) (value, error) {
		if err := refuseDirFD(a[1]); err != nil {
			return value{}, err
		}
		return statValue(t, a[0], false)
	})
	d.Func("access(path, mode, *, dir_fd=None, effective_ids=False, follow_symlinks=True)", access)
}

// stat describes a path or a descriptor.
func stat(t *thread, v value, follow bool) (vfs.Info, error) {
	function, accepted := "lstat", pathTypes
	if follow {
		function, accepted = "stat", pathOrNumberTypes
	}
	if follow && t.HasIndex(v) {
		file, err := osfile.DescriptorOf(t, v)
		if err != nil {
			return vfs.Info{}, err
		}
		return file.Stat(t)
	}
	path, err := pathArgument(t, function, "path", accepted, v)
	if err != nil {
		return vfs.Info{}, err
	}
	info, err := osfile.View(t).Stat(path.Name, follow)
	return info, osfile.Error(t, err, path.Value)
}

func statValue(t *thread, v value, follow bool) (value, error) {
	info, err := stat(t, v, follow)
	return newStatResult(t, info), err
}

func statDescriptor(t *thread, file *osfile.Descriptor, _ []value) (value, error) {
	info, err := file.Stat(t)
	return newStatResult(t, info), err
}

func seconds(info vfs.Info) value {
	return object.Float(float64(info.Modified.Unix()) + float64(info.Modified.Nanosecond())*1e-9)
}

func newStatResult(t *thread, info vfs.Info) value {
	const blockSize, sectorSize = 4096, 512
	whole, exact, nanoseconds := object.Int64(info.Modified.Unix()), seconds(info), object.Int64(info.Modified.UnixNano())
	return statResult.New(t, object.Int(unixType(info.Mode)|int(info.Mode.Perm())), object.Uint64(info.Inode), object.Uint64(info.Device),
		object.Int(1), object.Int(userID), object.Int(userID), object.Int64(info.Size), whole, whole, whole,
		exact, exact, exact, nanoseconds, nanoseconds, nanoseconds,
		object.Int(blockSize), object.Int64((info.Size+blockSize-1)/blockSize*(blockSize/sectorSize)), object.Int(0))
}

func unixType(mode fs.FileMode) int {
	switch {
	case mode.IsRegular():
		return 0o100000
	case mode.IsDir():
		return 0o040000
	case isLink(mode):
		return 0o120000
	case mode&fs.ModeNamedPipe != 0:
		return 0o010000
	case mode&fs.ModeSocket != 0:
		return 0o140000
	case mode&fs.ModeCharDevice != 0:
		return 0o020000
	}
	return 0o060000
}

func isLink(mode fs.FileMode) bool { return mode&fs.ModeSymlink != 0 }

func access(t *thread, a []value) (value, error) {
	path, err := pathArgument(t, "access", "path", pathTypes, a[0])
	if err := cmp.Or(err, refuseDirFD(a[2])); err != nil {
		return value{}, err
	}
	mode, err := t.ToInt(a[1])
	if err != nil {
		return value{}, err
	}
	follow, err := t.Truth(a[4])
	view := osfile.View(t)
	info, failure := view.Stat(path.Name, follow)
	return object.Bool(failure == nil && (mode&writeOK == 0 || view.Writable(path.Name)) && (mode&executeOK == 0 || info.Mode.IsDir())), err
}
