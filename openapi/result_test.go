package openapi_test

import (
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/openapi"
	"github.com/sandboa/sandboa/tool"
)

func TestResults(t *testing.T) {
	const json = "200: {content: {application/json: {}}}"
	for _, c := range []struct {
		declared   string
		status     int
		kind, body string
		want       string
	}{
		{json, 200, "application/json; charset=iso-8859-1", "\uFEFF[\"é\"]\n", `["é"]`},
		{json, 200, "text/plain", `[1]`, `[1]`},
		{json, 204, "", "", "null"},
		{json, 200, "application/json", `{"a":`, "is not the JSON that it claims to be"},
		{json, 200, "text/html", "<p>Log in", "is a web page and not JSON"},
		{"", 200, "application/problem+json", `{"a":1}`, `{"a":1}`},
		{"200: {content: {text/plain: {}}}", 200, "text/plain; charset=iso-8859-1", "caf\xe9", `"café"`},
		{"200: {content: {text/plain: {}}}", 200, "text/plain", "123", `"123"`},
		{"200: {content: {text/plain: {}}}", 200, "text/plain", "", `""`},
		{"", 200, "text/plain", "\xff", `"blob":"/w=="`},
		{"", 200, "image/png", "\x89PNG", `{"type":"image","data":"iVBORw==","mimeType":"image/png"}`},
		{"200: {content: {application/octet-stream: {}}}", 200, "text/csv", "1", `{"uri":"file:///report","mimeType":"text/csv","blob":"MQ=="}`},
		{"201: {headers: {Location: {}}}", 201, "", "", `"location":"/new"}`},
		{json, 429, "text/plain", strings.Repeat("é", 9000), "HTTP 429 Too Many Requests: éé"},
	} {
		s := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.kind)
			w.Header().Set("Location", "/new")
			w.Header().Set("Set-Cookie", "a=b")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		got, err := call(t, operation(t, openapi.Options{BaseURL: s.URL}, "get", "/report", "responses: {"+c.declared+"}"), "{}")
		if err != nil {
			got = err.Error()
		}
		if status, _ := errors.AsType[*openapi.StatusError](err); (status != nil) != (c.status >= 400) || len(got) > 4100 {
			t.Errorf("status %d gave %d bytes and a %T", c.status, len(got), err)
		}
		expectIn(t, got, c.want)
	}
}

func TestAnswersAreBounded(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			<-r.Context().Done()
			return
		}
		w.Header().Set("Content-Encoding", "gzip")
		for packed := gzip.NewWriter(w); r.Context().Err() == nil; _ = packed.Flush() {
			_, _ = packed.Write(make([]byte, 1<<16))
		}
	})
	_, err := call(t, operation(t, openapi.Options{BaseURL: s.URL}, "get", "/endless", ""), "{}")
	expectIn(t, err, "over the limit of 16000000 bytes")
	_, err = call(t, operation(t, openapi.Options{BaseURL: s.URL, Timeout: time.Millisecond}, "get", "/slow", ""), "{}")
	expectIn(t, err, "no whole answer in 1ms")
}

func withCredentials(base string) openapi.Options {
	return openapi.Options{
		BaseURL: base, Query: map[string]string{"api_key": "hush/hush+1"},
		Headers: map[string]string{"Authorization": "Bearer hush-hush-2\n", "X-Key": "hush-hush-3", "X-Version": "2022-11-28"},
	}
}

func TestCredentialsAreNotRepeated(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Link", r.RequestURI)
		if r.URL.Path == "/bad" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprintf(w, `{"next":%q,"hush-hush-3":["hush\/hush\u002b1","token hush-hush-2"],"day":"2022-11-28"}`, r.RequestURI)
	})
	expect(t, mustCall(t, operation(t, withCredentials(s.URL), "get", "/", ""), "{}"),
		`{"next":"/?api_key=[redacted]","[redacted]":["[redacted]","token [redacted]"],"day":"2022-11-28"}`)
	expect(t, s.only(t).Header.Get("Authorization"), "Bearer hush-hush-2")
	headers := mustCall(t, operation(t, withCredentials(s.URL), "head", "/", ""), "{}")
	bad := operation(t, withCredentials(s.URL), "get", "/bad", "")
	_, refused := call(t, bad, "{}")
	s.Close()
	_, down := call(t, bad, "{}")
	all := fmt.Sprint(headers, refused, down)
	expectIn(t, all, `"link":`, "HTTP 401", "failed")
	if strings.Contains(all, "hush") {
		t.Error(all)
	}
}

func TestFurtherPagesAreTold(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Link", "<"+r.RequestURI+`&page=2>; rel="next"`)
		w.Header().Set("X-Total-Count", "9")
		fmt.Fprint(w, "[1]")
	})
	list := operation(t, withCredentials(s.URL), "get", "/items", "")
	expectIn(t, session(t, []*tool.Tool{list}, nil).Run(t.Context(), `page = await get_items(); print(page, [b["text"] for b in page.blocks])`),
		`[1] ['Link: </items?api_key=[redacted]&page=2>; rel="next"', 'X-Total-Count: 9']`)
}

func TestRedirects(t *testing.T) {
	other := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "file") })
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/away":
			http.Redirect(w, r, other.URL+"/file?signature=s", http.StatusTemporaryRedirect)
		case "/moved":
			http.Redirect(w, r, "/new", http.StatusMovedPermanently)
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		}
	})
	options := withCredentials(s.URL)
	mustCall(t, operation(t, options, "get", "/moved", ""), "{}")
	if last := s.taken()[1]; last.Header.Get("X-Key") == "" || !last.URL.Query().Has("api_key") {
		t.Errorf("the same origin got no credentials: %v", last.Request)
	}
	_, err := call(t, operation(t, options, "post", "/moved", ""), "{}")
	expectIn(t, err, "HTTP 301")
	_, err = call(t, operation(t, options, "get", "/loop", ""), "{}")
	expectIn(t, err, "more than 10 times")
	_, err = call(t, operation(t, options, "get", "/away", ""), "{}")
	expectIn(t, err, "HTTP 307", other.URL+"/file was not followed")

	options.RedirectOrigins = []string{other.URL}
	_, err = call(t, operation(t, options, "post", "/away", ""), "{}")
	expectIn(t, err, "HTTP 307")
	expect(t, mustCall(t, operation(t, options, "get", "/away", ""), "{}"), `"file"`)
	if sent := other.only(t); strings.Contains(fmt.Sprint(sent.Header, sent.RequestURI), "hush") {
		t.Errorf("another origin got %v", sent.Request)
	}
}
