package gateway

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/gateway/internal/link"
	"github.com/sandboa/sandboa/gateway/internal/oauth"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// maxLearned is how many tokens and headers are kept to be blanked out. Older ones have long expired.
const maxLearned = 64

// credentials adds a server's headers and token to the requests for its origin, and to no other.
// When the server refuses them it renews them and tries once more, which is safe since a refused request has had no effect.
type credentials struct {
	server  Server
	origin  *url.URL
	account *oauth.Account
	helper  *headersHelper
	secrets secrets
	// probing sends no token, and only notes how the server asks for one.
	probing bool

	lock             sync.Mutex
	learned          []string // the secrets that are not in the configuration, oldest first
	tokens           []string // those of them that are sent as Authorization
	challenge        oauth.Challenge
	ownAuthorization bool
	needsLogin       error  // why the latest request was refused, if only a login helps
	refusedToken     string // the saved token at that time
}

// newCredentials returns ones that hold only the secrets, for a server that is not on HTTP.
func newCredentials(server Server, loginDir string) *credentials {
	c := &credentials{server: server}
	c.secrets = secrets{configured: secretsOf(server), learned: func() []string {
		c.lock.Lock()
		defer c.lock.Unlock()
		return slices.Clone(c.learned)
	}}
	if server.URL != "" && server.Err == nil {
		c.origin, _ = url.Parse(server.URL) // it has been checked
		c.account, c.helper = newAccount(server, loginDir), newHeadersHelper(server)
	}
	return c
}

func (c *credentials) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != c.origin.Scheme || !strings.EqualFold(request.URL.Host, c.origin.Host) {
		return http.DefaultTransport.RoundTrip(request)
	}
	ctx := request.Context()
	helped, err := c.helper.current(ctx, nil)
	if err != nil {
		return nil, &link.Unauthorized{Err: err}
	}
	var token string
	var helpedAgain bool
	renewals := 0
	for {
		attempt := c.withHeaders(request, helped)
		usesLogin := attempt.Header.Get("Authorization") == ""
		if usesLogin && !c.probing && token == "" {
			token = c.account.Token(ctx)
		}
		if usesLogin && token != "" {
			c.learn(token, true)
			attempt.Header.Set("Authorization", "Bearer "+token)
		}
		response, err := http.DefaultTransport.RoundTrip(attempt)
		if err != nil {
			return nil, err
		}
		challenge := oauth.ChallengeIn(response)
		c.noteAnswer(challenge, usesLogin)
		switch {
		case c.probing:
			return response, nil
		case helped != nil && !helpedAgain && (challenge.Made || response.StatusCode == http.StatusForbidden):
			_ = response.Body.Close()
			helpedAgain = true
			helped, err = c.helper.current(ctx, helped)
		case !challenge.Made || !usesLogin:
			return response, nil
		case renewals == 0, renewals == 1 && challenge.NeedsScope: // client credentials may need a token, and then a wider one
			_ = response.Body.Close()
			renewals++
			token, err = c.account.Renew(ctx, token, challenge)
		default:
			_ = response.Body.Close()
			err = c.account.Refused(ctx, challenge)
		}
		if err != nil {
			return nil, &link.Unauthorized{Err: c.withRemedy(err)}
		}
	}
}

// withHeaders returns a copy to send. The protocol's own headers come first, then the helper's, then the configured ones.
func (c *credentials) withHeaders(request *http.Request, helped *helperHeaders) *http.Request {
	attempt := request.Clone(request.Context())
	if request.GetBody != nil {
		attempt.Body, _ = request.GetBody() // it is in memory
	}
	add := func(name, value string) {
		if attempt.Header.Get(name) == "" {
			attempt.Header.Set(name, value)
		}
	}
	if helped != nil {
		for name, value := range *helped {
			c.learn(lastWord(value), strings.EqualFold(name, "Authorization"))
			add(name, value)
		}
	}
	for name, value := range c.server.Headers {
		add(name, value)
	}
	return attempt
}

func (c *credentials) noteAnswer(challenge oauth.Challenge, usesLogin bool) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.ownAuthorization = !usesLogin
	if challenge.Made {
		c.challenge = challenge
	} else {
		c.needsLogin = nil
	}
}

// withRemedy adds the command to an error that a login mends.
func (c *credentials) withRemedy(err error) error {
	if _, ok := errors.AsType[*oauth.NeedsLogin](err); !ok {
		return err
	}
	err = fmt.Errorf("%w; the user must run `%s` in a terminal", err, cmp.Or(c.server.LoginCommand, "sandboa login "+c.server.Name))
	saved := c.account.Saved()
	c.lock.Lock()
	defer c.lock.Unlock()
	c.needsLogin, c.refusedToken = err, saved
	return err
}

// missingLogin returns nil unless the server's latest answer was a demand for a login.
func (c *credentials) missingLogin() error {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.needsLogin
}

// loggedInSince reports, once, that the user has logged in since the server asked for that.
func (c *credentials) loggedInSince() bool {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.needsLogin == nil {
		return false
	}
	before := c.refusedToken
	c.refusedToken = c.account.Saved()
	return c.refusedToken != before
}

func (c *credentials) learn(secret string, isToken bool) {
	keep := func(list []string) []string {
		if len(secret) < minSecretBytes || slices.Contains(list, secret) {
			return list
		}
		return append(list[max(0, len(list)+1-maxLearned):], secret)
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	c.learned = keep(c.learned)
	if isToken {
		c.tokens = keep(c.tokens)
	}
}

// Conceal blanks the tokens out of a result, since some tools show the request that they were sent.
func (c *credentials) Conceal(result rawjson.Value) rawjson.Value {
	c.lock.Lock()
	tokens := slices.Clone(c.tokens)
	c.lock.Unlock()
	quoted := slices.DeleteFunc(tokens, func(token string) bool {
		// JSON may escape a token's signs, but no encoder escapes its letters and digits.
		parts := strings.FieldsFunc(token, func(r rune) bool { return strings.ContainsRune(`/+=<>&'"\`, r) })
		return slices.ContainsFunc(parts, func(part string) bool { return !bytes.Contains(result, []byte(part)) })
	})
	if len(quoted) == 0 {
		return result
	}
	return rawjson.MapStrings(result, secrets{configured: quoted}.scrub)
}

// wait returns when no renewal is in progress.
func (c *credentials) wait() {
	if c.account != nil {
		c.account.Wait()
	}
}
