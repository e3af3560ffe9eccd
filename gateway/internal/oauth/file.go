package oauth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

const (
	fileVersion = 1
	// lockWait outlasts another process's request for a token.
	lockWait  = 2 * requestTimeout
	lockRetry = 20 * time.Millisecond
)

// login is the stored format. It fixes the addresses that its tokens may go to, so later metadata cannot redirect them.
type login struct {
	Version int    `json:"version"`
	Server  string `json:"server"` // the entry's name, for people who look

	Resource      string `json:"resource,omitempty"`
	Issuer        string `json:"issuer,omitempty"`
	TokenURL      string `json:"token_endpoint,omitempty"`
	RevocationURL string `json:"revocation_endpoint,omitempty"`

	ClientID string `json:"client_id,omitempty"`
	// ClientSecret is that of a client that sandboa registered. A configured one is not copied here.
	ClientSecret string `json:"client_secret,omitempty"`
	AuthMethod   string `json:"token_endpoint_auth_method,omitempty"`

	AccessToken  string    `json:"access_token,omitempty"`
	RefreshToken string    `json:"refresh_token,omitempty"`
	RenewAt      time.Time `json:"renew_at,omitzero"`
	Scopes       []string  `json:"scopes,omitempty"`
	// WantedScopes are those that the server has asked for since, which the next login adds.
	WantedScopes []string `json:"wanted_scopes,omitempty"`
}

// file holds one login. It is replaced in one step, so only writers take its lock.
type file struct{ path, server string }

var errNoPlace = errors.New("there is no directory for logins; set HOME or XDG_STATE_HOME")

func fileOf(dir, name, address string) file {
	if dir == "" {
		return file{}
	}
	identity := sha256.Sum256(fmt.Appendf(nil, "%q %q", name, address))
	return file{filepath.Join(dir, fmt.Sprintf("%.16x.json", identity)), name}
}

func (f file) exists() bool {
	_, err := os.Lstat(f.path)
	return err == nil
}

func isPrivate(info fs.FileInfo) bool {
	return info.Mode().IsRegular() && (runtime.GOOS == "windows" || info.Mode().Perm()&0o077 == 0)
}

// read returns an empty login if there is none. Its errors quote nothing from the file.
func (f file) read() (login, error) {
	info, err := os.Lstat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return login{}, nil
	case err != nil:
		return login{}, err
	case !isPrivate(info):
		return login{}, errors.New("its file is not private")
	}
	stored, err := os.ReadFile(f.path)
	if err != nil {
		return login{}, err
	}
	var saved login
	err = json.Unmarshal(stored, &saved)
	switch {
	case saved.Version > fileVersion:
		return login{}, errors.New("a newer sandboa wrote it")
	case err != nil || saved.Version != fileVersion:
		return login{}, errors.New("its file is damaged")
	}
	return saved, nil
}

func (f file) write(saved login) error {
	saved.Version, saved.Server = fileVersion, f.server
	stored, err := json.MarshalIndent(saved, "", "  ")
	if err != nil {
		return err
	}
	next, err := os.CreateTemp(filepath.Dir(f.path), "new-*")
	if err != nil {
		return fmt.Errorf("cannot save the login: %w", err)
	}
	defer os.Remove(next.Name())
	info, err := next.Stat()
	if err == nil && !isPrivate(info) {
		err = fmt.Errorf("%s cannot keep a file private", filepath.Dir(f.path))
	}
	if err == nil {
		_, err = next.Write(append(stored, '\n'))
	}
	if err := cmp.Or(err, next.Sync(), next.Close()); err != nil {
		return fmt.Errorf("cannot save the login: %w", err)
	}
	for attempt := 0; ; attempt++ { // Windows refuses while another process reads the file
		err := os.Rename(next.Name(), f.path)
		if err == nil || runtime.GOOS != "windows" || attempt == 50 {
			return err
		}
		time.Sleep(lockRetry)
	}
}

// remove leaves the lock's file, which another process may be waiting on.
func (f file) remove() error {
	if err := os.Remove(f.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// lock keeps other processes from changing the login. The system releases it if ours dies.
func (f file) lock(ctx context.Context) (unlock func(), err error) {
	if f.path == "" {
		return nil, errNoPlace
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return nil, fmt.Errorf("cannot save the login: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(f.path + ".lock")
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, fmt.Errorf("cannot lock the saved login: %w", err)
	}
	return func() { _ = lock.Unlock() }, nil
}
