package e2b

import (
	"strings"
	"testing"

	"github.com/sandboa/sandboa/sandbox"
)

func TestAddresses(t *testing.T) {
	t.Setenv("E2B_API_KEY", "e2b_1\n")
	for _, c := range []struct{ variable, settings, answered, api, envd string }{
		{"", `{}`, "", "https://api.e2b.app", "https://sandbox.e2b.app"},
		{"own.test", `{}`, "", "https://api.own.test", "https://49983-id.own.test"},
		{"own.test", `{"domain": "set.test", "api_key": "e2b_1"}`, "", "https://api.set.test", "https://49983-id.set.test"},
		{"", `{}`, "cluster.test", "https://api.e2b.app", "https://49983-id.cluster.test"},
		{"", `{"api_key": "e2b_1", "apiUrl": "http://a.test/x/", "sandbox_url": "http://b.test:1/"}`, "cluster.test", "http://a.test/x", "http://b.test:1"},
	} {
		t.Setenv("E2B_DOMAIN", c.variable)
		s, err := readSettings(sandbox.Config{Settings: []byte(c.settings)})
		if envd := s.envdURL("id", c.answered); err != nil || s.key != "e2b_1" || s.apiURL != c.api || envd != c.envd {
			t.Errorf("%+v gave %s, %s, %v", c, s.apiURL, envd, err)
		}
	}
}

func TestTheEnvironmentsKeyStaysAtHome(t *testing.T) {
	t.Setenv("E2B_API_KEY", "e2b_1")
	t.Setenv("E2B_DOMAIN", "own.test")
	for _, c := range []struct {
		variable, settings string
		sent               bool
	}{
		{"", `{"domain": "e2b.dev"}`, true},
		{"", `{"domain": "own.test"}`, true},
		{"", `{"api_url": "https://API.e2b.app/"}`, true},
		{"http://a.test/x/", `{"api_url": "http://a.test/x"}`, true},
		{"http://a.test/x/", `{"domain": "other.test"}`, true},
		{"http://a.test/x/", `{"api_url": "http://a.test/y"}`, false},
		{"", `{"domain": "other.test"}`, false},
		{"", `{"domain": "e2b.app.other.test"}`, false},
		{"", `{"domain": "e2b.app:8443"}`, false},
		{"", `{"api_url": "http://api.e2b.app"}`, false},
		{"", `{"api_url": "https://49983-id.e2b.app"}`, false}, // anybody's sandbox
	} {
		t.Setenv("E2B_API_URL", c.variable)
		s, err := readSettings(sandbox.Config{Settings: []byte(c.settings)})
		if (s.key != "") != c.sent || (err == nil) != c.sent || err != nil && !strings.Contains(err.Error(), `needs an "api_key"`) {
			t.Errorf("%+v gave the key %q, %v", c, s.key, err)
		}
	}
}

func TestBadSettings(t *testing.T) {
	for settings, want := range map[string]string{
		`"api_key": ""`:                           "set E2B_API_KEY",
		`"api_key": "secret\r\nHost: x"`:          "a character that no key has",
		`"api_key": 12`:                           "api_key: expected string",
		`"lifetime": 0.2`:                         "lifetime: give a number of seconds from 1 to 86400",
		`"lifetime": "none"`:                      "lifetime: give a number",
		`"lifetime": "25h"`:                       "lifetime: give a number",
		`"domain": "https://secret.test"`:         "must be a host name",
		`"api_url": "secret"`:                     "api_url must be an http or https URL",
		`"sandbox_url": "https://secret@b.test"`:  "sandbox_url must be",
		`"sandbox_url": "https://b.test/?secret"`: "sandbox_url must be",
		`"templte": "x"`:                          "unknown sandbox field(s): templte",
	} {
		_, err := readSettings(sandbox.Config{Settings: []byte(`{"api_key": "secret", ` + settings + `}`)})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gave %v, want %q", settings, err, want)
		}
	}
}

func TestEnvdVersions(t *testing.T) {
	for version, want := range map[string]bool{"0.5.2": true, "0.10.0": true, "1.0.0-rc1": true, "0.5.1": false, "0.4.9": false, "": false} {
		if closesInput(version) != want {
			t.Errorf("%q is not %v", version, want)
		}
	}
}
