package config

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/statedir"
)

// Review says what a folder's configuration needs trust for, and whether it has that.
type Review struct {
	// Path is the absolute path of the file. A folder with none can still need trust, for a .workspace that is a link.
	Path   string
	Exists bool
	// Permissions is empty for a harmless configuration.
	Permissions []Permission
	// Trusted tells that it is harmless, or that the user has trusted exactly these permissions.
	Trusted bool
	// Lapsed tells that the user trusted it once, and that it has changed since.
	Lapsed bool

	recordKey string
}

// UntrustedError is what [Load] returns for a configuration that it found, and that needs the user's trust.
type UntrustedError struct{ *Review }

// Error names only keys, since what a stranger has written should not reach a log or a model.
func (e *UntrustedError) Error() string {
	const maxPlaces = 5
	var places []string
	for _, p := range e.Permissions {
		if place := fmt.Sprintf("%.100s", p.Place); (p.Changed || !e.Lapsed) && len(places) < maxPlaces && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	problem := e.Summary()
	if len(places) > 0 {
		problem += " (" + strings.Join(places, "; ") + ")"
	}
	return problem + ", so nothing was started. If you trust this folder, run `sandboa trust` in it, which shows what that allows"
}

// Summary says in a few words why the configuration is not used.
func (r *Review) Summary() string {
	subject := r.Path
	if !r.Exists {
		subject = "the folder " + filepath.Dir(r.Path)
	}
	if r.Lapsed {
		return visible(subject) + " has changed since you trusted it"
	}
	return visible(subject) + " is not trusted"
}

// Inspect reviews a file, or [DefaultFile] if path is empty, as [Load] would on finding it.
// It starts nothing, and neither its result nor its error has a value from the environment.
func Inspect(path string) (*Review, error) {
	d, err := findDocument(cmp.Or(path, DefaultFile))
	if err != nil {
		return nil, err
	}
	if _, err := d.decodeSealed(); err != nil {
		return nil, err
	}
	return d.review()
}

func (d *document) review() (*Review, error) {
	permissions, err := d.permissions()
	if err != nil {
		return nil, err
	}
	r := &Review{Path: absolute(d.path), Exists: !d.absent, Permissions: permissions, Trusted: true, recordKey: recordKey(d.path)}
	if len(permissions) == 0 {
		return r, nil
	}
	granted := readRecord(r.recordKey)
	r.Trusted = slices.Equal(granted, r.digests())
	r.Lapsed = !r.Trusted && len(granted) > 0
	for i, p := range permissions {
		_, known := slices.BinarySearch(granted, p.digest)
		permissions[i].Changed = r.Lapsed && !known
	}
	return r, nil
}

func (r *Review) digests() []string {
	digests := make([]string, len(r.Permissions))
	for i, p := range r.Permissions {
		digests[i] = p.digest
	}
	slices.Sort(digests)
	return slices.Compact(digests)
}

// Trust records that the user allows the permissions of this review, in place
// of any earlier ones. What the file has gained since it was reviewed is not trusted.
func (r *Review) Trust() error {
	if len(r.Permissions) == 0 {
		_, err := removeRecord(r.recordKey)
		return err
	}
	if err := writeRecord(r.recordKey, r.digests()); err != nil {
		return fmt.Errorf("cannot record the trust: %w; XDG_STATE_HOME chooses where it is kept, and a file that --config names needs none", err)
	}
	r.Trusted, r.Lapsed = true, false
	return nil
}

// Revoke forgets the trust in a file, or in [DefaultFile] if path is empty, and reports whether there was any. The file need not exist.
func Revoke(path string) (wasTrusted bool, err error) {
	return removeRecord(recordKey(cmp.Or(path, DefaultFile)))
}

// keepTrusted carries the trust over an edit. It does not extend it to
// a link that the edit makes use of, since the user may not know of the link.
func (d *document) keepTrusted(before *Review) error {
	after, err := d.review()
	if err != nil || after.Trusted {
		return err
	}
	known := before.digests()
	if slices.ContainsFunc(after.Permissions, func(p Permission) bool { return p.isLink && !slices.Contains(known, p.digest) }) {
		return &UntrustedError{after}
	}
	return after.Trust()
}

// record is the stored trust in one file. Each has a file of its own, which is
// replaced in one step, so that processes need no lock. It holds no text of the configuration.
type record struct {
	Version int      `json:"version"`
	File    string   `json:"file"` // for people who look
	Digests []string `json:"digests"`
}

const recordVersion = 1

// recordKey does not follow a link in the file's own name, or a folder could borrow another's trust.
func recordKey(path string) string {
	path = absolute(path)
	return filepath.Join(follow(filepath.Dir(path)).end, filepath.Base(path))
}

func trustDir() (string, error) { return statedir.Path("trust") }

func recordPath(key string) (string, error) {
	dir, err := trustDir()
	return filepath.Join(dir, fmt.Sprintf("%x.json", sha256.Sum256([]byte(key)))), err
}

// readRecord grants nothing by a record that is damaged, of another version, or not private, as one from a download would be.
func readRecord(key string) []string {
	path, err := recordPath(key)
	if err != nil {
		return nil
	}
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return nil
	}
	var r record
	if stored, err := os.ReadFile(path); err != nil || json.Unmarshal(stored, &r) != nil || r.Version != recordVersion {
		return nil
	}
	return r.Digests
}

func writeRecord(key string, digests []string) error {
	path, err := recordPath(key)
	if err != nil {
		return err
	}
	stored, err := json.MarshalIndent(record{recordVersion, key, digests}, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := replaceFile(path, append(stored, '\n'), 0o600); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return fmt.Errorf("%s cannot keep a file private", filepath.Dir(path))
	}
	return nil
}

func removeRecord(key string) (existed bool, err error) {
	path, err := recordPath(key)
	noPlace := err != nil
	if !noPlace {
		err = os.Remove(path)
	}
	if noPlace || errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
