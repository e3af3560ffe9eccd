package sqlite3

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

var (
	warningType       = object.NewExceptionType("sqlite3.Warning", object.ExceptionType)
	errorType         = object.NewExceptionType("sqlite3.Error", object.ExceptionType)
	interfaceError    = object.NewExceptionType("sqlite3.InterfaceError", errorType)
	databaseError     = object.NewExceptionType("sqlite3.DatabaseError", errorType)
	dataError         = object.NewExceptionType("sqlite3.DataError", databaseError)
	operationalError  = object.NewExceptionType("sqlite3.OperationalError", databaseError)
	integrityError    = object.NewExceptionType("sqlite3.IntegrityError", databaseError)
	internalError     = object.NewExceptionType("sqlite3.InternalError", databaseError)
	programmingError  = object.NewExceptionType("sqlite3.ProgrammingError", databaseError)
	notSupportedError = object.NewExceptionType("sqlite3.NotSupportedError", databaseError)
)

func exceptionTypes() []*object.Type {
	return []*object.Type{warningType, errorType, interfaceError, databaseError, dataError, operationalError,
		integrityError, internalError, programmingError, notSupportedError}
}

func nameOfCode(code int32) string {
	for name, number := range constantsIn(resultCodes) {
		if number == int(code) {
			return name
		}
	}
	return ""
}

func classOfCode(code int32) *object.Type {
	switch nameOfCode(code & 0xff) {
	case "INTERNAL", "NOTFOUND":
		return internalError
	case "ERROR", "PERM", "ABORT", "BUSY", "LOCKED", "READONLY", "INTERRUPT", "IOERR", "FULL", "CANTOPEN", "PROTOCOL", "EMPTY", "SCHEMA":
		return operationalError
	case "TOOBIG":
		return dataError
	case "CONSTRAINT", "MISMATCH":
		return integrityError
	case "MISUSE", "RANGE":
		return interfaceError
	}
	return databaseError
}

// check returns the exception for the result of a function on the connection, or nil. It runs inside a call.
func (e *engine) check(code int32) error {
	if code == codeOK {
		return nil
	}
	return e.failure(e.db, code)
}

// failure is check for a function on any handle. If db is 0, the message is that of the code.
func (e *engine) failure(db address, code int32) error {
	var message address
	if db != 0 && e.lib.Xsqlite3_errcode(db)&0xff == code&0xff {
		code, message = e.lib.Xsqlite3_extended_errcode(db), e.lib.Xsqlite3_errmsg(db)
	} else {
		message = e.lib.Xsqlite3_errstr(code)
	}
	if code == codeNoMemory || code == codeIOErrNoMemory {
		return budget.ErrMemory
	}
	t, name := e.t, "unknown"
	if known := nameOfCode(code); known != "" {
		name = "SQLITE_" + known
	}
	exception := object.NewException(classOfCode(code), e.strAt(message))
	err := exception.Dict().SetName(t, "sqlite_errorcode", object.Int(int(code)))
	if err == nil {
		err = exception.Dict().SetName(t, "sqlite_errorname", t.NewStr(name))
	}
	if err == nil && e.refusal != "" {
		var notes value
		if notes, err = t.NewListOf(t.NewStr(e.refusal)); err == nil {
			err = exception.Dict().SetStr(t, object.NameNotes, notes)
		}
	}
	if err != nil {
		return err
	}
	return exception
}
