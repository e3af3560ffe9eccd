// Package indextest is a Python package index on the loopback.
package indextest

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sandboa/sandboa/internal/packages/spec"
)

// Wheel is a file of an index.
type Wheel struct {
	// Name is as in the file's name, and is also that of its one module, which has VERSION.
	Name, Version string
	// Tags default to py3-none-any.
	Tags     string
	Requires []string
	// Files are added to the wheel's own, or replace them.
	Files map[string]string
	// Hash, if set, is listed in place of the true one. "none" lists none.
	Hash           string
	RequiresPython string
	Yanked         bool
}

// Filename is the wheel's.
func (w Wheel) Filename() string {
	if w.Tags == "" {
		w.Tags = "py3-none-any"
	}
	return fmt.Sprintf("%s-%s-%s.whl", w.Name, w.Version, w.Tags)
}

// Bytes are the wheel's content.
func (w Wheel) Bytes() []byte {
	info := w.Name + "-" + w.Version + ".dist-info/"
	metadata := fmt.Sprintf("Metadata-Version: 2.1\nName: %s\nVersion: %s\n", w.Name, w.Version)
	for _, requirement := range w.Requires {
		metadata += "Requires-Dist: " + requirement + "\n"
	}
	files := map[string]string{
		w.Name + "/__init__.py": fmt.Sprintf("VERSION = %q\n", w.Version),
		info + "METADATA":       metadata, info + "WHEEL": "Wheel-Version: 1.0\n", info + "RECORD": w.Name + "/__init__.py,,\n",
	}
	maps.Copy(files, w.Files)
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		member, _ := archive.Create(name)
		_, _ = member.Write([]byte(files[name]))
	}
	_ = archive.Close()
	return content.Bytes()
}

// Index serves wheels under /simple.
type Index struct {
	*httptest.Server
	// Before, if set, sees each request first, and reports whether it has answered.
	Before func(http.ResponseWriter, *http.Request) bool
	// HTMLOnly makes it an index from before the JSON form.
	HTMLOnly bool

	lock     sync.Mutex
	wheels   []Wheel
	requests []string
}

// Use starts an index, and makes it pip's only one, with an empty cache.
func Use(t *testing.T, wheels ...Wheel) *Index {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "PIP_") {
			t.Setenv(name, "")
		}
	}
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	index := New(t, wheels...)
	t.Setenv("PIP_CONFIG_FILE", os.DevNull)
	t.Setenv("PIP_INDEX_URL", index.URL+"/simple")
	t.Setenv("PIP_RETRIES", "0")
	return index
}

// New only starts an index.
func New(t *testing.T, wheels ...Wheel) *Index {
	index := &Index{wheels: wheels}
	index.Server = httptest.NewServer(index)
	t.Cleanup(index.Close)
	return index
}

// Add publishes a wheel.
func (x *Index) Add(w Wheel) {
	x.lock.Lock()
	defer x.lock.Unlock()
	x.wheels = append(x.wheels, w)
}

// Requests returns the paths that have been asked for since its last call.
func (x *Index) Requests() []string {
	x.lock.Lock()
	defer x.lock.Unlock()
	requests := x.requests
	x.requests = nil
	return requests
}

func (x *Index) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x.lock.Lock()
	x.requests = append(x.requests, r.URL.Path)
	wheels := x.wheels
	x.lock.Unlock()
	if x.Before != nil && x.Before(w, r) {
		return
	}
	var files []map[string]any
	var page string
	for _, wheel := range wheels {
		if r.URL.Path == "/files/"+wheel.Filename() {
			_, _ = w.Write(wheel.Bytes())
			return
		}
		if r.URL.Path == "/simple/"+spec.Canonical(wheel.Name)+"/" {
			file, anchor := wheel.listing()
			files, page = append(files, file), page+anchor
		}
	}
	const asJSON = "application/vnd.pypi.simple.v1+json"
	switch {
	case files == nil:
		http.NotFound(w, r)
	case x.HTMLOnly || !strings.Contains(r.Header.Get("Accept"), asJSON):
		fmt.Fprint(w, "<!DOCTYPE html><html><body>", page, "</body></html>")
	default:
		w.Header().Set("Content-Type", asJSON)
		_ = json.NewEncoder(w).Encode(map[string]any{"meta": map[string]string{"api-version": "1.0"}, "files": files})
	}
}

func (w Wheel) listing() (file map[string]any, anchor string) {
	address, hashes := "../../files/"+w.Filename(), map[string]string{}
	anchor = `<a href="` + address
	if w.Hash == "" {
		w.Hash = fmt.Sprintf("%x", sha256.Sum256(w.Bytes()))
	}
	if w.Hash != "none" {
		hashes["sha256"] = w.Hash
		anchor += "#sha256=" + w.Hash
	}
	anchor += `" data-requires-python="` + html.EscapeString(w.RequiresPython) + `"`
	if w.Yanked {
		anchor += " data-yanked"
	}
	file = map[string]any{"filename": w.Filename(), "url": address, "hashes": hashes, "requires-python": w.RequiresPython, "yanked": w.Yanked}
	return file, anchor + ">" + w.Filename() + "</a>\n"
}
