package wheels

import (
	"context"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sandboa/sandboa/internal/packages/spec"
	"github.com/sandboa/sandboa/internal/scratch"
	"github.com/sandboa/sandboa/internal/workdir"
)

// A cache has a directory for each unpacked wheel: wheels/SOURCES/NAME/VERSION. One appears whole, by a
// rename, and never changes, so processes share it with no lock. Its time of change is that of its last use.
type cache struct {
	root string
	// own is this process's, on the same disk, for its sites and what it is unpacking. A later process removes it.
	own *scratch.Dir
}

var caches struct {
	sync.Mutex
	byRoot map[string]*cache
}

// openCache falls back on a temporary directory where the user has no cache that can be written.
func openCache() (*cache, error) {
	root, err := os.UserCacheDir()
	caches.Lock()
	defer caches.Unlock()
	if c := caches.byRoot[root]; c != nil {
		if _, err := os.Stat(c.own.Path); err == nil { // users delete their caches
			return c, nil
		}
	}
	c := &cache{root: filepath.Join(root, "sandboa", "packages")}
	if err == nil {
		err = os.MkdirAll(c.root, 0o700)
	}
	if err == nil {
		const prefix = "process-"
		_ = scratch.Sweep(c.root, prefix) // what is left harms nobody's run
		c.own, err = scratch.New(c.root, prefix, false)
	}
	if err != nil {
		if c.own, err = scratch.Temp(false); err != nil {
			return nil, fmt.Errorf("there is no directory for packages: %w", err)
		}
		c.root = c.own.Path
	}
	if caches.byRoot == nil {
		caches.byRoot = map[string]*cache{}
	}
	caches.byRoot[root] = c
	return c, nil
}

// A wheel is an unpacked release.
type wheel struct {
	release
	metadata
	dir string
}

func (c *cache) dirOf(sources, name string) string {
	return filepath.Join(c.root, "wheels", sources, name)
}

// releases lists what is cached of a package, the newest first.
func (c *cache) releases(sources, name string) (cached []release) {
	entries, _ := os.ReadDir(c.dirOf(sources, name))
	for _, entry := range entries {
		if version, err := spec.ParseVersion(entry.Name()); err == nil {
			cached = append(cached, release{name: name, version: version})
		}
	}
	slices.SortFunc(cached, func(a, b release) int { return b.version.Compare(a.version) })
	return cached
}

// wheel returns a release from the cache, to which it is first added if need be, and the bytes that it added.
func (c *cache) wheel(ctx context.Context, from *client, r release) (w *wheel, added int64, err error) {
	w = &wheel{release: r, dir: filepath.Join(c.dirOf(from.digest(), r.name), r.version.String())}
	_ = os.Chtimes(w.dir, time.Time{}, time.Now())
	if w.metadata, err = readMetadata(w.dir, r); err == nil || r.link.address == nil {
		return w, 0, err
	}
	work, err := os.MkdirTemp(c.own.Path, "wheel-")
	if err != nil {
		return nil, 0, withoutPath(err)
	}
	defer os.RemoveAll(work)
	file, err := os.Create(filepath.Join(work, "archive"))
	if err != nil {
		return nil, 0, withoutPath(err)
	}
	defer file.Close()
	size, err := from.fetch(ctx, r.link, file)
	unpacked := filepath.Join(work, "unpacked")
	if err == nil {
		added, err = unpack(file, size, unpacked)
	}
	if err == nil {
		w.metadata, err = readMetadata(unpacked, r)
	}
	if err == nil {
		err = os.MkdirAll(filepath.Dir(w.dir), 0o700)
	}
	if err != nil {
		return nil, 0, withoutPath(err)
	}
	if os.Rename(unpacked, w.dir) == nil {
		return w, added, nil
	}
	if _, err := readMetadata(w.dir, r); err == nil { // another process came first
		return w, 0, nil
	}
	c.remove(w.dir) // it is damaged
	return w, added, errors.Unwrap(os.Rename(unpacked, w.dir))
}

// hashKinds has the strongest first. Old private indexes have only the last two.
var hashKinds = []struct {
	name string
	new  func() hash.Hash
}{{"sha512", sha512.New}, {"sha384", sha512.New384}, {"sha256", sha256.New}, {"sha224", sha256.New224}, {"sha1", sha1.New}, {"md5", md5.New}}

// fetch copies a wheel, and checks it against the index's hash.
func (c *client) fetch(ctx context.Context, l link, to io.Writer) (int64, error) {
	sum, want := sha256.New(), ""
	for _, kind := range hashKinds {
		if want = l.Hashes[kind.name]; want != "" {
			sum = kind.new()
			break
		}
	}
	if want == "" && !l.named {
		return 0, errors.New("the package index gives no hash for its wheel, so it cannot be verified")
	}
	content, err := c.get(ctx, l.address, "*/*")
	if err != nil {
		return 0, err
	}
	defer content.Close()
	size, err := io.Copy(io.MultiWriter(to, sum), io.LimitReader(content, maxWheelBytes+1))
	switch {
	case err != nil:
		return 0, err
	case size > maxWheelBytes:
		return 0, fmt.Errorf("its wheel is over the limit of %d MB", int(maxWheelBytes/1e6))
	case want != "" && !strings.EqualFold(want, hex.EncodeToString(sum.Sum(nil))):
		return 0, errors.New("its wheel does not match the hash that the package index gives")
	}
	return size, nil
}

// remove takes a wheel away all at once. Sites keep the files that they have linked.
func (c *cache) remove(dir string) {
	if bin, err := os.MkdirTemp(c.own.Path, "old-"); err == nil {
		_ = os.Rename(dir, filepath.Join(bin, "wheel"))
		_ = os.RemoveAll(bin)
	}
}

const maxCacheBytes = 2e9

// trim removes the least recently used wheels beyond a size, except those that an installation may be about to link.
func (c *cache) trim(most int64, spared time.Duration) {
	root := os.DirFS(c.root)
	dirs, _ := fs.Glob(root, "wheels/*/*/*")
	used := map[string]time.Time{}
	for _, dir := range dirs {
		if info, err := fs.Stat(root, dir); err == nil {
			used[dir] = info.ModTime()
		}
	}
	slices.SortFunc(dirs, func(a, b string) int { return used[b].Compare(used[a]) })
	var total int64
	for _, dir := range dirs {
		full := filepath.Join(c.root, filepath.FromSlash(dir))
		total += workdir.Measure(full).Bytes
		if total > most && time.Since(used[dir]) > spared {
			c.remove(full)
		}
	}
}
