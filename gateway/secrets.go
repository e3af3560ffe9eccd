package gateway

import (
	"errors"
	"net/url"
	"slices"
	"strings"
)

// minSecretBytes keeps values such as "1" and "debug" from being blanked out of every message.
const minSecretBytes = 6

// maxErrorBytes is how much is kept of what a server says about a failure.
const maxErrorBytes = 64 << 10

// secrets stay out of logs and errors.
type secrets struct {
	configured []string
	// learned, if set, returns those that have come from a login or a helper.
	learned func() []string
}

// all has the longest first, since one may hold another.
func (s secrets) all() []string {
	all := slices.Clone(s.configured)
	if s.learned != nil {
		all = append(all, s.learned()...)
	}
	slices.SortFunc(all, func(a, b string) int { return len(b) - len(a) })
	return all
}

func secretsOf(server Server) []string {
	found := []string{server.OAuth.ClientSecret}
	for name, value := range server.Env {
		if name == "workspaceFolder" { // a helper's, and no secret
			continue
		}
		found = append(found, strings.Split(value, "\n")...)
		found = append(found, urlSecrets(value)...)
	}
	for _, value := range server.Headers {
		found = append(found, value, lastWord(value))
	}
	for i, argument := range server.Args {
		flag, value, joined := strings.Cut(argument, "=")
		if !joined && i+1 < len(server.Args) {
			value = server.Args[i+1]
		}
		if namesSecret(flag) {
			found = append(found, value, lastWord(value))
		}
		found = append(found, urlSecrets(argument)...)
	}
	return slices.DeleteFunc(append(found, urlSecrets(server.URL)...), func(s string) bool { return len(s) < minSecretBytes })
}

// lastWord is the credential in "Bearer TOKEN" or "X-Key:TOKEN".
func lastWord(value string) string { return value[strings.LastIndexAny(value, " :")+1:] }

func namesSecret(flag string) bool {
	return slices.ContainsFunc([]string{"key", "token", "secret", "password", "header"}, func(word string) bool {
		return strings.HasSuffix(strings.ToLower(flag), word)
	})
}

func urlSecrets(address string) []string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return nil
	}
	password, given := u.User.Password()
	if !given {
		password = u.User.Username() // a token on its own
	}
	found := []string{address, password, u.RawQuery}
	for _, values := range u.Query() {
		found = append(found, values...)
	}
	return found
}

func (s secrets) scrub(text string) string {
	for _, secret := range s.all() {
		text = strings.ReplaceAll(text, secret, "[redacted]")
	}
	return text
}

// explain gives the text of an error that is safe to log or to show a model.
func (s secrets) explain(err error) string {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // some services put a key in the address
	}
	text := err.Error()
	if len(text) <= maxErrorBytes {
		return s.scrub(text)
	}
	text = s.scrub(text[:maxErrorBytes])
	if all := s.all(); len(all) > 0 { // the cut may have left the start of one
		text = text[:max(0, len(text)-len(all[0]))]
	}
	return strings.ToValidUTF8(text, "") + "..."
}
