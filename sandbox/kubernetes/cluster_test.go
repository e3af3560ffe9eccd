package kubernetes

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOIDCProvider(t *testing.T) {
	claims := fmt.Appendf(nil, `{"exp": %d}`, time.Now().Add(time.Hour).Unix())
	token := "header." + base64.RawURLEncoding.EncodeToString(claims) + ".signature"
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "config")
	text := fmt.Sprintf(`{"current-context": "c", "contexts": [{"name": "c", "context": {"cluster": "c", "user": "u"}}],
		"clusters": [{"name": "c", "cluster": {"server": %[1]q, "insecure-skip-tls-verify": true}}],
		"users": [{"name": "u", "user": {"auth-provider": {"name": "oidc", "config": {"idp-issuer-url": %[1]q, "client-id": "a", "id-token": %[2]q}}}}]}`,
		server.URL, token)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := connect(settings{kubeconfig: file})
	if err == nil {
		err = c.pods(http.MethodGet).Do(t.Context()).Error()
	}
	if err != nil {
		t.Error(err)
	}
}
