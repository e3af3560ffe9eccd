package os

import (
	"cmp"
	"io/fs"
	"math"
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/osfile"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

const pathTypes = "string, bytes or os.PathLike"

// pathArgument converts a parameter of a function; accepted lists its types for the error.
func pathArgument(t *thread, function, parameter, accepted string, v value) (osfile.Path, error) {
	if !osfile.IsPath(t, v) {
		return osfile.Path{}, object.TypeErrorf("%s: %s should be %s, not %s", function, parameter, accepted, v.TypeName())
	}
	path, err := osfile.PathOf(t, v)
	if err == nil && path.HasNull() {
		err = object.ValueErrorf("%s: embedded null character in %s", function, parameter)
	}
	return path, err
}

func refuseDirFD(v value) error {
	if v.IsNone() {
		return nil
	}
	return object.Errorf(object.NotImplementedError, "dir_fd unavailable on this platform")
}

// modeArgument drops the bits for a file's type, as the system does.
func modeArgument(t *thread, v value) (fs.FileMode, error) {
	mode, err := t.ToInt(v)
	return fs.FileMode(mode & 0o7777), err
}

func defineFiles(d *object.ModuleDef) {
	// The last parameter of each of these is dir_fd.
	change := func(name, parameters string, operation func(*vfs.View, string) error) {
		d.Func(name+parameters, func(t *thread, a []value) (value, error) {
			path, err := pathArgument(t, name, "path", pathTypes, a[0])
			if err := cmp.Or(err, refuseDirFD(a[len(a)-1])); err != nil {
				return value{}, err
			}
			return object.None, osfile.Error(t, operation(osfile.View(t), path.Name), path.Value)
		})
	}
	changeWithMode := func(name, parameters string, operation func(*vfs.View, string, fs.FileMode) error) {
		d.Func(name+parameters, func(t *thread, a []value) (value, error) {
			path, err := pathArgument(t, name, "path", pathTypes, a[0])
			if err := cmp.Or(err, refuseDirFD(a[2])); err != nil {
				return value{}, err
			}
			mode, err := modeArgument(t, a[1])
			if err != nil {
				return value{}, err
			}
			return object.None, osfile.Error(t, operation(osfile.View(t), path.Name, mode), path.Value)
		})
	}
	changeWithMode("mkdir", "(path, mode=511, *, dir_fd=None)", (*vfs.View).MkdirAs)
	changeWithMode("chmod", "(path, mode, *, dir_fd=None, follow_symlinks=True)", (*vfs.View).Chmod)
	change("rmdir", "(path, *, dir_fd=None)", (*vfs.View).Rmdir)
	change("remove", "(path, *, dir_fd=None)", (*vfs.View).Remove)
	change("unlink", "(path, *, dir_fd=None)", (*vfs.View).Remove)
	for _, name := range []string{"rename", "replace"} {
		d.Func(name+"(src, dst, *, src_dir_fd=None, dst_dir_fd=None)", func(t *thread, a []value) (value, error) {
			return object.None, rename(t, name, a)
		})
	}
	d.Func("chdir(path)", func(t *thread, a []value) (value, error) {
		path, err := pathArgument(t, "chdir", "path", pathOrNumberTypes, a[0])
		if err != nil {
			return value{}, err
		}
		return object.None, osfile.Error(t, osfile.View(t).Chdir(path.Name), path.Value)
	})
	d.Func("getcwd()", func(t *thread, _ []value) (value, error) { return osfile.Path{}.Like(t, t.Host.Files().Directory()) })
	d.Func("getcwdb()", func(t *thread, _ []value) (value, error) { return t.NewBytes(t.Host.Files().Directory()), nil })
	d.Func("readlink(path, *, dir_fd=None)", readLink)
	d.Func("truncate(path, length)", truncate)
	d.Func("utime(path, times=None, *, ns=?, dir_fd=None, follow_symlinks=True)", utime)
	d.Func("fspath(path)", func(t *thread, a []value) (value, error) { return osfile.FSPath(t, a[0]) })
	d.Func("fsencode(filename)", func(t *thread, a []value) (value, error) {
		path, err := osfile.PathOf(t, a[0])
		return t.NewBytes(path.Name), err
	})
	d.Func("fsdecode(filename)", func(t *thread, a []value) (value, error) {
		path, err := osfile.FSPath(t, a[0])
		if data, ok := object.As[*object.Bytes](path); ok && err == nil {
			return osfile.Path{}.Like(t, data.String())
		}
		return path, err
	})
	d.Func("_quota()", func(t *thread, _ []value) (value, error) {
		total, used := t.Host.Files().Space()
		return t.NewTuple(object.Int64(total), object.Int64(used)), nil
	})
}

func rename(t *thread, function string, a []value) error {
	from, err := pathArgument(t, function, "src", pathTypes, a[0])
	if err != nil {
		return err
	}
	to, err := pathArgument(t, function, "dst", pathTypes, a[1])
	if err := cmp.Or(err, refuseDirFD(a[2]), refuseDirFD(a[3])); err != nil {
		return err
	}
	return osfile.Error(t, osfile.View(t).Rename(&t.Budget, from.Name, to.Name), from.Value, to.Value)
}

func readLink(t *thread, a []value) (value, error) {
	path, err := pathArgument(t, "readlink", "path", pathTypes, a[0])
	if err := cmp.Or(err, refuseDirFD(a[1])); err != nil {
		return value{}, err
	}
	target, err := osfile.View(t).ReadLink(path.Name)
	if err != nil {
		return value{}, osfile.Error(t, err, path.Value)
	}
	return path.Like(t, target)
}

func truncate(t *thread, a []value) (value, error) {
	if t.HasIndex(a[0]) {
		return onDescriptor(truncateDescriptor)(t, a)
	}
	path, err := pathArgument(t, "truncate", "path", pathOrNumberTypes, a[0])
	if err != nil {
		return value{}, err
	}
	file, err := osfile.Open(t, path, vfs.WriteOnly)
	if err != nil {
		return value{}, err
	}
	_, err = truncateDescriptor(t, file, a)
	return object.None, cmp.Or(err, file.Close(t))
}

func utime(t *thread, a []value) (value, error) {
	path, err := pathArgument(t, "utime", "path", pathOrNumberTypes, a[0])
	if err := cmp.Or(err, refuseDirFD(a[3])); err != nil {
		return value{}, err
	}
	now := t.Host.Now()
	times := [2]time.Time{now, now}
	switch {
	case a[1].Given() && a[2].Present():
		err = object.ValueErrorf("utime: you may specify either 'times' or 'ns' but not both")
	case a[1].Given():
		times, err = timePair(t, a[1], "'times' must be either a tuple of two ints or None", fromSeconds)
	case a[2].Present():
		times, err = timePair(t, a[2], "'ns' must be a tuple of two ints", func(t *thread, v value) (time.Time, error) {
			nanoseconds, err := t.ToInt(v)
			return time.Unix(0, int64(nanoseconds)), err
		})
	}
	if err != nil {
		return value{}, err
	}
	return object.None, osfile.Error(t, osfile.View(t).SetTimes(path.Name, times[0], times[1]), path.Value)
}

func timePair(t *thread, v value, complaint string, convert func(*thread, value) (time.Time, error)) (times [2]time.Time, err error) {
	pair, ok := object.As[*object.Tuple](v)
	if !ok || len(pair.Items) != len(times) {
		return times, object.TypeErrorf("utime: %s", complaint)
	}
	if times[0], err = convert(t, pair.Items[0]); err == nil {
		times[1], err = convert(t, pair.Items[1])
	}
	return times, err
}

func fromSeconds(t *thread, v value) (time.Time, error) {
	seconds, err := t.ToFloat(v)
	if err == nil && !(math.Abs(seconds) < math.MaxInt64/1e9) {
		err = object.OverflowErrorf("timestamp out of range for platform time_t")
	}
	whole, fraction := math.Modf(seconds)
	return time.Unix(int64(whole), int64(fraction*1e9)), err
}
