package wheels

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/sandboa/sandboa/internal/packages/spec"
)

// A link is a file that an index lists. See https://packaging.python.org/en/latest/specifications/simple-repository-api/.
type link struct {
	Filename       string
	URL            string
	Hashes         map[string]string
	RequiresPython string `json:"requires-python"`
	Yanked         any    // false, true or the reason

	address *url.URL
	// named reports that the operator named it, by find-links or on this disk, so that it needs no hash.
	named bool
}

// A release is a version of a package, with the wheel to take.
type release struct {
	name     string
	version  spec.Version
	link     link // it has no address if the release is known from the cache
	compiled bool // it has wheels, but none for the interpreter
	yanked   bool
}

// pythonMinor is that of the interpreter's language.
const pythonMinor = 14

// optionallyCompiled names the packages that publish no pure wheel, yet work without their compiled part.
var optionallyCompiled = []string{"markupsafe", "pyyaml"}

// releases lists the versions of a package that have wheels, the newest first.
func (c *client) releases(ctx context.Context, name string) ([]release, error) {
	var all []release
	indexes := c.indexes()
	for i, place := range slices.Concat(indexes, c.list("find-links")) {
		address, _ := parsePlace(place) // newClient has checked it
		if address.User = nil; i < len(indexes) {
			address = address.JoinPath(name + "/")
		}
		links, err := c.links(ctx, address)
		// To go on without an index that fails would let another's package of the same name take its place.
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, l := range links {
			l.named = i >= len(indexes) || address.Scheme == "file"
			if r, ok := releaseOf(name, l); ok {
				all = append(all, r)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b release) int {
		if order := b.version.Compare(a.version); order != 0 {
			return order
		}
		return a.drawbacks() - b.drawbacks()
	})
	return slices.CompactFunc(all, func(a, b release) bool { return a.version.Compare(b.version) == 0 }), nil
}

func (r release) drawbacks() (n int) {
	if r.compiled {
		n += 2
	}
	if r.yanked {
		n++
	}
	return n
}

// releaseOf reads a wheel's name: package-version[-build]-python-abi-platform.whl.
func releaseOf(name string, l link) (release, bool) {
	stem, isWheel := strings.CutSuffix(l.Filename, ".whl")
	parts := strings.Split(stem, "-")
	if !isWheel || len(parts) != 5 && len(parts) != 6 || spec.Canonical(parts[0]) != name || !suitsPython(l.RequiresPython) {
		return release{}, false
	}
	version, err := spec.ParseVersion(parts[1])
	pythons, abi, platform := strings.Split(parts[len(parts)-3], "."), parts[len(parts)-2], parts[len(parts)-1]
	r := release{name: name, version: version, link: l, yanked: l.Yanked != nil && l.Yanked != false}
	if abi == "none" && platform == "any" {
		return r, err == nil && slices.ContainsFunc(pythons, isOurPython)
	}
	r.compiled = !slices.Contains(optionallyCompiled, name) || !strings.HasPrefix(pythons[0], "cp3") || !strings.Contains(platform, "linux")
	return r, err == nil
}

func isOurPython(tag string) bool {
	minor, isPython3 := strings.CutPrefix(tag, "py3")
	n, err := strconv.Atoi("0" + minor)
	return isPython3 && err == nil && n <= pythonMinor || tag == fmt.Sprint("cp3", pythonMinor)
}

// suitsPython passes a range that it cannot read, as pip does.
func suitsPython(requires string) bool {
	versions, err := spec.ParseRange(requires)
	ours, _ := spec.ParseVersion(markerVariables["python_full_version"])
	return err != nil || versions.Has(ours)
}

const maxPageBytes = 64 << 20

func (c *client) links(ctx context.Context, address *url.URL) ([]link, error) {
	if address.Scheme == "file" {
		place := localPath(address)
		if strings.HasSuffix(place, ".whl") {
			return []link{{Filename: filepath.Base(place), address: address}}, nil
		}
		if files, err := os.ReadDir(place); err == nil {
			var links []link
			for _, file := range files {
				links = append(links, link{Filename: file.Name(), address: address.JoinPath(url.PathEscape(file.Name()))})
			}
			listed, _ := c.links(ctx, address.JoinPath("index.html")) // a plain directory has none
			return append(listed, links...), nil
		}
	}
	const asJSON = "application/vnd.pypi.simple.v1+json"
	page, err := c.get(ctx, address, asJSON+", text/html;q=0.1")
	if err != nil {
		return nil, err
	}
	defer page.Close()
	text, err := io.ReadAll(io.LimitReader(page, maxPageBytes+1))
	if err != nil {
		return nil, err
	}
	var listing struct{ Files []link }
	base := page.address
	switch {
	case len(text) > maxPageBytes:
		return nil, errors.New("the package index sent a page that is too large")
	case !strings.HasPrefix(page.contentType, asJSON):
		listing.Files, base = readHTML(text, base)
	case json.Unmarshal(text, &listing) != nil:
		return nil, errors.New("the package index sent a page that is not valid")
	}
	var links []link
	for _, l := range listing.Files {
		l.address, err = base.Parse(l.URL)
		if err != nil || l.address.Scheme == "file" && address.Scheme != "file" { // a server may not point at this host's files
			continue
		}
		if l.Filename == "" {
			l.Filename = path.Base(l.address.Path)
		}
		if kind, sum, ok := strings.Cut(l.address.Fragment, "="); ok && len(l.Hashes) == 0 {
			l.Hashes = map[string]string{kind: sum}
		}
		links = append(links, l)
	}
	return links, nil
}

func readHTML(text []byte, base *url.URL) (links []link, _ *url.URL) {
	for tokens := html.NewTokenizer(bytes.NewReader(text)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		var l link
		for _, attribute := range token.Attr {
			switch attribute.Key {
			case "href":
				l.URL = attribute.Val
			case "data-requires-python":
				l.RequiresPython = attribute.Val
			case "data-yanked":
				l.Yanked = true
			}
		}
		if token.Data == "a" && l.URL != "" {
			links = append(links, l)
		} else if token.Data == "base" {
			if moved, err := base.Parse(l.URL); err == nil {
				base = moved
			}
		}
	}
	return links, base
}
