// Package oauth logs in to an MCP server, keeps the login in a private file, and renews its tokens.
//
// The SDK's handlers keep a login in memory and leave the resource out of a refresh,
// so the flow is put together here from the SDK's metadata types, challenges and registration.
package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// Settings are what the user has said about a server's login. The gateway's OAuth documents them.
type Settings struct {
	ClientID          string
	ClientSecret      string
	ClientMetadataURL string
	ClientCredentials bool
	Scopes            []string
	Issuer            string
	MetadataURL       string
	RedirectURL       string
}

// NeedsLogin is the error of a request that only a new login can help.
type NeedsLogin struct{ Reason string }

func (e *NeedsLogin) Error() string { return e.Reason }

// Account is the user's login to one server. It is safe for concurrent use, by several processes too.
type Account struct {
	server   *url.URL
	settings Settings
	reach    *reach
	file     file
	// held stands in for the file under client credentials, which can get a new token at any time.
	held atomic.Pointer[login]
	// changing holds a token while the login is being changed.
	changing chan struct{}
}

// NewAccount reads and writes nothing. A login belongs to a name and an address together,
// so two entries can use two accounts of one service, and no token follows a name to another address.
func NewAccount(dir, name string, server *url.URL, settings Settings) *Account {
	return &Account{
		server: server, settings: settings, reach: newReach(server, settings.Issuer, settings.MetadataURL),
		file: fileOf(dir, name, server.String()), changing: make(chan struct{}, 1),
	}
}

// Saved returns the access token as it is now, or "".
func (a *Account) Saved() string {
	saved, _ := a.load() // Renew reports a fault, if the server turns out to want a token
	return saved.AccessToken
}

// Token returns the access token to send, or "". It renews one that is about to expire.
func (a *Account) Token(ctx context.Context) string {
	saved, _ := a.load() // as in Saved
	if saved.AccessToken == "" || saved.RenewAt.IsZero() || time.Now().Before(saved.RenewAt) || !a.renewable(saved) {
		return saved.AccessToken
	}
	if token, err := a.Renew(ctx, saved.AccessToken, Challenge{}); err == nil {
		return token
	}
	return saved.AccessToken // it may still be good; if not, the server's refusal leads to the error
}

func (a *Account) renewable(saved login) bool {
	return saved.RefreshToken != "" || a.settings.ClientCredentials
}

// Renew returns a token to use in place of one that the server has refused, which may be "".
func (a *Account) Renew(ctx context.Context, refused string, challenge Challenge) (string, error) {
	saved, err := a.load()
	switch {
	case err != nil:
		return "", &NeedsLogin{fmt.Sprintf("its saved login cannot be used (%v)", err)}
	case a.settings.ClientCredentials:
	case saved.AccessToken != "" && saved.AccessToken != refused:
		return saved.AccessToken, nil
	case challenge.NeedsScope || !a.renewable(saved):
		return "", a.Refused(ctx, challenge)
	}
	saved, err = a.change(ctx, func(ctx context.Context, saved *login) error {
		switch {
		case saved.AccessToken != "" && saved.AccessToken != refused: // another call or process came first
			return nil
		case a.settings.ClientCredentials:
			return a.useClientCredentials(ctx, saved, challenge)
		}
		return a.refresh(ctx, saved)
	})
	if err == nil && saved.AccessToken == "" {
		err = a.Refused(ctx, challenge)
	}
	return saved.AccessToken, err
}

// Refused explains a refusal that no renewal mends, and notes the scopes that the next login must ask for.
func (a *Account) Refused(ctx context.Context, challenge Challenge) error {
	wanted := strings.Join(challenge.Scopes, " ")
	if a.settings.ClientCredentials {
		if challenge.NeedsScope {
			return fmt.Errorf("it needs the scope %q, which the client credentials did not get", wanted)
		}
		return errors.New("it does not accept the token that the client credentials get")
	}
	saved, err := a.load()
	if err == nil && len(a.settings.Scopes) == 0 && !containsAll(saved.WantedScopes, challenge.Scopes) {
		// Without the note, a login asks for the scopes that the server names at that time.
		_, _ = a.change(ctx, func(_ context.Context, saved *login) error {
			saved.WantedScopes = union(challenge.Scopes, saved.WantedScopes)
			return nil
		})
	}
	switch {
	case challenge.NeedsScope && len(a.settings.Scopes) > 0 && !containsAll(a.settings.Scopes, challenge.Scopes):
		return &NeedsLogin{fmt.Sprintf("it needs the scope %q, which must first be added to its oauth.scopes", wanted)}
	case challenge.NeedsScope && wanted != "":
		return &NeedsLogin{fmt.Sprintf("it needs a login with the scope %q", wanted)}
	case challenge.NeedsScope:
		return &NeedsLogin{"it needs a login with a wider scope"}
	case saved.ClientID != "":
		return &NeedsLogin{"its login has expired or was revoked"}
	}
	return &NeedsLogin{"it needs a login (HTTP 401 Unauthorized)"}
}

// Logout forgets the login, and asks its authorization server to revoke it.
// If existed is true the login is gone from here, and an error says that it was not revoked.
func (a *Account) Logout(ctx context.Context) (existed bool, err error) {
	if !a.file.exists() {
		return false, nil
	}
	unlock, err := a.file.lock(ctx)
	if err != nil {
		return false, err
	}
	saved, unreadable := a.file.read()
	err = a.file.remove()
	unlock()
	if err != nil || unreadable == nil && saved.ClientID == "" {
		return false, err
	}
	return true, a.revoke(ctx, saved)
}

// Wait returns when no change is in progress. A process that ended during a refresh would lose the new refresh token.
func (a *Account) Wait() {
	a.changing <- struct{}{}
	<-a.changing
}

func (a *Account) load() (login, error) {
	if !a.settings.ClientCredentials {
		return a.file.read()
	}
	if held := a.held.Load(); held != nil {
		return *held, nil
	}
	return login{}, nil
}

// change edits the login while no other call or process does. Once begun, the edit is finished and
// saved even if its caller has gone, since many authorization servers honour a refresh token only once.
func (a *Account) change(ctx context.Context, edit func(context.Context, *login) error) (login, error) {
	select {
	case a.changing <- struct{}{}:
	case <-ctx.Done():
		return login{}, context.Cause(ctx)
	}
	var saved login
	done := make(chan error, 1)
	go func() {
		defer func() { <-a.changing }()
		done <- a.editAndSave(ctx, &saved, edit)
	}()
	select {
	case err := <-done:
		return saved, err
	case <-ctx.Done():
		return login{}, context.Cause(ctx)
	}
}

func (a *Account) editAndSave(ctx context.Context, saved *login, edit func(context.Context, *login) error) error {
	// It takes no values from ctx, which may trace the MCP request that is waiting.
	detached, cancel := context.WithCancel(context.Background())
	defer cancel()
	if a.settings.ClientCredentials {
		defer context.AfterFunc(ctx, cancel)() // there is nothing to lose
		*saved, _ = a.load()
		err := edit(detached, saved)
		if err == nil {
			a.held.Store(new(*saved))
		}
		return err
	}
	unlock, err := a.file.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	*saved, _ = a.file.read() // only a new login gets here with a file that cannot be read, and replaces it
	if err := edit(detached, saved); err != nil {
		return err
	}
	return a.file.write(*saved)
}

// maxScopes bounds what a server can make us keep and ask for.
const maxScopes = 256

func union(lists ...[]string) (all []string) {
	for _, scope := range slices.Concat(lists...) {
		if len(all) < maxScopes && !slices.Contains(all, scope) {
			all = append(all, scope)
		}
	}
	return all
}

func containsAll(have, want []string) bool {
	return !slices.ContainsFunc(want, func(scope string) bool { return !slices.Contains(have, scope) })
}
