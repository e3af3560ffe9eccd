// Package mirror keeps a directory of the host and a machine's working directory
// alike, by copying what has changed. It needs sh, find and tar in the guest,
// and trusts nothing that they send. Only directories and regular files cross.
package mirror

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/sandbox"
)

// Mirror is not safe for concurrent use. Where a file has changed on both sides, the side that is copied first wins.
type Mirror struct {
	machine sandbox.Machine
	dir     string
	limits  sandbox.Limits
	known   map[string]stamps // each file as it was when the two sides last agreed

	links     []string // the guest's, when its files were last listed
	toldLinks int
}

type stamps struct {
	host  hostStamp
	guest guestStamp
}

// guestStamp changes when a file of the guest does.
type guestStamp struct {
	dir, executable, private bool
	size                     int64
	times                    string
}

// New returns the mirror of a directory, which is made when the guest first has something to put in it.
func New(machine sandbox.Machine, dir string, limits sandbox.Limits) *Mirror {
	return &Mirror{machine: machine, dir: dir, limits: limits, known: map[string]stamps{}}
}

const (
	// No name holds two slashes, so they can end one that holds a newline.
	// GNU's stat does not work in some versions of gVisor, and BusyBox's find cannot print.
	listScript = `set -- . \( -type f -o -type d -o -type l \)
find . -prune -printf '' 2>/dev/null && exec find "$@" -printf '%M|%s|%T@ %C@|%p//\n'
exec find "$@" -exec stat -c '%A|%s|%y %z|%n//' {} +`
	maxListBytes = 64 << 20
)

// list is not whole if the guest has a directory that it cannot read.
func (m *Mirror) list(ctx context.Context) (listed map[string]guestStamp, whole bool, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	output := &bounded{stop: cancel}
	err = Shell(ctx, m.machine, listScript, nil, nil, output)
	failed, ran := errors.AsType[*ShellError](err)
	if err != nil && (!ran || failed.Limit != "" || output.text.Len() == 0) {
		return nil, false, err
	}
	listed, whole = map[string]guestStamp{}, false
	var links []string
	for line := range strings.SplitSeq(output.text.String(), "//\n") {
		fields := strings.SplitN(line, "|", 4)
		if len(fields) < 4 || len(fields[0]) < len("drwxrwxrwx") {
			continue
		}
		mode := fields[0]
		private := mode[4] != 'r' && mode[7] != 'r'
		size, _ := strconv.ParseUint(fields[1], 10, 48)
		switch name := strings.TrimPrefix(fields[3], "./"); {
		case name == ".":
			whole = err == nil
		case !isLocal(name):
		case mode[0] == 'l':
			links = append(links, name)
		case mode[0] == 'd':
			listed[name] = guestStamp{dir: true, private: private}
		default:
			listed[name] = guestStamp{private: private, executable: mode[3] == 'x', size: int64(size), times: fields[2]}
		}
	}
	m.links = links
	return listed, whole, nil
}

// NewLinks returns a warning if the guest has made links, which do not cross, since the last time that it was called.
func (m *Mirror) NewLinks() string {
	told := m.toldLinks
	m.toldLinks = len(m.links)
	if len(m.links) <= told {
		return ""
	}
	return fmt.Sprintf("symbolic links in the working directory, such as %.200q, are not kept once this sandbox ends (it has %d); copy what must last", slices.Max(m.links), len(m.links))
}

// permissions takes from most what a file's copy must not have.
func permissions(most fs.FileMode, executable, private bool) fs.FileMode {
	if !executable {
		most &^= 0o111
	}
	if private {
		most &^= 0o077
	}
	return most
}

// isLocal reports whether the host can have a file of this name.
func isLocal(name string) bool {
	_, err := filepath.Localize(name)
	return fs.ValidPath(name) && err == nil
}

type bounded struct {
	text bytes.Buffer
	stop context.CancelCauseFunc
}

func (b *bounded) Write(data []byte) (int, error) {
	if b.text.Len() > maxListBytes {
		b.stop(errors.New("it holds too many files"))
		return len(data), nil
	}
	return b.text.Write(data)
}

// batches makes arguments of names, in groups that fit a command line, and the URL that may carry one.
func batches(names []string) (groups [][]string) {
	const room = 64 << 10
	size := room
	for _, name := range slices.Sorted(slices.Values(names)) {
		if size += len(name) + 16; size > room {
			groups, size = append(groups, nil), len(name)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], "./"+name)
	}
	return groups
}
