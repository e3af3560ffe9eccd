package object

// OSErrorType returns the subclass of OSError for an error number. The numbers are Linux's on every host.
func OSErrorType(errno int) *Type {
	switch errno {
	case 1, 13:
		return PermissionError
	case 2:
		return FileNotFoundError
	case 3:
		return ProcessLookupError
	case 4:
		return InterruptedError
	case 10:
		return ChildProcessError
	case 11, 114, 115:
		return BlockingIOError
	case 17:
		return FileExistsError
	case 20:
		return NotADirectoryError
	case 21:
		return IsADirectoryError
	case 32, 108:
		return BrokenPipeError
	case 103:
		return ConnectionAbortedError
	case 104:
		return ConnectionResetError
	case 110:
		return TimeoutError
	case 111:
		return ConnectionRefusedError
	}
	return OSError
}

// NewOSError makes the exception for an error number, its description, and up to two file names.
func NewOSError(errno int, description string, filenames ...Value) *Exception {
	text := Ref(newStr(Sanitize(description)))
	e := NewException(OSErrorType(errno), Int(errno), text).With("errno", Int(errno)).With("strerror", text)
	for i, field := range [...]string{"filename", "filename2"} {
		if i < len(filenames) && filenames[i].Given() {
			e.With(field, filenames[i])
		}
	}
	return e
}
