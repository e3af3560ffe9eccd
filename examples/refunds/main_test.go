package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/store"
)

func TestARefundIsApprovedAfterARestart(t *testing.T) {
	location := filepath.Join(t.TempDir(), "refunds.db")
	var paid []int
	postToANewService := func(path string, wantStatus int) string {
		t.Helper()
		sessions, err := store.Open(t.Context(), location)
		if err != nil {
			t.Fatal(err)
		}
		defer sessions.Close()
		response := httptest.NewRecorder()
		newService(sessions, func(order int, _ string) { paid = append(paid, order) }).ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodPost, path, nil))
		if response.Code != wantStatus {
			t.Fatalf("%s: %d %s", path, response.Code, response.Body)
		}
		return strings.TrimSpace(response.Body.String())
	}
	var pending []sandboa.Pending
	if err := json.Unmarshal([]byte(postToANewService("/claims/ada", http.StatusAccepted)), &pending); err != nil || len(pending) != 1 || !slices.Equal(paid, []int{1}) {
		t.Fatal(err, pending, paid)
	}
	const want = `{"refunded":[1,2],"refused":0}`
	if got := postToANewService("/claims/ada/approve/"+pending[0].ID, http.StatusOK); got != want {
		t.Error(got)
	}
	postToANewService("/claims/ada/approve/"+pending[0].ID, http.StatusNotFound)
	if got := postToANewService("/claims/ada", http.StatusOK); got != want || !slices.Equal(paid, []int{1, 2}) {
		t.Error(got, paid)
	}
}
