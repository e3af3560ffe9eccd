package openapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// document is an API's description, while it is being loaded. Its text is walked in place.
type document struct {
	root node
	is30 bool
	// servers are the addresses that a user may have reviewed: see [Servers].
	servers []string

	ctx     context.Context
	options Options
	client  *client
	room    int                       // the bytes that may still be read
	others  map[string]otherFile      // by location
	steps   map[*byte]map[string]node // the children of the containers that references pass through
}

type otherFile struct {
	root node
	err  error
}

// file is one text of a document. It has an address if it is on the web, and otherwise a path.
type file struct {
	address *url.URL
	path    string
	index   rawjson.Index
}

// name leaves out the parts of an address that may hold a secret.
func (f *file) name() string {
	if f.address != nil {
		return origin(f.address) + f.address.EscapedPath()
	}
	return cmp.Or(f.path, "the document")
}

// node is a value in a file. The zero node is one that is absent.
type node struct {
	value rawjson.Value
	file  *file
}

func (n node) exists() bool   { return n.value.Kind() != rawjson.Null }
func (n node) isObject() bool { return n.value.Kind() == rawjson.Object }
func (n node) text() string   { return plain(n.value) }

// isTrue takes the quoted word too, and YAML 1.1's yes.
func (n node) isTrue() bool {
	return strings.EqualFold(n.text(), "true") || strings.EqualFold(n.text(), "yes")
}

// asNumber returns a number, also one that was written in quotes, or else nil.
func (n node) asNumber() []byte {
	if value, err := rawjson.Parse([]byte(n.text())); err == nil && value.Kind() == rawjson.Number {
		return value
	}
	return nil
}

// plain returns a string's contents, nothing for null, and the JSON of any other value.
func plain(v rawjson.Value) string {
	if kind := v.Kind(); kind == rawjson.String || kind == rawjson.Null {
		return string(v.Text())
	}
	return string(v)
}

func (n node) members() iter.Seq2[string, node] {
	return func(yield func(string, node) bool) {
		if n.file == nil {
			return
		}
		for key, value := range n.file.index.Members(n.value) {
			if !yield(string(key.Text()), node{value, n.file}) {
				return
			}
		}
	}
}

func (n node) items() (items []node) {
	if n.file != nil {
		for item := range n.file.index.Items(n.value) {
			items = append(items, node{item, n.file})
		}
	}
	return items
}

func (n node) get(name string) (found node) {
	if n.file != nil {
		for key, value := range n.file.index.Members(n.value) {
			if key.Is(name) {
				found = node{value, n.file}
			}
		}
	}
	return found
}

// IsAddress reports whether [Options.Spec] is on the web, and not a path.
func IsAddress(spec string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(spec), "://")
	return found && (scheme == "http" || scheme == "https")
}

func open(ctx context.Context, options Options, client *client) (d *document, err error) {
	d = &document{ctx: ctx, options: options, client: client, room: MaxDocumentBytes, others: map[string]otherFile{}, steps: map[*byte]map[string]node{}}
	main := new(file)
	switch {
	case IsAddress(options.Spec):
		if main.address, err = url.Parse(options.Spec); err != nil {
			return nil, errors.New("the document's address is not valid")
		}
	case options.Spec != "":
		if main.path, err = filepath.Abs(options.Spec); err != nil {
			return nil, err
		}
	case options.Document == nil:
		return nil, errors.New("no document is given; set Spec or Document")
	}
	if d.root, err = d.read(main, options.Document); err != nil {
		return nil, err
	}
	d.others[main.name()] = otherFile{root: d.root}
	switch version := d.root.get("openapi").text(); {
	case strings.HasPrefix(version+".", "3.0."):
		d.is30 = true
	case strings.HasPrefix(version+".", "3.1."):
	case d.root.get("swagger").exists():
		return nil, fmt.Errorf("%s is Swagger 2; convert it to OpenAPI 3.0 or 3.1", main.name())
	case version == "":
		return nil, fmt.Errorf(`%s is not an OpenAPI document: it has no "openapi" version`, main.name())
	default:
		return nil, fmt.Errorf("%s has the OpenAPI version %.20q; only 3.0 and 3.1 are read", main.name(), version)
	}
	return d, nil
}

// read parses a file, and fetches it first if stored is nil.
func (d *document) read(f *file, stored []byte) (root node, err error) {
	switch {
	case stored != nil:
	case f.address != nil:
		stored, err = d.client.fetch(d.ctx, f.address, d.room)
	default:
		stored, err = ReadFile(f.path)
	}
	d.room = max(d.room-len(stored), -1)
	if err == nil && d.room < 0 {
		err = errTooLarge
	}
	if err == nil {
		root.value, err = toJSON(stored)
	}
	if err != nil {
		return node{}, fmt.Errorf("%s: %w", f.name(), err)
	}
	f.index, root.file = rawjson.NewIndex(root.value), f
	return root, nil
}

var errTooLarge = errors.New("the document is larger than 64 MiB")

// ReadFile reads a local document as [Load] does, for a program that wants to look at it first.
// It refuses a file that is too large, and a pipe or a device, which could block.
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil, os.ErrNotExist
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > MaxDocumentBytes:
		return nil, errTooLarge
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, MaxDocumentBytes+1))
}

// resolve follows a Reference Object, if n is one, to what it stands for.
func (d *document) resolve(n node) (_ node, err error) {
	const maxHops = 32
	for range maxHops {
		ref := n.get("$ref")
		if !ref.exists() {
			return n, nil
		}
		if n, err = d.target(ref); err != nil {
			return node{}, err
		}
	}
	return node{}, fmt.Errorf("$ref %.200q leads round in a circle", n.get("$ref").text())
}

// target returns what the value of a $ref points to.
func (d *document) target(ref node) (node, error) {
	location, pointer, _ := strings.Cut(ref.text(), "#")
	at := d.others[ref.file.name()].root
	if location != "" {
		var err error
		if at, err = d.other(ref.file, location); err != nil {
			return node{}, fmt.Errorf("$ref %.200q: %w", ref.text(), err)
		}
	}
	if unescaped, err := url.PathUnescape(pointer); err == nil {
		pointer = unescaped
	}
	steps := strings.Split(pointer, "/")
	if steps[0] != "" {
		return d.anchor(at, ref, pointer)
	}
	for _, step := range steps[1:] {
		at = d.children(at)[strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")]
		if !at.exists() {
			return node{}, fmt.Errorf("$ref %.200q leads nowhere", ref.text())
		}
	}
	return at, nil
}

// anchor finds the schema among a file's components that has this $anchor.
func (d *document) anchor(root, ref node, name string) (node, error) {
	for _, schema := range root.get("components").get("schemas").members() {
		if schema.get("$anchor").text() == name {
			return schema, nil
		}
	}
	return node{}, fmt.Errorf("$ref %.200q leads nowhere", ref.text())
}

func (d *document) children(container node) map[string]node {
	parts := d.steps[&container.value[0]]
	if parts == nil {
		parts = map[string]node{}
		for key, member := range container.members() {
			parts[key] = member
		}
		for i, item := range container.items() {
			parts[strconv.Itoa(i)] = item
		}
		d.steps[&container.value[0]] = parts
	}
	return parts
}

// other returns the root of the file that another one refers to.
func (d *document) other(from *file, location string) (node, error) {
	const maxFiles = 10_000
	relative, err := url.Parse(location)
	if err != nil {
		return node{}, errors.New("it is not a valid reference")
	}
	f := new(file)
	switch {
	case from.address != nil:
		f.address = from.address.ResolveReference(relative)
	case relative.Scheme != "" || relative.Host != "":
		f.address = relative
	case path.IsAbs(relative.Path):
		f.path = filepath.Clean(relative.Path)
	default:
		f.path = filepath.Join(filepath.Dir(from.path), relative.Path)
	}
	if !d.options.ExternalRefs || d.options.Spec == "" {
		return node{}, errors.New("it is in another document; bundle them into one, or set external_refs")
	}
	known, ok := d.others[f.name()]
	if !ok {
		if len(d.others) >= maxFiles {
			return node{}, fmt.Errorf("the document has more than %d files", maxFiles)
		}
		known.err = d.checkOther(f)
		if known.err == nil {
			known.root, known.err = d.read(f, nil)
		}
		d.others[f.name()] = known
	}
	return known.root, known.err
}

func (d *document) checkOther(f *file) error {
	main, outside := d.root.file, errors.New("it is outside the directory of the main document")
	if main.address != nil {
		dir, _ := path.Split(main.address.Path)
		if origin(f.address) != origin(main.address) || !strings.HasPrefix(f.address.Path, dir) || hasDotSegment(f.address.Path) {
			return outside
		}
		return nil
	}
	if f.address != nil || !within(filepath.Dir(main.path), f.path) {
		return outside
	}
	dir, dirErr := filepath.EvalSymlinks(filepath.Dir(main.path))
	end, err := filepath.EvalSymlinks(f.path)
	switch {
	case err != nil || dirErr != nil:
		return cmp.Or(err, dirErr)
	case !within(dir, end):
		return outside
	case d.options.CheckFile != nil:
		return d.options.CheckFile(f.path)
	}
	return nil
}

func within(dir, name string) bool {
	relative, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(relative)
}

// server returns the address of the first in a list of servers, with the defaults of its variables.
func (d *document) server(servers node) (*url.URL, error) {
	written := "/"
	if list := servers.items(); len(list) > 0 {
		var defaults []string
		for name, variable := range list[0].get("variables").members() {
			defaults = append(defaults, "{"+name+"}", variable.get("default").text())
		}
		written = strings.NewReplacer(defaults...).Replace(strings.TrimSpace(list[0].get("url").text()))
	}
	address, err := url.Parse(written)
	if err != nil || strings.ContainsAny(written, "{}") || address.User != nil {
		return nil, fmt.Errorf("its server %.200q is not a usable address; set base_url", written)
	}
	if fetched := d.root.file.address; fetched != nil {
		address = fetched.ResolveReference(address)
		if written == "" {
			address.Path, address.RawPath, address.RawQuery = "/", "", ""
		}
		// Whoever can change the document must not choose who gets the credentials.
		if origin(address) != origin(fetched) {
			return nil, fmt.Errorf("its server is %.200s, which is not where the document came from; if that is right, set base_url to it", address)
		}
	}
	if !isWeb(address) {
		return nil, errors.New("the document gives no http or https address for it; set base_url")
	}
	return address, nil
}
