package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/sandboa/sandboa/internal/lazy"
)

const maxMetadataBytes = 1 << 20

// Challenge is a server's demand for a token.
type Challenge struct {
	// Made is false in the zero value, which stands for a server that has asked for nothing.
	Made bool
	// NeedsScope tells that the token was good, but does not allow this request.
	NeedsScope  bool
	Scopes      []string
	MetadataURL string
}

// ChallengeIn reads a response's demand for a token, if it makes one.
func ChallengeIn(response *http.Response) Challenge {
	if response.StatusCode != http.StatusUnauthorized && response.StatusCode != http.StatusForbidden {
		return Challenge{}
	}
	var c Challenge
	offers, _ := oauthex.ParseWWWAuthenticate(response.Header.Values("WWW-Authenticate")) // without it, the well-known addresses remain
	if i := slices.IndexFunc(offers, func(offer oauthex.Challenge) bool { return offer.Scheme == "bearer" }); i >= 0 {
		params := offers[i].Params
		c = Challenge{NeedsScope: params["error"] == "insufficient_scope", Scopes: validScopes(strings.Fields(params["scope"])), MetadataURL: params["resource_metadata"]}
	}
	c.Made = c.NeedsScope || response.StatusCode == http.StatusUnauthorized
	return c
}

var scopeToken = lazy.Regexp(`^[!#-\[\]-~]{1,200}$`) // RFC 6749, section 3.3

func validScopes(scopes []string) []string {
	return union(slices.DeleteFunc(scopes, func(scope string) bool { return !scopeToken().MatchString(scope) }))
}

// authority is where, and for what, a server's tokens are issued.
type authority struct {
	*oauthex.AuthServerMeta
	resource string
	scopes   []string // those that the server suggests
}

func (a *Account) discover(ctx context.Context, challenge Challenge) (*authority, error) {
	if a.server.Scheme != "https" && !isLoopback(a.server.Hostname()) {
		return nil, errors.New("its URL is not https://, so a token could be read on the way")
	}
	described, err := a.describeResource(ctx, challenge)
	if err != nil && a.settings.Issuer == "" && a.settings.MetadataURL == "" {
		return nil, err
	}
	found := &authority{resource: a.origin() + strings.TrimSuffix(a.server.EscapedPath(), "/"), scopes: challenge.Scopes}
	issuer := a.origin() // as in the revision 2025-03-26, which has no metadata of the resource
	if described != nil {
		found.resource, issuer = described.Resource, described.AuthorizationServers[0]
		if len(found.scopes) == 0 {
			found.scopes = validScopes(described.ScopesSupported)
		}
	}
	if found.AuthServerMeta, err = a.describeIssuer(ctx, cmp.Or(a.settings.Issuer, issuer)); err != nil {
		return nil, err
	}
	switch {
	case found.AuthServerMeta != nil:
	case described != nil || a.settings.Issuer != "" || a.settings.MetadataURL != "":
		return nil, fmt.Errorf("its authorization server %.200q publishes no metadata; give the document's address in oauth.authServerMetadataUrl",
			cmp.Or(a.settings.MetadataURL, a.settings.Issuer, issuer))
	case !challenge.Made:
		return nil, errors.New("it neither asks for a login nor says where to log in")
	default: // that revision's default addresses
		found.AuthServerMeta = &oauthex.AuthServerMeta{
			Issuer: issuer, AuthorizationEndpoint: issuer + "/authorize", TokenEndpoint: issuer + "/token", RegistrationEndpoint: issuer + "/register",
			CodeChallengeMethodsSupported: []string{"S256"},
		}
	}
	return found, cmp.Or(a.reach.checkEndpoint("token endpoint", found.TokenEndpoint), a.checkSecretMayGo(found.Issuer))
}

func (a *Account) origin() string { return a.server.Scheme + "://" + strings.ToLower(a.server.Host) }

// describeResource returns nil if the server publishes no metadata.
func (a *Account) describeResource(ctx context.Context, challenge Challenge) (*oauthex.ProtectedResourceMetadata, error) {
	root := a.origin() + "/.well-known/oauth-protected-resource"
	path := a.server.EscapedPath()
	var failure error
	for _, address := range slices.Compact([]string{challenge.MetadataURL, root + path, root + strings.TrimSuffix(path, "/"), root}) {
		if address == "" {
			continue
		}
		described, err := fetch[oauthex.ProtectedResourceMetadata](ctx, a.reach, address)
		switch {
		case described == nil || described.Resource == "":
			failure = cmp.Or(failure, err)
		case !a.isPartOf(described.Resource): // it would be given a token that is good at another server
			failure = cmp.Or(failure, fmt.Errorf("its metadata describes another server, %.200q; if that is its real address, use it as the url", described.Resource))
		case len(described.AuthorizationServers) == 0:
			return nil, errors.New("its metadata names no authorization server")
		default:
			return described, nil
		}
	}
	return nil, failure
}

// isPartOf reports whether a resource is the server's own address, or one above it at the same origin.
func (a *Account) isPartOf(resource string) bool {
	address, err := url.Parse(resource)
	if err != nil || address.Scheme != a.server.Scheme || !strings.EqualFold(address.Hostname(), a.server.Hostname()) || port(address) != port(a.server) {
		return false
	}
	return strings.HasPrefix(a.server.Path+"/", strings.TrimSuffix(address.Path, "/")+"/")
}

func port(address *url.URL) string {
	if address.Scheme == "https" {
		return cmp.Or(address.Port(), "443")
	}
	return cmp.Or(address.Port(), "80")
}

// describeIssuer returns nil if the authorization server publishes no metadata.
func (a *Account) describeIssuer(ctx context.Context, issuer string) (*oauthex.AuthServerMeta, error) {
	if a.settings.MetadataURL != "" {
		described, err := fetch[oauthex.AuthServerMeta](ctx, a.reach, a.settings.MetadataURL)
		if described != nil && a.settings.Issuer != "" && !sameIssuer(described.Issuer, issuer) {
			return nil, fmt.Errorf("oauth.authServerMetadataUrl describes %.200q, which is not oauth.issuer", described.Issuer)
		}
		return described, err
	}
	if err := a.reach.checkEndpoint("authorization server", issuer); err != nil {
		return nil, err
	}
	// The SDK's search refuses a private address that the user has named, and a server that has only client credentials.
	address, _ := url.Parse(issuer) // it has been checked
	origin, path := address.Scheme+"://"+address.Host, strings.TrimSuffix(address.EscapedPath(), "/")
	const oauth, openID = "/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"
	var failure error
	for _, place := range slices.Compact([]string{origin + oauth + path, origin + openID + path, origin + path + openID}) {
		described, err := fetch[oauthex.AuthServerMeta](ctx, a.reach, place)
		switch {
		case described == nil || described.Issuer == "":
			failure = cmp.Or(failure, err)
		case !sameIssuer(described.Issuer, issuer):
			failure = cmp.Or(failure, fmt.Errorf("the metadata of its authorization server %.200q describes another one, %.200q", issuer, described.Issuer))
		default:
			return described, nil
		}
	}
	return nil, failure
}

func sameIssuer(a, b string) bool { return strings.TrimSuffix(a, "/") == strings.TrimSuffix(b, "/") }

// checkSecretMayGo keeps a server's metadata from choosing who is sent the user's client secret.
func (a *Account) checkSecretMayGo(issuer string) error {
	address, err := url.Parse(issuer)
	if a.settings.ClientSecret == "" || a.settings.MetadataURL != "" || err == nil && a.reach.isNamed(address.Hostname()) {
		return nil
	}
	return fmt.Errorf("it wants the client secret sent to %.200q; if that is who issued the secret, name it in the server's oauth.issuer", issuer)
}

// fetch returns nil, and no error, if the address has no such document.
func fetch[T any](ctx context.Context, r *reach, address string) (*T, error) {
	if err := r.checkEndpoint("metadata at", address); err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := r.client().Do(request)
	if err != nil {
		return nil, fmt.Errorf("its metadata cannot be fetched: %s", withoutAddress(err))
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusInternalServerError {
		return nil, fmt.Errorf("its metadata cannot be fetched: HTTP %d", response.StatusCode)
	}
	document := new(T)
	found := response.StatusCode == http.StatusOK && json.NewDecoder(io.LimitReader(response.Body, maxMetadataBytes)).Decode(document) == nil
	if !found { // some sites answer every address with their front page
		return nil, nil
	}
	return document, nil
}

// withoutAddress gives an error's text without its URL, whose path may hold a key.
func withoutAddress(err error) string {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	return err.Error()
}
