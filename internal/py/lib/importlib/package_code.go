package importlib

import (
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/vm"
)

// libraryFolders is where the host mounts installed packages, which no script can write to.
const libraryFolders = "/site-packages/"

var (
	nameReadAll      = object.StaticStr("readall")
	nameClose        = object.StaticStr("close")
	declaredEncoding = regexp.MustCompile(`coding[:=][ \t]*([-\w.]+)`)
)

// packageCode returns the code of a UTF-8 file in a library folder, and None for any other file.
// It reads the file itself, so that only installed text reaches the cache that sessions share.
func packageCode(t *object.Thread, a []object.Value) (object.Value, error) {
	filename, ok := a[0].Object().(*object.Str)
	if !ok || !strings.HasPrefix(filename.String(), libraryFolders) {
		return object.None, nil
	}
	if err := t.Spend(len(filename.String())); err != nil || path.Clean(filename.String()) != filename.String() {
		return object.None, err
	}
	text, err := readFile(t, a[0])
	if err != nil || !isUTF8Source(text) {
		return object.None, err
	}
	text = strings.TrimPrefix(text, "\ufeff")
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	code, err := vm.CompilePackageModule(t, text, filename)
	return object.RefOrNone(code), err
}

// readFile uses the native type, which a script cannot replace.
func readFile(t *object.Thread, name object.Value) (string, error) {
	file, err := t.Call(object.StandardModule("io").Members().GetName("FileIO"), name)
	if err != nil {
		return "", err
	}
	t.Keep(file)
	content, readErr := t.CallMethod(file, nameReadAll)
	if readErr == nil {
		t.Keep(content)
	}
	_, err = t.CallMethod(file, nameClose)
	if readErr != nil {
		return "", readErr
	} else if err != nil {
		return "", err
	}
	return t.BytesOf(content)
}

func isUTF8Source(text string) bool {
	rest := text
	for range 2 {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		if !strings.Contains(line, "coding") {
			continue
		}
		if declared := declaredEncoding.FindStringSubmatch(line); declared != nil && !strings.EqualFold(declared[1], "utf-8") {
			return false
		}
	}
	return utf8.ValidString(text)
}
