package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync"

	"github.com/sandboa/sandboa/gateway/internal/link"
	"github.com/sandboa/sandboa/gateway/internal/oauth"
	"github.com/sandboa/sandboa/internal/statedir"
)

// OAuth has the settings of a server's login. With the zero value, sandboa
// finds the authorization server and the scopes, and registers itself as a client.
type OAuth struct {
	// ClientID and ClientSecret are those of a client that was registered by hand. A public client has no secret.
	ClientID     string
	ClientSecret string
	// ClientMetadataURL is the https address of a client ID metadata document, for authorization servers that take one.
	ClientMetadataURL string
	// ClientCredentials gets tokens with ClientID and ClientSecret alone: no user logs in, and nothing is saved.
	ClientCredentials bool
	// Scopes, if set, are asked for in place of those that the server names.
	Scopes []string
	// Issuer names the authorization server, and MetadataURL its metadata document. One of them is needed
	// if that is on another host than the server, and either is to be sent ClientSecret or has a private address.
	Issuer      string
	MetadataURL string
	// RedirectURL is the loopback address to which the browser returns. The default has a free port.
	RedirectURL string
}

// LoginOptions configure [Login].
type LoginOptions struct {
	// Visit is given the web address that the user must open, and the scopes that it asks for.
	// It must not wait for the login. Only client credentials do without it.
	Visit func(address string, scopes []string) error
	// Pasted, if set, brings the address at which the browser ended, for a browser on another computer.
	Pasted <-chan string
	// Dir is as [ClientOptions.LoginDir].
	Dir string
}

// Login logs the user in to a server on HTTP, and saves the login for every [Client], running ones too.
// It waits for the user until ctx ends. If it fails, an earlier login stays.
func Login(ctx context.Context, server Server, options LoginOptions) error {
	server.Err = cmp.Or(server.Err, server.OAuth.check())
	if err := server.checkForLogin(); err != nil {
		return err
	}
	if options.Visit == nil && !server.OAuth.ClientCredentials {
		return errors.New("LoginOptions.Visit is not set")
	}
	c := newCredentials(server, options.Dir)
	challenge, err := c.probe(ctx)
	if err == nil {
		err = c.account.Login(ctx, challenge, oauth.User{Visit: options.Visit, Pasted: options.Pasted})
	}
	c.account.Wait()
	if ctx.Err() != nil && err != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		return fmt.Errorf("MCP server %q: %s", server.Name, c.secrets.explain(err))
	}
	return nil
}

// Logout deletes a server's saved login from dir, which is as [ClientOptions.LoginDir], and asks its authorization
// server to revoke it. If existed is true the login is deleted, and an error says that it was not revoked.
func Logout(ctx context.Context, server Server, dir string) (existed bool, err error) {
	server.Err = nil // a variable that is not set must not keep a login alive
	if err := server.checkForLogin(); err != nil {
		return false, err
	}
	return newAccount(server, dir).Logout(ctx)
}

func (s Server) checkForLogin() error {
	err := cmp.Or(s.Err, s.check())
	if err == nil && s.URL == "" {
		err = errors.New("only a server with a URL has a login")
	}
	if err != nil {
		return fmt.Errorf("MCP server %q: %w", s.Name, err)
	}
	return nil
}

func (o OAuth) check() error {
	document, err := url.Parse(o.ClientMetadataURL)
	switch {
	case o.ClientSecret != "" && o.ClientID == "":
		return errors.New("its OAuth client has a secret and no id")
	case o.ClientCredentials && o.ClientSecret == "":
		return errors.New("client credentials need a client id and a client secret")
	case o.ClientMetadataURL != "" && (err != nil || document.Scheme != "https" || len(document.Path) < 2):
		return errors.New("the address of a client metadata document must start with https:// and have a path")
	}
	return nil
}

func newAccount(server Server, dir string) *oauth.Account {
	if dir == "" {
		dir, _ = statedir.Path(statedir.Logins) // with none, the account has no login and says so when it is to save one
	}
	address, _ := url.Parse(server.URL) // it has been checked
	return oauth.NewAccount(dir, server.Name, address, oauth.Settings(server.OAuth))
}

// probe connects without a token, to hear how the server asks for one. Some ask only when a tool is called.
func (c *credentials) probe(ctx context.Context) (oauth.Challenge, error) {
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c.probing = true
	l, err := link.Dial(ctx, link.Options{
		URL: c.server.URL, Credentials: c, Client: implementation(), Workers: &workers, ListChanged: func() {}, Lost: func(*link.Link, error) {},
	})
	if err == nil {
		for range l.Items(ctx, link.Tools) {
			break // only a challenge matters
		}
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	switch {
	case c.ownAuthorization:
		return oauth.Challenge{}, errors.New("its URL, headers or headersHelper give it an Authorization header, which is used in place of a login; remove that first")
	case c.challenge.Made:
		return c.challenge, nil
	}
	return oauth.Challenge{}, err
}
