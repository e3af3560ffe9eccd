package openapi

import (
	"bytes"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// secrets are the spellings of the credentials, longest first. APIs repeat them in errors and in links to the next page.
type secrets [][]byte

const redacted = "[redacted]"

// secretsOf picks the settings that the document or their own names mark as credentials.
// The others, such as a version that is a date, may well be in honest data.
func secretsOf(options Options, d *document) (all secrets) {
	var declared []string
	if d != nil {
		for _, scheme := range d.root.get("components").get("securitySchemes").members() {
			declared = append(declared, strings.ToLower(scheme.get("name").text()))
		}
	}
	consider := func(name, value string) {
		name = strings.ToLower(name)
		if slices.Contains(declared, name) || slices.ContainsFunc([]string{"auth", "key", "token", "secret", "pass", "cookie", "session", "sig", "credential"},
			func(word string) bool { return strings.Contains(name, word) }) {
			all.addWithParts(name, strings.TrimSpace(value))
		}
	}
	for _, settings := range []map[string]string{options.Headers, options.Query} {
		for name, value := range settings {
			consider(name, value)
		}
	}
	if base, err := url.Parse(options.BaseURL); err == nil {
		for name, values := range base.Query() {
			consider(name, values[0])
		}
		if base.User != nil {
			password, _ := base.User.Password()
			consider("authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(base.User.Username()+":"+password)))
		}
	}
	slices.SortFunc(all, func(a, b []byte) int { return len(b) - len(a) })
	return all
}

func (s *secrets) addWithParts(name, value string) {
	scheme, token, hasScheme := strings.Cut(value, " ")
	switch {
	case name == "cookie":
		for cookie := range strings.SplitSeq(value, ";") {
			_, content, _ := strings.Cut(cookie, "=")
			s.add(content)
		}
	case hasScheme && strings.Contains(name, "auth"):
		s.add(token)
		if decoded, err := base64.StdEncoding.DecodeString(token); err == nil && strings.EqualFold(scheme, "basic") {
			user, password, _ := strings.Cut(string(decoded), ":")
			s.add(password)
			if len(password) <= 1 { // then the user's name is the key
				s.add(user)
			}
		}
	}
	s.add(value)
}

func (s *secrets) add(secret string) {
	const minBytes = 8 // a shorter one would be found in honest data
	if len(secret) < minBytes {
		return
	}
	for _, spelling := range []string{secret, strictly(secret), url.QueryEscape(secret)} {
		if !slices.ContainsFunc(*s, func(known []byte) bool { return string(known) == spelling }) {
			*s = append(*s, []byte(spelling))
		}
	}
}

func (s secrets) replace(text []byte) []byte {
	for _, secret := range s {
		if bytes.Contains(text, secret) {
			text = bytes.ReplaceAll(text, secret, []byte(redacted))
		}
	}
	return text
}

// hide takes the secrets out of a text. If that is JSON, it stays so, and escapes do not disguise them.
func (s secrets) hide(text []byte) []byte {
	if len(s) == 0 {
		return text
	}
	value, err := rawjson.Parse(text)
	if err != nil {
		return s.replace(text)
	}
	var out []byte
	copied := 0
	for at := 0; at < len(value); at++ {
		if value[at] != '"' {
			continue
		}
		start := at
		for at++; value[at] != '"'; at++ {
			if value[at] == '\\' {
				at++
			}
		}
		content := value[start : at+1].Text()
		if hidden := s.replace(content); !bytes.Equal(hidden, content) {
			out, copied = append(append(out, value[copied:start]...), rawjson.Quote(string(hidden))...), at+1
		}
	}
	if out == nil {
		return text
	}
	return append(out, value[copied:]...)
}
