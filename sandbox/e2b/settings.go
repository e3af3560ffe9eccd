package e2b

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/sandboa/sandboa/internal/units"
	"github.com/sandboa/sandboa/sandbox"
)

const (
	defaultDomain   = "e2b.app"
	defaultLifetime = 300 * time.Second
	longestLifetime = 24 * time.Hour // of any of E2B's plans
	envdPort        = "49983"
)

var hostedDomains = []string{defaultDomain, "e2b.dev", "e2b.pro"}

type settings struct {
	template           string
	lifetime           time.Duration // whole seconds
	key, domain        string
	apiURL, sandboxURL string
	patience           time.Duration // how long E2B may be silent
}

func (s *settings) keys() map[string]any {
	return map[string]any{
		"template": &s.template, "lifetime": (*lifetime)(&s.lifetime),
		"api_key": &s.key, "domain": &s.domain, "api_url": &s.apiURL, "sandbox_url": &s.sandboxURL,
	}
}

func readSettings(config sandbox.Config) (settings, error) {
	s := settings{lifetime: defaultLifetime, patience: time.Minute}
	err := config.DecodeSettings(s.keys())
	if err != nil {
		return s, err
	}
	s.template = cmp.Or(s.template, "base")
	s.domain = cmp.Or(s.domain, os.Getenv("E2B_DOMAIN"), defaultDomain)
	s.apiURL = strings.TrimRight(cmp.Or(s.apiURL, os.Getenv("E2B_API_URL"), "https://api."+s.domain), "/")
	s.sandboxURL = strings.TrimRight(cmp.Or(s.sandboxURL, os.Getenv("E2B_SANDBOX_URL")), "/")
	if s.key == "" && isHome(s.apiURL) {
		s.key = os.Getenv("E2B_API_KEY")
	}
	s.key = strings.TrimSpace(s.key)

	// No value is shown, for it could be a key in the wrong place.
	switch {
	case !isDomain(s.domain):
		err = errors.New("E2B_DOMAIN or domain must be a host name, such as " + defaultDomain)
	case !isBaseURL(s.apiURL):
		err = errors.New("E2B_API_URL or api_url must be an http or https URL, with no user and no query")
	case s.sandboxURL != "" && !isBaseURL(s.sandboxURL):
		err = errors.New("E2B_SANDBOX_URL or sandbox_url must be an http or https URL, with no user and no query")
	case s.key == "" && !isHome(s.apiURL):
		err = errors.New(`the "api_url" or "domain" that is configured needs an "api_key": E2B_API_KEY goes only to E2B, E2B_API_URL or E2B_DOMAIN`)
	case s.key == "":
		err = errors.New(`E2B needs an API key: set E2B_API_KEY, or the sandbox's "api_key"`)
	case !consistsOf(s.key, "_-.~+/="):
		err = errors.New("the E2B API key has a character that no key has, such as a space or a quote; check E2B_API_KEY or api_key")
	}
	return s, err
}

// isHome reports whether the key in the environment is meant for a control plane: E2B's own, or one that the environment names.
func isHome(apiURL string) bool {
	return apiURL == strings.TrimRight(os.Getenv("E2B_API_URL"), "/") ||
		slices.ContainsFunc(append([]string{os.Getenv("E2B_DOMAIN")}, hostedDomains...), func(domain string) bool {
			return domain != "" && strings.EqualFold(apiURL, "https://api."+domain)
		})
}

type lifetime time.Duration

func (l *lifetime) UnmarshalJSON(text []byte) error {
	duration, err := units.Seconds(strings.Trim(string(text), `"`))
	if err != nil || duration < time.Second || duration > longestLifetime {
		return fmt.Errorf("give a number of seconds from 1 to %.0f", longestLifetime.Seconds())
	}
	*l = lifetime(duration.Round(time.Second))
	return nil
}

// envdURL is where a sandbox in the domain is reached. E2B's own domains have one host for all, which routes by headers.
func (s settings) envdURL(id, domain string) string {
	domain = cmp.Or(domain, s.domain)
	switch {
	case s.sandboxURL != "":
		return s.sandboxURL
	case slices.Contains(hostedDomains, domain):
		return "https://sandbox." + domain
	}
	return "https://" + envdPort + "-" + id + "." + domain
}

// labels is the metadata that E2B lists a sandbox with, where every value is text.
func labels(metadata map[string]any) map[string]string {
	texts := map[string]string{"createdBy": "sandboa"}
	for key, value := range metadata {
		if text, ok := value.(string); ok {
			texts[key] = text
		} else if text, err := json.Marshal(value); err == nil {
			texts[key] = string(text)
		}
	}
	return texts
}

// consistsOf reports whether text is not empty, and has only ASCII letters, digits and the marks.
func consistsOf(text, marks string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return !('a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune(marks, r))
	})
}

func isDomain(text string) bool { return consistsOf(text, ".-:") }

func isBaseURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" && u.User == nil && !strings.ContainsAny(text, "?#")
}
