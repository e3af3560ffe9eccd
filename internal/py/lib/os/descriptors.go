package os

import (
	"cmp"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/osfile"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

var nameFileno = object.StaticStr("fileno")

// onDescriptor adapts a function whose first argument is a file descriptor.
func onDescriptor(fn func(*thread, *osfile.Descriptor, []value) (value, error)) object.Func {
	return func(t *thread, a []value) (value, error) {
		file, err := osfile.DescriptorOf(t, a[0])
		if err != nil {
			return value{}, err
		}
		return fn(t, file, a)
	}
}

func defineDescriptors(d *object.ModuleDef) {
	d.Func("open(path, flags, mode=511, *, dir_fd=None)", openDescriptor)
	d.Func("close(fd)", onDescriptor(func(t *thread, file *osfile.Descriptor, _ []value) (value, error) {
		return object.None, file.Close(t)
	}))
	d.Func("read(fd, length, /)", onDescriptor(func(t *thread, file *osfile.Descriptor, a []value) (value, error) {
		length, err := t.ToInt(a[1])
		if err != nil {
			return value{}, err
		}
		if length < 0 {
			return value{}, osfile.Errno(t, vfs.EINVAL)
		}
		data, err := file.Read(t, length)
		return t.NewBytes(data), err
	}))
	d.Func("write(fd, data, /)", onDescriptor(func(t *thread, file *osfile.Descriptor, a []value) (value, error) {
		data, err := t.BytesOf(a[1])
		if err != nil {
			return value{}, err
		}
		return object.Int(len(data)), file.Write(t, data)
	}))
	d.Func("lseek(fd, position, whence, /)", onDescriptor(func(t *thread, file *osfile.Descriptor, a []value) (value, error) {
		position, err := t.ToInt(a[1])
		if err != nil {
			return value{}, err
		}
		whence, err := t.ToInt(a[2])
		if err == nil {
			position, err = file.Move(t, position, whence)
		}
		return object.Int(position), err
	}))
	d.Func("dup(fd, /)", onDescriptor(func(t *thread, file *osfile.Descriptor, _ []value) (value, error) {
		twin, err := file.Duplicate(t)
		if err != nil {
			return value{}, err
		}
		return object.Int(twin.Number), nil
	}))
	d.Func("dup2(fd, fd2, inheritable=True)", func(t *thread, a []value) (value, error) {
		number, err := t.ToInt(a[1])
		if err != nil {
			return value{}, err
		}
		file, err := osfile.DescriptorOf(t, a[0])
		if err != nil {
			return value{}, err
		}
		return object.Int(number), file.DuplicateAs(t, number)
	})
	d.Func("ftruncate(fd, length, /)", onDescriptor(truncateDescriptor))
	d.Func("fstat(fd)", onDescriptor(statDescriptor))
	d.Func("fsync(fd)", syncDescriptor)
	d.Func("fdatasync(fd)", syncDescriptor)
	d.Func("isatty(fd, /)", func(t *thread, a []value) (value, error) {
		_, err := t.ToInt(a[0])
		return object.False, err
	})
}

func openDescriptor(t *thread, a []value) (value, error) {
	path, err := pathArgument(t, "open", "path", pathTypes, a[0])
	if err := cmp.Or(err, refuseDirFD(a[3])); err != nil {
		return value{}, err
	}
	flags, err := t.ToInt(a[1])
	if err != nil {
		return value{}, err
	}
	mode, err := modeArgument(t, a[2])
	if err != nil {
		return value{}, err
	}
	file, err := osfile.OpenAs(t, path, vfs.Flags(flags), mode)
	if err != nil {
		return value{}, err
	}
	return object.Int(file.Number), nil
}

func truncateDescriptor(t *thread, file *osfile.Descriptor, a []value) (value, error) {
	length, err := t.ToInt(a[1])
	if err != nil {
		return value{}, err
	}
	return object.None, file.Truncate(t, length)
}

// syncDescriptor hands the data to the host, but does not make it wait for its disk.
func syncDescriptor(t *thread, a []value) (value, error) {
	number := a[0]
	if t.Lookup(number.Type(), nameFileno).Present() {
		var err error
		if number, err = t.CallMethod(number, nameFileno); err != nil {
			return value{}, err
		}
	}
	file, err := osfile.DescriptorOf(t, number)
	if err != nil {
		return value{}, err
	}
	return object.None, file.Flush(t)
}
