package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"time"

	"github.com/sandboa/sandboa/tool"
)

const days = 31

// startWiki serves a page that grows through the month, and is trimmed now and then.
func startWiki() *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		date, err := time.Parse(time.DateOnly, r.FormValue("date"))
		if err != nil {
			http.Error(w, "give the date as YYYY-MM-DD", http.StatusBadRequest)
			return
		}
		for i := range 40 + date.Day() - date.Day()%7*2 {
			fmt.Fprintf(w, `<p>%s<a href="/wiki/Topic_%d">See also</a> <a href="https://example.org/source/%[2]d">[%[2]d]</a></p>`+"\n",
				strings.Repeat("A sentence of the article, which a count has no use for. ", 4), i+1)
		}
	}))
}

func revisionTool(wiki *httptest.Server) *tool.Tool {
	type arguments struct {
		Date string `json:"date" jsonschema:"the day, as YYYY-MM-DD"`
	}
	return tool.New("get_revision", "Get the page as it was on a day.\n\nReturns: its HTML.", func(ctx context.Context, in arguments) (string, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, wiki.URL+"?date="+url.QueryEscape(in.Date), nil)
		if err != nil {
			return "", err
		}
		response, err := wiki.Client().Do(request)
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		page, err := io.ReadAll(response.Body)
		if err == nil && response.StatusCode != http.StatusOK {
			return "", fmt.Errorf("%s: %s", response.Status, page)
		}
		return string(page), err
	})
}
