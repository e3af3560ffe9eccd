package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

// User is the person who logs in.
type User struct {
	// Visit is given the web address to open, and the scopes that it asks for. It must not wait for the login.
	Visit func(address string, scopes []string) error
	// Pasted brings the address at which the browser ended, if that is on another computer. It may be nil.
	Pasted <-chan string
}

// Login takes the user through the authorization code flow, and saves the result.
// An earlier login stays until then. With client credentials it only checks that they get a token.
func (a *Account) Login(ctx context.Context, challenge Challenge, user User) error {
	if a.settings.ClientCredentials {
		_, err := a.Renew(ctx, "", challenge)
		return err
	}
	found, err := a.discover(ctx, challenge)
	if err != nil {
		return err
	}
	if !slices.Contains(found.CodeChallengeMethodsSupported, "S256") {
		return errors.New("its authorization server does not offer PKCE with S256, without which a login can be stolen")
	}
	if err := a.reach.checkEndpoint("login page", found.AuthorizationEndpoint); err != nil {
		return err
	}
	earlier, _ := a.load() // one that cannot be read is replaced
	next := found.newLogin()
	if !sameIssuer(earlier.Issuer, found.Issuer) {
		earlier.Scopes = nil
	}
	next.Scopes = a.scopesToAsk(found.scopes, earlier.WantedScopes, earlier.Scopes)
	// Alone, it would replace the default scopes that a request with none is given.
	if len(next.Scopes) > 0 && slices.Contains(found.ScopesSupported, "offline_access") {
		next.Scopes = union(next.Scopes, []string{"offline_access"})
	}

	back, err := listen(a.settings.RedirectURL, rand.Text())
	if err != nil {
		return err
	}
	defer back.close()
	if err := a.chooseClient(ctx, &next, earlier, found, back.address); err != nil {
		return err
	}
	verifier := oauth2.GenerateVerifier()
	request := oauth2.Config{ClientID: next.ClientID, RedirectURL: back.address, Scopes: next.Scopes, Endpoint: oauth2.Endpoint{AuthURL: found.AuthorizationEndpoint}}
	page, err := url.Parse(request.AuthCodeURL(back.state, oauth2.S256ChallengeOption(verifier), oauth2.SetAuthURLParam("resource", next.Resource)))
	if err != nil {
		return err
	}
	page.RawQuery = page.Query().Encode() // the endpoint's own query may hold quotes or spaces, and a program is given it
	if err := user.Visit(page.String(), next.Scopes); err != nil {
		return err
	}
	answer, err := back.await(ctx, user.Pasted)
	if err == nil {
		err = found.checkAnswer(answer)
	}
	if err == nil {
		err = a.grant(ctx, &next, url.Values{
			"grant_type": {"authorization_code"}, "code": {answer.Get("code")}, "code_verifier": {verifier}, "redirect_uri": {back.address},
		})
	}
	if err != nil {
		return err
	}
	_, err = a.change(ctx, func(_ context.Context, saved *login) error {
		*saved = next
		return nil
	})
	return err
}

// checkAnswer looks at the issuer first (RFC 9207), since even an error may come from another party.
func (found *authority) checkAnswer(answer url.Values) error {
	switch {
	case (answer.Has("iss") || found.AuthorizationResponseIssParameterSupported) && answer.Get("iss") != found.Issuer:
		return fmt.Errorf("the browser's answer does not come from %.200q, so it was not used", found.Issuer)
	case answer.Has("error"):
		return fmt.Errorf("the login was refused: %.300q", strings.TrimSuffix(answer.Get("error")+": "+answer.Get("error_description"), ": "))
	case answer.Get("code") == "":
		return errors.New("the browser's answer has no code")
	}
	return nil
}

// chooseClient follows the specification's order: a configured client, a metadata document, a new registration.
func (a *Account) chooseClient(ctx context.Context, next *login, earlier login, found *authority, redirect string) error {
	switch settings := a.settings; {
	case settings.ClientID != "":
		if earlier.ClientID == settings.ClientID && !sameIssuer(earlier.Issuer, found.Issuer) && settings.Issuer == "" && settings.MetadataURL == "" {
			return fmt.Errorf("its authorization server has changed from %.200q to %.200q; if the client belongs to the new one, name that in oauth.issuer",
				earlier.Issuer, found.Issuer)
		}
		a.useConfiguredClient(next, found)
		return nil
	case settings.ClientMetadataURL != "" && found.ClientIDMetadataDocumentSupported:
		next.ClientID, next.AuthMethod = settings.ClientMetadataURL, noSecret
		return nil
	case found.RegistrationEndpoint == "":
		return errors.New("its authorization server does not register new clients; " + registerByHand)
	}
	method := noSecret
	if supported := found.TokenEndpointAuthMethodsSupported; len(supported) > 0 && !slices.Contains(supported, noSecret) {
		method = found.secretMethod()
	}
	grants := []string{"authorization_code"}
	if len(found.GrantTypesSupported) == 0 || slices.Contains(found.GrantTypesSupported, "refresh_token") {
		grants = append(grants, "refresh_token")
	}
	client, err := oauthex.RegisterClient(ctx, found.RegistrationEndpoint, &oauthex.ClientRegistrationMetadata{
		ClientName: "sandboa", ApplicationType: "native", RedirectURIs: []string{redirect}, TokenEndpointAuthMethod: method,
		GrantTypes: grants, ResponseTypes: []string{"code"}, Scope: strings.Join(next.Scopes, " "),
	}, a.reach.client())
	if err != nil {
		// The SDK's error can go on to quote the response, with a secret in it.
		text, _, _ := strings.Cut(withoutAddress(err), "{")
		return fmt.Errorf("its authorization server did not register sandboa (%.300q); %s", text, registerByHand)
	}
	next.ClientID, next.ClientSecret, next.AuthMethod = client.ClientID, client.ClientSecret, cmp.Or(client.TokenEndpointAuthMethod, method)
	return nil
}

const registerByHand = "register an application with the service, and set oauth.clientId and oauth.callbackPort"
