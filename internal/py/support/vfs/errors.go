package vfs

import (
	"errors"
	"io/fs"
	"syscall"
)

// Errno is an error number as Linux has it.
type Errno int

// The numbers that a view reports.
const (
	EPERM        Errno = 1
	ENOENT       Errno = 2
	EIO          Errno = 5
	EBADF        Errno = 9
	ENOMEM       Errno = 12
	EACCES       Errno = 13
	EBUSY        Errno = 16
	EEXIST       Errno = 17
	EXDEV        Errno = 18
	ENOTDIR      Errno = 20
	EISDIR       Errno = 21
	EINVAL       Errno = 22
	EMFILE       Errno = 24
	ENOTTY       Errno = 25
	EFBIG        Errno = 27
	ENOSPC       Errno = 28
	ESPIPE       Errno = 29
	EROFS        Errno = 30
	ENAMETOOLONG Errno = 36
	ENOTEMPTY    Errno = 39
	ELOOP        Errno = 40
	ESTALE       Errno = 116
)

// Error is a failed operation. It never holds a path of the host.
type Error struct {
	Number Errno
	// Reason says more where the sandbox, not the file system, is the cause.
	Reason string
}

func (e *Error) Error() string {
	if e.Reason == "" {
		return e.Number.Text()
	}
	return e.Number.Text() + " (" + e.Reason + ")"
}

func errno(number Errno) error { return &Error{Number: number} }

func explained(number Errno, reason string) error { return &Error{number, reason} }

func errEscapes() error { return explained(EACCES, "a link leads out of its mount") }

func errSpecial() error { return explained(EACCES, "only regular files can be opened") }

// Is reports whether err is an Error with a number.
func Is(err error, number Errno) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Number == number
}

// translate turns an error of the host into an Error, dropping its text.
func translate(err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if native, ok := errors.AsType[syscall.Errno](err); ok {
		if number := linuxNumber(native); number != 0 {
			return errno(number)
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errno(ENOENT)
	case errors.Is(err, fs.ErrExist):
		return errno(EEXIST)
	case errors.Is(err, fs.ErrPermission):
		return errno(EACCES)
	case errors.Is(err, fs.ErrInvalid):
		return errno(EINVAL)
	}
	for inner := err; inner != nil; inner = errors.Unwrap(inner) {
		if inner.Error() == "path escapes from parent" { // package os does not export this error
			return errEscapes()
		}
	}
	return errno(EIO)
}

func linuxNumber(native syscall.Errno) Errno {
	switch native { //nolint:exhaustive // the rest are told apart by errors.Is
	case syscall.EPERM:
		return EPERM
	case syscall.EBUSY:
		return EBUSY
	case syscall.EXDEV:
		return EXDEV
	case syscall.ENOTDIR:
		return ENOTDIR
	case syscall.EISDIR:
		return EISDIR
	case syscall.EINVAL, syscall.EILSEQ:
		return EINVAL
	case syscall.EMFILE, syscall.ENFILE:
		return EMFILE
	case syscall.EFBIG:
		return EFBIG
	case syscall.ENOSPC, syscall.EDQUOT:
		return ENOSPC
	case syscall.EROFS:
		return EROFS
	case syscall.ENAMETOOLONG:
		return ENAMETOOLONG
	case syscall.ENOTEMPTY:
		return ENOTEMPTY
	case syscall.ELOOP:
		return ELOOP
	}
	return hostErrno(native)
}
