package stdio

import (
	"fmt"
	"os/exec"
	"reflect"

	"golang.org/x/sys/windows"
)

const inheritedVariables = "APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT PROCESSOR_ARCHITECTURE " +
	"PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE"

// family is a server and its descendants, as a job that Windows ends when our handle closes, even if we are killed.
type family struct{ job windows.Handle }

// killOnClose is global because the call takes its address as a number, so it must not move.
var killOnClose = windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{
	BasicLimitInformation: windows.JOBOBJECT_BASIC_LIMIT_INFORMATION{LimitFlags: windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE},
}

func startFamily(server *exec.Cmd) (*family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("making a job for it: %w", err)
	}
	f := &family{job}
	limits := reflect.ValueOf(&killOnClose)
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, limits.Pointer(), uint32(limits.Elem().Type().Size()))
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		f.kill()
		return nil, err
	}
	// This fails only for a process that has already ended, which its first request finds out.
	_ = server.Process.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return f, nil
}

// terminate reports that Windows has no way to ask a process to end.
func (f *family) terminate() bool { return false }

func (f *family) kill() { _ = windows.CloseHandle(f.job) }
