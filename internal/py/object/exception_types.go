package object

import "slices"

// The built-in exception types. Exception is ExceptionType, since Exception is the Go type of all their instances.
var (
	BaseException             = listed(NewType("BaseException", nil, Subclassable|HasDict))
	GeneratorExit             = listed(NewExceptionType("GeneratorExit", BaseException))
	KeyboardInterrupt         = listed(NewExceptionType("KeyboardInterrupt", BaseException))
	SystemExit                = listed(NewExceptionType("SystemExit", BaseException))
	BaseExceptionGroup        = listed(NewExceptionType("BaseExceptionGroup", BaseException))
	ExceptionType             = listed(NewExceptionType("Exception", BaseException))
	ArithmeticError           = listed(NewExceptionType("ArithmeticError", ExceptionType))
	FloatingPointError        = listed(NewExceptionType("FloatingPointError", ArithmeticError))
	OverflowError             = listed(NewExceptionType("OverflowError", ArithmeticError))
	ZeroDivisionError         = listed(NewExceptionType("ZeroDivisionError", ArithmeticError))
	AssertionError            = listed(NewExceptionType("AssertionError", ExceptionType))
	AttributeError            = listed(NewExceptionType("AttributeError", ExceptionType))
	BufferError               = listed(NewExceptionType("BufferError", ExceptionType))
	EOFError                  = listed(NewExceptionType("EOFError", ExceptionType))
	ImportError               = listed(NewExceptionType("ImportError", ExceptionType))
	ModuleNotFoundError       = listed(NewExceptionType("ModuleNotFoundError", ImportError))
	LookupError               = listed(NewExceptionType("LookupError", ExceptionType))
	IndexError                = listed(NewExceptionType("IndexError", LookupError))
	KeyError                  = listed(NewExceptionType("KeyError", LookupError))
	MemoryError               = listed(NewExceptionType("MemoryError", ExceptionType))
	NameError                 = listed(NewExceptionType("NameError", ExceptionType))
	UnboundLocalError         = listed(NewExceptionType("UnboundLocalError", NameError))
	OSError                   = listed(NewExceptionType("OSError", ExceptionType))
	BlockingIOError           = listed(NewExceptionType("BlockingIOError", OSError))
	ChildProcessError         = listed(NewExceptionType("ChildProcessError", OSError))
	ConnectionError           = listed(NewExceptionType("ConnectionError", OSError))
	BrokenPipeError           = listed(NewExceptionType("BrokenPipeError", ConnectionError))
	ConnectionAbortedError    = listed(NewExceptionType("ConnectionAbortedError", ConnectionError))
	ConnectionRefusedError    = listed(NewExceptionType("ConnectionRefusedError", ConnectionError))
	ConnectionResetError      = listed(NewExceptionType("ConnectionResetError", ConnectionError))
	FileExistsError           = listed(NewExceptionType("FileExistsError", OSError))
	FileNotFoundError         = listed(NewExceptionType("FileNotFoundError", OSError))
	InterruptedError          = listed(NewExceptionType("InterruptedError", OSError))
	IsADirectoryError         = listed(NewExceptionType("IsADirectoryError", OSError))
	NotADirectoryError        = listed(NewExceptionType("NotADirectoryError", OSError))
	PermissionError           = listed(NewExceptionType("PermissionError", OSError))
	ProcessLookupError        = listed(NewExceptionType("ProcessLookupError", OSError))
	TimeoutError              = listed(NewExceptionType("TimeoutError", OSError))
	ReferenceError            = listed(NewExceptionType("ReferenceError", ExceptionType))
	RuntimeError              = listed(NewExceptionType("RuntimeError", ExceptionType))
	NotImplementedError       = listed(NewExceptionType("NotImplementedError", RuntimeError))
	PythonFinalizationError   = listed(NewExceptionType("PythonFinalizationError", RuntimeError))
	RecursionError            = listed(NewExceptionType("RecursionError", RuntimeError))
	StopAsyncIteration        = listed(NewExceptionType("StopAsyncIteration", ExceptionType))
	StopIteration             = listed(NewExceptionType("StopIteration", ExceptionType))
	SyntaxError               = listed(NewExceptionType("SyntaxError", ExceptionType))
	IndentationError          = listed(NewExceptionType("IndentationError", SyntaxError))
	TabError                  = listed(NewExceptionType("TabError", IndentationError))
	SystemError               = listed(NewExceptionType("SystemError", ExceptionType))
	TypeError                 = listed(NewExceptionType("TypeError", ExceptionType))
	ValueError                = listed(NewExceptionType("ValueError", ExceptionType))
	UnicodeError              = listed(NewExceptionType("UnicodeError", ValueError))
	UnicodeDecodeError        = listed(NewExceptionType("UnicodeDecodeError", UnicodeError))
	UnicodeEncodeError        = listed(NewExceptionType("UnicodeEncodeError", UnicodeError))
	UnicodeTranslateError     = listed(NewExceptionType("UnicodeTranslateError", UnicodeError))
	Warning                   = listed(NewExceptionType("Warning", ExceptionType))
	BytesWarning              = listed(NewExceptionType("BytesWarning", Warning))
	DeprecationWarning        = listed(NewExceptionType("DeprecationWarning", Warning))
	EncodingWarning           = listed(NewExceptionType("EncodingWarning", Warning))
	FutureWarning             = listed(NewExceptionType("FutureWarning", Warning))
	ImportWarning             = listed(NewExceptionType("ImportWarning", Warning))
	PendingDeprecationWarning = listed(NewExceptionType("PendingDeprecationWarning", Warning))
	ResourceWarning           = listed(NewExceptionType("ResourceWarning", Warning))
	RuntimeWarning            = listed(NewExceptionType("RuntimeWarning", Warning))
	SyntaxWarning             = listed(NewExceptionType("SyntaxWarning", Warning))
	UnicodeWarning            = listed(NewExceptionType("UnicodeWarning", Warning))
	UserWarning               = listed(NewExceptionType("UserWarning", Warning))
	ExceptionGroup            = listed(NewExceptionType("ExceptionGroup", BaseExceptionGroup, ExceptionType))
)

var exceptionTypes []*Type

func listed(typ *Type) *Type {
	exceptionTypes = append(exceptionTypes, typ)
	return typ
}

// ExceptionTypes returns the exception types of the builtins module.
func ExceptionTypes() []*Type { return exceptionTypes }

// NewExceptionType declares a native exception type, named as for NewType.
func NewExceptionType(name string, bases ...*Type) *Type {
	typ := NewType(name, bases[0], Subclassable)
	typ.Bases = bases
	for _, base := range bases[1:] {
		// An ancestor that two bases share comes after both.
		typ.MRO = append(slices.DeleteFunc(typ.MRO, base.IsSubtype), base.MRO...)
	}
	return typ
}
