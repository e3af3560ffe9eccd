package e2btest

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// longestTimeout is that of E2B's free plan.
const longestTimeout = 3600

func (s *Server) controlPlane() *http.ServeMux {
	routes := http.NewServeMux()
	for pattern, handle := range map[string]http.HandlerFunc{
		"POST /v2/sandboxes": s.create, "GET /sandboxes/{id}": s.describe,
		"POST /sandboxes/{id}/timeout": s.setTimeout, "DELETE /sandboxes/{id}": s.delete,
	} {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			switch key := r.Header.Get("X-API-KEY"); key {
			case Key:
				handle(w, r)
			case LimitedKey:
				w.Header().Set("Retry-After", "0")
				refuse(w, http.StatusTooManyRequests, "you have reached the maximum number of concurrent sandboxes")
			default:
				// The key is echoed, to show whether a client passes it on.
				refuse(w, http.StatusUnauthorized, "Invalid API key: "+key)
			}
		})
	}
	return routes
}

func (s *Server) create(w http.ResponseWriter, r *http.Request) {
	request := struct {
		Template  string            `json:"templateID"`
		Timeout   int               `json:"timeout"`
		Internet  bool              `json:"allow_internet_access"`
		Metadata  map[string]string `json:"metadata"`
		Env       struct{}          `json:"envVars"`
		AutoPause bool              `json:"autoPause"`
		Network   struct {
			Public bool `json:"allowPublicTraffic"`
		} `json:"network"`
	}{Timeout: 300, Internet: true}
	request.Network.Public = true
	if !readRequest(w, r, &request) || !checkTimeout(w, request.Timeout) {
		return
	}
	version := map[string]string{"base": "0.6.4", OldTemplate: "0.4.1"}[request.Template]
	if version == "" {
		refuse(w, http.StatusNotFound, fmt.Sprintf("template '%s' not found", request.Template))
		return
	}
	box := &instance{envdVersion: version, started: time.Now(), Sandbox: Sandbox{
		ID: "i" + strings.ToLower(rand.Text()[:20]), Token: rand.Text(), Template: request.Template, State: Running,
		Internet: request.Internet, Public: request.Network.Public, Metadata: request.Metadata, Timeout: time.Duration(request.Timeout) * time.Second,
	}}
	if err := s.boot(box); err != nil {
		refuse(w, http.StatusInternalServerError, err.Error())
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	box.ending, box.expiry = time.Now().Add(box.Timeout), time.AfterFunc(box.Timeout, func() { s.Expire(box.ID) })
	s.sandboxes = append(s.sandboxes, box)
	answer(w, http.StatusCreated, box.summary())
}

func (box *instance) summary() map[string]any {
	return map[string]any{
		"sandboxID": box.ID, "templateID": box.Template, "clientID": "standin", "domain": domain,
		"envdVersion": box.envdVersion, "envdAccessToken": box.Token, "cpuCount": 2, "memoryMB": 2048,
	}
}

func (s *Server) describe(w http.ResponseWriter, r *http.Request) {
	s.withSandbox(w, r, func(box *instance) {
		detail := box.summary()
		detail["state"], detail["startedAt"], detail["endAt"], detail["expiresAt"] = box.State, box.started, box.ending, nil
		detail["pausedRetentionSeconds"], detail["diskSizeMB"] = nil, 1024
		detail["metadata"], detail["allowInternetAccess"] = box.Metadata, box.Internet
		answer(w, http.StatusOK, detail)
	})
}

func (s *Server) setTimeout(w http.ResponseWriter, r *http.Request) {
	request := struct {
		Timeout int `json:"timeout"`
	}{-1}
	if !readRequest(w, r, &request) || !checkTimeout(w, request.Timeout) {
		return
	}
	s.withSandbox(w, r, func(box *instance) {
		box.Timeout = time.Duration(request.Timeout) * time.Second
		box.ending = time.Now().Add(box.Timeout)
		box.expiry.Reset(box.Timeout)
		box.Extensions++
		w.WriteHeader(http.StatusNoContent)
	})
}

func (s *Server) delete(w http.ResponseWriter, r *http.Request) {
	if s.end(r.PathValue("id"), Deleted) {
		w.WriteHeader(http.StatusNoContent)
	} else {
		notFound(w, r)
	}
}

func (s *Server) withSandbox(w http.ResponseWriter, r *http.Request, use func(*instance)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if box := s.running(r.PathValue("id")); box != nil {
		use(box)
	} else {
		notFound(w, r)
	}
}

func notFound(w http.ResponseWriter, r *http.Request) {
	refuse(w, http.StatusNotFound, fmt.Sprintf("sandbox %q doesn't exist", r.PathValue("id")))
}

func checkTimeout(w http.ResponseWriter, seconds int) bool {
	valid := seconds >= 0 && seconds <= longestTimeout
	if !valid {
		refuse(w, http.StatusBadRequest, "Timeout must be given, and cannot be greater than 1 hours")
	}
	return valid
}
