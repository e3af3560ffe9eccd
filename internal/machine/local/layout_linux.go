package local

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"

	"github.com/sandboa/sandboa/internal/machine/jail"
)

var devices = []string{"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"}

// readable lists the host's paths that programs need, parents first, with none below another.
func (m *local) readable() (paths []string) {
	wanted := []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts", "/etc/ssl/openssl.cnf"}
	if m.config.Network {
		wanted = append(wanted, "/etc/resolv.conf", "/etc/hosts", "/etc/ssl/certs", "/etc/pki/tls/certs", "/etc/pki/ca-trust", "/etc/ca-certificates")
	}
	if m.isolation == landlocked {
		// These can be seen to exist, so programs that look for them fail unless they can be read.
		wanted = append(wanted, "/etc/mime.types", "/etc/localtime", "/etc/os-release", "/etc/nsswitch.conf")
	}
	wanted = append(wanted, m.programs.needed...)
	slices.Sort(wanted)
	for _, path := range wanted {
		if slices.ContainsFunc(paths, func(above string) bool { return strings.HasPrefix(path+"/", above+"/") }) {
			continue
		}
		if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// entries lays out the guest's own root.
func (m *local) entries() []jail.Entry {
	entries := []jail.Entry{
		{Kind: jail.Proc, Path: "/proc"},
		{Kind: jail.Memory, Path: "/dev/shm", Source: "size=64m"},
		{Kind: jail.Link, Path: "/dev/fd", Source: "/proc/self/fd"},
		{Kind: jail.Link, Path: "/dev/stdin", Source: "fd/0"},
		{Kind: jail.Link, Path: "/dev/stdout", Source: "fd/1"},
		{Kind: jail.Link, Path: "/dev/stderr", Source: "fd/2"},
		{Kind: jail.File, Path: "/etc/passwd", Source: fmt.Sprintf("sandbox:x:%d:%[1]d::/tmp:/bin/sh\n", guestID)},
		{Kind: jail.File, Path: "/etc/group", Source: fmt.Sprintf("sandbox:x:%d:\n", guestID)},
	}
	if !m.config.Network {
		entries = append(entries, jail.Entry{Kind: jail.File, Path: "/etc/hosts", Source: "127.0.0.1 localhost sandbox\n"})
	}
	for _, path := range devices {
		entries = append(entries, jail.Entry{Kind: jail.Device, Path: path, Source: path})
	}
	for _, path := range m.readable() {
		entry := jail.Entry{Kind: jail.ReadOnly, Path: path, Source: path}
		// The system's links stay links, and so do the interpreter's: it finds its library by following them.
		if target, err := os.Readlink(path); err == nil && (filepath.Dir(path) == "/" && within("/usr", filepath.Join("/", target)) ||
			strings.HasPrefix(filepath.Base(path), "python")) {
			entry.Kind, entry.Source = jail.Link, target
		}
		entries = append(entries, entry)
	}
	for _, p := range m.places {
		entry := jail.Entry{Kind: jail.ReadOnly, Path: p.guest, Source: p.host}
		if p.writable {
			entry.Kind = jail.Writable
		}
		entries = append(entries, entry)
	}
	slices.SortStableFunc(entries, func(a, b jail.Entry) int { return strings.Compare(a.Path, b.Path) })
	return entries
}

// The versions of Landlock that first did each thing.
const (
	landlockRefers    = 2
	landlockTruncates = 3
	landlockIoctls    = 5
	landlockScopes    = 6
	landlockSockets   = 9
)

var landlockVersion = sync.OnceValue(func() int {
	version, err := landlock.LandlockGetABIVersion()
	if err != nil {
		return 0
	}
	return version
})

// handledAccess is every right over files that this kernel can deny.
func handledAccess() uint64 {
	last := uint64(landlock.AccessFSRefer)
	switch version := landlockVersion(); {
	case version >= landlockSockets:
		last = landlock.AccessFSResolveUnix
	case version >= landlockIoctls:
		last = landlock.AccessFSIoctlDev
	case version >= landlockTruncates:
		last = landlock.AccessFSTruncate
	}
	return last<<1 - 1
}

func newRuleset() (*os.File, error) {
	attributes := landlock.RulesetAttr{HandledAccessFS: handledAccess()}
	if landlockVersion() >= landlockScopes {
		attributes.Scoped = landlock.ScopeSignal | landlock.ScopeAbstractUnixSocket
	}
	fd, err := landlock.LandlockCreateRuleset(&attributes, 0)
	if err != nil {
		return nil, fmt.Errorf("making a Landlock ruleset: %w", err)
	}
	return os.NewFile(uintptr(fd), "landlock"), nil
}

func (m *local) grants() (grants []jail.Grant) {
	const readFile = landlock.AccessFSReadFile | landlock.AccessFSExecute
	write := handledAccess() &^ (landlock.AccessFSMakeChar | landlock.AccessFSMakeBlock)
	read := func(path string) {
		grant := jail.Grant{Path: path, Access: readFile}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			grant.Access |= landlock.AccessFSReadDir
		}
		grants = append(grants, grant)
	}
	if m.isolation == namespaces {
		read("/")
		grants = append(grants, jail.Grant{Path: "/dev/shm", Access: write})
	} else {
		for _, path := range m.readable() {
			read(path)
		}
	}
	for _, path := range devices {
		grants = append(grants, jail.Grant{Path: path, Access: landlock.AccessFSReadFile | landlock.AccessFSWriteFile})
	}
	for _, p := range m.places {
		if p.writable {
			grants = append(grants, jail.Grant{Path: p.guest, Access: write})
		} else if m.isolation != namespaces {
			read(p.guest)
		}
	}
	return grants
}
