// Package packages says which Python packages may be installed, in any sandbox, and which one gives a module.
package packages

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sandboa/sandboa/internal/packages/spec"
)

// Timeout bounds one installation.
const Timeout = 10 * time.Minute

// ErrCompiled says that the interpreter cannot run a package, though a machine may.
var ErrCompiled = errors.New("it has compiled code, which only a machine can run")

// Allowed is the setting install_packages: requirements, or "*" for any package.
type Allowed []string

// plainSyntax has a name, extras and versions, and no room for a URL, a path or an option.
var plainSyntax = sync.OnceValue(func() *regexp.Regexp {
	const name, version = `[A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9])?`, ` *(?:==|>=|<=|~=|!=|<|>) *[0-9][0-9A-Za-z.*+!]*`
	return regexp.MustCompile(`^(` + name + `)(?:\[` + name + `(?:, *` + name + `)*\])?(?:` + version + `(?: *,` + version + `)*)?$`)
})

// Parse reads a requirement that a user or a model has written. Its String is safe on pip's command line.
func Parse(text string) (spec.Requirement, error) {
	text = strings.TrimSpace(text)
	match := plainSyntax().FindStringSubmatch(text)
	archives := []string{".whl", ".zip", ".tar", ".gz", ".tgz", ".bz2", ".tbz", ".xz", ".txz", ".lz", ".tlz", ".lzma"} // pip takes these for files
	isArchive := func(name string) bool { return slices.Contains(archives, strings.ToLower(path.Ext(name))) }
	r, err := spec.ParseRequirement(text)
	if match == nil || err != nil || isArchive(match[1]) || isArchive(r.Versions.String()) {
		return r, fmt.Errorf("%.200q is not a package's name with an optional version, such as pandas or pandas==2.2.3; URLs, paths and options are refused", text)
	}
	return r, nil
}

// Validate says what is wrong with an entry.
func (a Allowed) Validate() error {
	for _, entry := range a {
		if _, err := Parse(entry); err != nil && entry != "*" {
			return fmt.Errorf("install_packages: %w", err)
		}
	}
	return nil
}

// Named returns the entries that name a package.
func (a Allowed) Named() (named []spec.Requirement) {
	for _, entry := range a {
		if r, err := Parse(entry); err == nil {
			named = append(named, r)
		}
	}
	return named
}

// Has reports whether a package, by its canonical name, may be asked for.
func (a Allowed) Has(name string) bool { return slices.Contains(a, "*") || a.names(name) }

func (a Allowed) names(name string) bool {
	return slices.ContainsFunc(a.Named(), func(r spec.Requirement) bool { return r.Name == name })
}

// Order is what to install.
type Order struct {
	// Wanted are installed, with their dependencies.
	Wanted []spec.Requirement
	// Bounds hold for whichever of their packages are installed, and add none.
	Bounds []spec.Requirement
}

// Check returns the order for some requirements. An allowed entry binds its package to its versions, and adds its extras.
// A package that is not allowed may be pinned beside one that is: that chooses its version, in case it is a dependency.
func (a Allowed) Check(requirements []string) (Order, error) {
	if len(requirements) == 0 {
		return Order{}, errors.New("name at least one package")
	}
	named := a.Named()
	order := Order{Bounds: slices.Clone(named)}
	var refusal error
	for _, text := range requirements {
		r, err := Parse(text)
		if err != nil {
			return Order{}, err
		}
		if !a.Has(r.Name) {
			refusal = fmt.Errorf("%s may not be installed here; the operator allows: %s", r.Name, strings.Join(a, ", "))
			if !r.Versions.IsPinned() {
				return Order{}, refusal
			}
			order.Bounds = append(order.Bounds, r)
			continue
		}
		for _, entry := range named {
			if entry.Name == r.Name {
				r.Extras = append(r.Extras, entry.Extras...)
			}
		}
		r.Extras = slices.Compact(slices.Sorted(slices.Values(r.Extras)))
		order.Wanted = append(order.Wanted, r)
	}
	if order.Wanted == nil {
		return Order{}, refusal
	}
	return order, nil
}

// NameOf returns the package of a requirement.
func NameOf(requirement string) string {
	r, _ := spec.ParseRequirement(requirement)
	return r.Name
}

// Restore installs what an earlier session had, given as its description's Installed. If those versions cannot
// be had it takes others, and it leaves out what is no longer allowed. It returns a warning of either.
func (a Allowed) Restore(ctx context.Context, install func(context.Context, []string) ([]string, error), pins []string) (warning string, err error) {
	var unpinned []string
	for _, pin := range pins {
		if a.Has(NameOf(pin)) {
			name, _, _ := strings.Cut(pin, "==")
			unpinned = append(unpinned, name)
		}
	}
	switch {
	case len(pins) == 0:
		return "", nil
	case unpinned == nil:
		return "these packages are no longer allowed, and were not installed again: " + strings.Join(pins, ", "), nil
	}
	_, failure := install(ctx, pins)
	if failure == nil {
		return "", nil
	}
	installed, err := install(ctx, unpinned)
	if err != nil {
		return "", fmt.Errorf("its packages could not be installed again: %w", failure)
	}
	return fmt.Sprintf("its packages could not be had in the same versions (%v), so it now has %s", failure, strings.Join(installed, ", ")), nil
}
