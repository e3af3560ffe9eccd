package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

const (
	secretInBody   = "client_secret_post"
	secretInHeader = "client_secret_basic"
	noSecret       = "none"

	// A token is renewed this long before it expires, or after nine tenths of its life if that is later.
	renewalMargin = time.Minute
)

// denial is a token endpoint's refusal.
type denial struct{ code, text string }

func (d *denial) Error() string { return d.text }

// secretOf gives the configured secret only to a login that was made with it, whose endpoints were checked for that.
func (a *Account) secretOf(saved login) string {
	if saved.ClientID == a.settings.ClientID && saved.AuthMethod != noSecret {
		return a.settings.ClientSecret
	}
	return saved.ClientSecret
}

// grant asks the token endpoint for tokens, and puts them in saved.
func (a *Account) grant(ctx context.Context, saved *login, form url.Values) error {
	form.Set("resource", saved.Resource)
	// Of oauth2's requests only this one takes further parameters, and grant_type is among them.
	request := clientcredentials.Config{
		ClientID: saved.ClientID, ClientSecret: a.secretOf(*saved), TokenURL: saved.TokenURL, EndpointParams: form, AuthStyle: oauth2.AuthStyleInParams,
	}
	if saved.AuthMethod == secretInHeader {
		request.AuthStyle = oauth2.AuthStyleInHeader
	}
	token, err := request.Token(context.WithValue(ctx, oauth2.HTTPClient, a.reach.client()))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return denialOf(refusal, request.ClientSecret, saved.RefreshToken, saved.AccessToken, form.Get("code"), form.Get("code_verifier"))
	}
	if err != nil {
		return fmt.Errorf("its authorization server gave no token: %s", withoutAddress(err))
	}
	saved.AccessToken, saved.RefreshToken, saved.RenewAt = token.AccessToken, cmp.Or(token.RefreshToken, saved.RefreshToken), time.Time{}
	if !token.Expiry.IsZero() {
		saved.RenewAt = token.Expiry.Add(-min(renewalMargin, time.Until(token.Expiry)/10)).UTC()
	}
	if granted, _ := token.Extra("scope").(string); granted != "" {
		saved.Scopes = validScopes(strings.Fields(granted))
	}
	return nil
}

// denialOf leaves out the response's body, and the secrets that its description may quote.
func denialOf(refusal *oauth2.RetrieveError, secrets ...string) error {
	said := strings.TrimSuffix(refusal.ErrorCode+": "+refusal.ErrorDescription, ": ")
	for _, secret := range secrets {
		if secret != "" {
			said = strings.ReplaceAll(said, secret, "[redacted]")
		}
	}
	text := fmt.Sprintf("its authorization server answered HTTP %d", refusal.Response.StatusCode)
	if said != "" {
		text += fmt.Sprintf(", %.300q", said)
	}
	return &denial{refusal.ErrorCode, text}
}

// refresh leaves no tokens in saved if the login is over. A passing failure costs nothing.
func (a *Account) refresh(ctx context.Context, saved *login) error {
	if saved.RefreshToken == "" {
		return &NeedsLogin{"its login has expired or was revoked"}
	}
	if err := a.file.write(*saved); err != nil { // the refresh token must not be spent if its successor cannot be kept
		return err
	}
	err := a.grant(ctx, saved, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {saved.RefreshToken}})
	refusal, refused := errors.AsType[*denial](err)
	switch {
	case err == nil:
		return nil
	case refused && refusal.code == "invalid_grant":
		saved.AccessToken, saved.RefreshToken = "", ""
		return nil
	case refused && !slices.Contains([]string{"", "server_error", "temporarily_unavailable", "too_many_requests", "slow_down"}, refusal.code):
		return &NeedsLogin{"its login was not renewed: " + refusal.text}
	}
	return fmt.Errorf("its login could not be renewed just now: %w", err)
}

func (a *Account) useClientCredentials(ctx context.Context, saved *login, challenge Challenge) error {
	if saved.TokenURL == "" {
		found, err := a.discover(ctx, challenge)
		if err != nil {
			return err
		}
		*saved = found.newLogin()
		saved.Scopes = found.scopes
		a.useConfiguredClient(saved, found)
	}
	saved.Scopes = a.scopesToAsk(saved.Scopes, challenge.Scopes)
	form := url.Values{}
	if len(saved.Scopes) > 0 {
		form.Set("scope", strings.Join(saved.Scopes, " "))
	}
	return a.grant(ctx, saved, form)
}

// scopesToAsk never goes beyond the scopes that the user has set.
func (a *Account) scopesToAsk(suggested ...[]string) []string {
	if len(a.settings.Scopes) > 0 {
		return union(a.settings.Scopes)
	}
	return union(suggested...)
}

func (found *authority) newLogin() login {
	return login{Resource: found.resource, Issuer: found.Issuer, TokenURL: found.TokenEndpoint, RevocationURL: found.RevocationEndpoint}
}

func (a *Account) useConfiguredClient(saved *login, found *authority) {
	saved.ClientID, saved.AuthMethod = a.settings.ClientID, noSecret
	if a.settings.ClientSecret != "" {
		saved.AuthMethod = found.secretMethod()
	}
}

func (found *authority) secretMethod() string {
	if slices.Contains(found.TokenEndpointAuthMethodsSupported, secretInBody) {
		return secretInBody
	}
	return secretInHeader // the default of RFC 8414
}

// revoke follows RFC 7009. To revoke a refresh token should end its access tokens too, but need not.
func (a *Account) revoke(ctx context.Context, saved login) error {
	var failure error
	for _, token := range [][2]string{{"refresh_token", saved.RefreshToken}, {"access_token", saved.AccessToken}} {
		if kind, value := token[0], token[1]; value != "" && saved.RevocationURL != "" {
			failure = cmp.Or(failure, a.revokeToken(ctx, saved, url.Values{"token": {value}, "token_type_hint": {kind}}))
		}
	}
	return failure
}

func (a *Account) revokeToken(ctx context.Context, saved login, form url.Values) error {
	secret := a.secretOf(saved)
	if saved.AuthMethod != secretInHeader {
		form.Set("client_id", saved.ClientID)
		if secret != "" {
			form.Set("client_secret", secret)
		}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, saved.RevocationURL, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if saved.AuthMethod == secretInHeader {
		request.SetBasicAuth(url.QueryEscape(saved.ClientID), url.QueryEscape(secret))
	}
	response, err := a.reach.client().Do(request)
	if err != nil {
		return errors.New(withoutAddress(err))
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("its authorization server answered HTTP %d", response.StatusCode)
	}
	return nil
}
