package wheels

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/sandboa/sandboa/internal/packages"
	"github.com/sandboa/sandboa/internal/testing/indextest"
)

type published = indextest.Wheel

func newSite(t *testing.T, allowed ...string) *Site {
	t.Helper()
	s, err := NewSite(allowed)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

// install wants the list of what is installed, or with a leading ! an error that has the rest.
func install(t *testing.T, s *Site, requirements, want string) {
	t.Helper()
	installed, err := s.Install(t.Context(), strings.Fields(requirements))
	if problem, fails := strings.CutPrefix(want, "!"); fails {
		if err == nil || !strings.Contains(err.Error(), problem) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %q, %v; want the error %q", requirements, installed, err, problem)
		}
	} else if err != nil || strings.Join(installed, ", ") != want {
		t.Errorf("%s: got %q, %v; want %s", requirements, installed, err, want)
	}
}

const compiled = "cp314-cp314-manylinux_2_28_x86_64"

func TestChoiceOfVersions(t *testing.T) {
	index := indextest.Use(t,
		published{Name: "Top.One", Version: "1.0", Requires: []string{
			"low (>=1)", `windows_only; sys_platform == "win32"`, `backport; python_version < "3.11"`, `fancy; extra == "Nice_Look"`}},
		published{Name: "low", Version: "1.9"}, published{Name: "low", Version: "1.10"},
		published{Name: "low", Version: "2.0", Yanked: true}, published{Name: "low", Version: "3.0rc1"},
		published{Name: "low", Version: "4.0", RequiresPython: ">=3.15"}, published{Name: "low", Version: "5.0", Tags: "py2-none-any"},
		published{Name: "fancy", Version: "1", Tags: compiled}, published{Name: "fancy", Version: "1", Requires: []string{"top-one"}},
		published{Name: "picky", Version: "2", Requires: []string{"low<1"}}, published{Name: "picky", Version: "1", Requires: []string{"low<1.10"}},
		published{Name: "fast", Version: "2", Tags: compiled}, published{Name: "fast", Version: "1"},
		published{Name: "frames", Version: "1", Requires: []string{"fast"}},
		published{Name: "linked", Version: "1", Requires: []string{"low @ file:///hush"}},
		published{Name: "MarkupSafe", Version: "3", Tags: compiled},
	)
	for _, index.HTMLOnly = range []bool{false, true} {
		for requirements, want := range map[string]string{
			"top_one":            "low 1.10, top-one 1.0",
			"top-one[nice-look]": "fancy 1, low 1.10, top-one 1.0",
			"low picky":          "low 1.9, picky 1",
			"low==2.0":           "low 2.0",
			"low>=3.0rc1":        "low 3.0rc1",
			"fast<2":             "fast 1",
			"markupsafe":         "markupsafe 3",
			"frames":             "!fast (needed by frames): " + packages.ErrCompiled.Error(),
			"picky==2":           "!no wheel of low<1 (needed by picky)",
			"absent":             "!no wheel of absent",
			"linked":             "!a dependency of linked 1",
		} {
			install(t, newSite(t, "*"), requirements, want)
		}
	}
}

func TestOnlyWhatIsAllowed(t *testing.T) {
	indextest.Use(t, published{Name: "top", Version: "1", Requires: []string{"low"}}, published{Name: "top", Version: "2"},
		published{Name: "low", Version: "1"}, published{Name: "low", Version: "2"}, published{Name: "other", Version: "1"})
	s := newSite(t, "top<2")
	install(t, s, "low", "!may not be installed")
	install(t, s, "low==1", "!may not be installed")
	install(t, s, "top other", "!may not be installed")
	install(t, s, "top==2", "!no wheel of top==2,<2")
	install(t, s, "top low==1 other==1", "low 1, top 1")
	if _, err := NewSite([]string{"https://x/y.whl"}); err == nil {
		t.Error("a URL was allowed")
	}
}

func TestLaterInstallationsAndTheCache(t *testing.T) {
	index := indextest.Use(t, published{Name: "top", Version: "1", Requires: []string{"low", `more; extra == "x"`}, Files: map[string]string{"top/old.py": ""}},
		published{Name: "low", Version: "1"}, published{Name: "more", Version: "1"}, published{Name: "second", Version: "1", Requires: []string{"low"}})
	s := newSite(t, "top", "second")
	install(t, s, "top[x]", "low 1, more 1, top 1")
	index.Add(published{Name: "low", Version: "2"})
	index.Add(published{Name: "top", Version: "2"})
	install(t, s, "second", "low 1, second 1")
	pins := strings.Join(s.Installed(), " ")
	if pins != "low==1 more==1 second==1 top[x]==1" {
		t.Errorf("Installed gave %s", pins)
	}
	install(t, s, "top==3", "!no wheel")
	install(t, s, "top==2", "top 2")
	for name, want := range map[string]bool{"top/old.py": false, "more": false, "low/__init__.py": true, "top-2.dist-info": true} {
		if _, err := os.Stat(filepath.Join(s.Dir, name)); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}

	index.Requests()
	install(t, newSite(t, "top", "second"), pins, "low 1, more 1, second 1, top 1")
	if requests := index.Requests(); requests != nil {
		t.Errorf("pinned and cached packages asked for %q", requests)
	}
	index.Close()
	install(t, newSite(t, "*"), "second", "low 1, second 1")
	install(t, newSite(t, "*"), "absent", "!could not be reached")
	t.Setenv("PIP_INDEX_URL", indextest.New(t).URL)
	install(t, newSite(t, "*"), "low==1", "!no wheel") // another index does not have this one's packages

	s.cache.trim(0, 0)
	left, _ := filepath.Glob(filepath.Join(s.cache.root, "wheels", "*", "*", "*"))
	if _, err := os.ReadFile(filepath.Join(s.Dir, "low", "__init__.py")); err != nil || left != nil {
		t.Errorf("after trimming, the cache has %q, and the site: %v", left, err)
	}
}

func TestSitesInstallTogether(t *testing.T) {
	indextest.Use(t, published{Name: "a", Version: "1"})
	var all sync.WaitGroup
	for range 8 {
		s := newSite(t, "a")
		all.Go(func() { install(t, s, "a", "a 1") })
	}
	all.Wait()
}

func TestBadWheelsLeaveNothing(t *testing.T) {
	with := func(name, content string) published { return published{Files: map[string]string{name: content}} }
	for want, wheel := range map[string]published{
		"does not match the hash":       {Hash: strings.Repeat("0", 64)},
		"gives no hash":                 {Hash: "none"},
		`unsafe path "../out.py"`:       with("../out.py", ""),
		`unsafe path "/out.py"`:         with("/out.py", ""),
		`unsafe path "..\\out.py"`:      with(`..\out.py`, ""),
		`unsafe path "a-1.data/purelib`: with("a-1.data/purelib/../../../out.py", ""),
		`"a/__init__.py" in its wheel`:  with("a-1.data/purelib/a/__init__.py", ""),
		"another package":               with("a-1.dist-info/METADATA", "Name: b\nVersion: 1\n"),
		"exactly one METADATA":          with("b-1.dist-info/METADATA", ""),
	} {
		wheel.Name, wheel.Version = "a", "1"
		indextest.Use(t, wheel)
		s := newSite(t, "a")
		install(t, s, "a", "!"+want)
		_ = filepath.WalkDir(s.cache.root, func(name string, _ fs.DirEntry, _ error) error {
			if strings.HasSuffix(name, ".py") {
				t.Errorf("%s left %s", want, name)
			}
			return nil
		})
	}
}

func TestUnpackingIsBoundedAndMakesNoLink(t *testing.T) {
	unpackOne := func(header zip.FileHeader, content string) (string, error) {
		var wheel bytes.Buffer
		archive := zip.NewWriter(&wheel)
		header.CompressedSize64 = uint64(len(content))
		member, _ := archive.CreateRaw(&header)
		fmt.Fprint(member, content)
		archive.Close()
		dir := t.TempDir()
		_, err := unpack(bytes.NewReader(wheel.Bytes()), int64(wheel.Len()), dir)
		return filepath.Join(dir, header.Name), err
	}
	if _, err := unpackOne(zip.FileHeader{Name: "a", UncompressedSize64: 1 << 63}, ""); err == nil || !strings.Contains(err.Error(), "unpacks to more") {
		t.Errorf("a huge member gave %v", err)
	}
	if _, err := unpackOne(zip.FileHeader{Name: "a", UncompressedSize64: 1}, "more than it says"); !errors.Is(err, zip.ErrFormat) {
		t.Errorf("a member that understates its size gave %v", err)
	}
	link := zip.FileHeader{Name: "a", UncompressedSize64: 2}
	link.SetMode(fs.ModeSymlink | fs.ModeSetuid | 0o777)
	name, err := unpackOne(link, "..")
	if info, _ := os.Lstat(name); err != nil || info.Mode()&^0o444 != 0 {
		t.Errorf("a link became %v, %v", info, err)
	}
}

func TestPipsSettings(t *testing.T) {
	private := indextest.Use(t, published{Name: "a", Version: "1"})
	extra, files := indextest.New(t, published{Name: "b", Version: "1"}), indextest.New(t, published{Name: "a", Version: "1"})
	private.Before = func(w http.ResponseWriter, r *http.Request) bool {
		if user, password, _ := r.BasicAuth(); user != "me" || password != "hush@" {
			w.WriteHeader(http.StatusUnauthorized)
		} else if strings.HasPrefix(r.URL.Path, "/files") {
			http.Redirect(w, r, files.URL+r.URL.Path, http.StatusFound)
		} else {
			return false
		}
		return true
	}
	files.Before = func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") != "" || strings.Contains(r.Referer(), "hush") {
			t.Error("the login went to another server")
		}
		return false
	}
	extra.Before = files.Before
	dir, local := t.TempDir(), published{Name: "c", Version: "1+local"}
	file := filepath.Join(dir, "pip.conf")
	write := func(name, text string) {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(filepath.Join(dir, local.Filename()), string(local.Bytes()))
	withLogin := func(login string) string { return strings.Replace(private.URL, "//", "//"+login+"@", 1) + "/simple/" }
	write(file, fmt.Sprintf("\ufeff# mine\r\n[global]\r\nindex_url = %s\r\nfind-links: %s\r\nno-index=no\r\n[install]\r\nextra-index-url =\r\n  %s/none\r\n\r\n  %[3]s/simple\r\n",
		withLogin("me:hush%40"), dir, extra.URL))
	t.Setenv("PIP_CONFIG_FILE", file)
	t.Setenv("PIP_INDEX_URL", "")
	t.Setenv("PIP_EXTRA_INDEX_URL", "")
	install(t, newSite(t, "*"), "a b c", "a 1, b 1, c 1+local")

	t.Setenv("PIP_INDEX_URL", withLogin("me:hush"))
	install(t, newSite(t, "*"), "b", "!status 401")
	t.Setenv("PIP_NO_INDEX", "1")
	install(t, newSite(t, "*"), "a", "!no wheel")
	write(file, "index-url = hush")
	install(t, newSite(t, "*"), "c", "!line 1")
}

func TestPlainHTTPNeedsATrustedHost(t *testing.T) {
	proxy := indextest.Use(t, published{Name: "a", Version: "1"}) // every request goes to it
	t.Setenv("PIP_PROXY", proxy.URL)
	t.Setenv("PIP_INDEX_URL", "http://index.invalid/simple")
	install(t, newSite(t, "a"), "a", "!trusted-host")
	t.Setenv("PIP_TRUSTED_HOST", "index.invalid")
	install(t, newSite(t, "a"), "a", "a 1")
}

func TestASilentIndexIsGivenUp(t *testing.T) {
	index := indextest.Use(t)
	index.Before = func(_ http.ResponseWriter, r *http.Request) bool { <-r.Context().Done(); return true }
	t.Setenv("PIP_INDEX_URL", index.URL+"/hush/simple")
	t.Setenv("PIP_DEFAULT_TIMEOUT", "0.05")
	install(t, newSite(t, "a"), "a", "!silent for 50ms")
}
