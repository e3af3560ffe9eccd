package wheels

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/packages"
	"github.com/sandboa/sandboa/internal/packages/spec"
)

// markerVariables describe the interpreter, which is the same on every host.
var markerVariables = map[string]string{
	"python_version": fmt.Sprint("3.", pythonMinor), "python_full_version": fmt.Sprint("3.", pythonMinor, ".0"),
	"implementation_name": "cpython", "implementation_version": fmt.Sprint("3.", pythonMinor, ".0"),
	"platform_python_implementation": "CPython", "python_implementation": "CPython",
	"os_name": "posix", "sys_platform": "linux", "platform_system": "Linux", "platform_machine": "", "platform_release": "", "platform_version": "",
}

// The bounds on one resolution.
const (
	maxTries   = 2000
	maxWheels  = 300
	maxDemands = 10_000
)

// A resolver chooses a version of each package that is needed, newest first, and goes back on a choice that leads to a conflict.
type resolver struct {
	client *client
	cache  *cache
	bounds []spec.Requirement
	// preferred is what is installed, which stays if it can.
	preferred map[string]*wheel
	// room is the bytes that may still be added to the cache.
	room int64

	listed   map[string][]release
	unpacked map[string]*wheel
	tries    int
}

// A demand is a requirement, with the package that has it, if any.
type demand struct {
	spec.Requirement
	by *wheel
}

// A conflict is a failure that other versions of the packages in blamed might avoid.
type conflict struct {
	text   string
	blamed map[string]bool
}

func (c *conflict) Error() string { return c.text }

// solve completes a choice.
func (r *resolver) solve(ctx context.Context, wanted []spec.Requirement, chosen map[string]*wheel) error {
	demands, err := demandsOf(wanted, chosen)
	if err != nil {
		return err
	}
	var open []string
	for _, d := range demands {
		if w := chosen[d.Name]; w == nil {
			open = append(open, d.Name)
		} else if !d.Versions.Has(w.version) {
			return r.conflictOver(d.Name, demands)
		}
	}
	if open == nil {
		return nil
	}
	name := open[0]
	failure, tried := r.conflictOver(name, demands), false
	for candidate, err := range r.candidates(ctx, name, r.versionsOf(name, demands)) {
		if err == nil {
			chosen[name], err = r.unpack(ctx, candidate)
		}
		if err != nil {
			return fmt.Errorf("%s%s: %w", name, neededBy(name, demands), err)
		}
		if !suitsPython(chosen[name].requiresPython) {
			continue
		}
		err = r.solve(ctx, wanted, chosen)
		deeper, isConflict := errors.AsType[*conflict](err)
		if !isConflict {
			return err
		}
		if !deeper.blamed[name] { // no other version of this one would help
			failure = deeper
			break
		}
		if maps.Copy(failure.blamed, deeper.blamed); !tried {
			failure.text, tried = deeper.text, true
		}
	}
	delete(chosen, name)
	return failure
}

// demandsOf lists what is wanted, and then what the chosen packages need, breadth first.
func demandsOf(wanted []spec.Requirement, chosen map[string]*wheel) (demands []demand, err error) {
	for _, requirement := range wanted {
		demands = append(demands, demand{Requirement: requirement})
	}
	expanded := map[[2]string]bool{}
	for i := 0; i < len(demands); i++ {
		d := demands[i]
		w := chosen[d.Name]
		for _, extra := range append([]string{""}, d.Extras...) {
			if w == nil || expanded[[2]string{d.Name, extra}] {
				continue
			}
			expanded[[2]string{d.Name, extra}] = true
			needs, err := w.needs(extra)
			if err != nil {
				return nil, fmt.Errorf("a dependency of %s %s: %w", w.name, w.version, err)
			}
			if demands = append(demands, needs...); len(demands) > maxDemands {
				return nil, errors.New("the packages have too many dependencies")
			}
		}
	}
	return demands, nil
}

func (w *wheel) needs(extra string) (needs []demand, err error) {
	variables := maps.Clone(markerVariables)
	variables["extra"] = extra
	for _, line := range w.requires {
		text, marker, _ := strings.Cut(line, ";")
		applies := true
		if marker != "" {
			if applies, err = spec.Holds(marker, variables); err != nil {
				return nil, err
			}
		}
		if applies {
			requirement, err := spec.ParseRequirement(text)
			if err != nil {
				return nil, err
			}
			needs = append(needs, demand{requirement, w})
		}
	}
	return needs, nil
}

func (r *resolver) versionsOf(name string, demands []demand) (versions spec.Range) {
	for _, d := range demands {
		if d.Name == name {
			versions = append(versions, d.Versions...)
		}
	}
	for _, bound := range r.bounds {
		if bound.Name == name {
			versions = append(versions, bound.Versions...)
		}
	}
	return versions
}

func (r *resolver) conflictOver(name string, demands []demand) *conflict {
	c := &conflict{blamed: map[string]bool{name: true}}
	c.text = fmt.Sprintf("the package index has no wheel of %s%s%s; packages that have only source cannot be installed",
		name, r.versionsOf(name, demands), neededBy(name, demands))
	// A package's extras, and so its demands, depend on those that need it.
	for _, d := range slices.Backward(demands) {
		if d.by != nil && c.blamed[d.Name] {
			c.blamed[d.by.name] = true
		}
	}
	return c
}

func neededBy(name string, demands []demand) string {
	var names []string
	for _, d := range demands {
		if d.Name == name && d.by != nil && !slices.Contains(names, d.by.name) {
			names = append(names, d.by.name)
		}
	}
	if names == nil {
		return ""
	}
	return " (needed by " + strings.Join(names, ", ") + ")"
}

// candidates gives the releases to try. The index is asked only if one that is installed, or pinned and cached, does not do.
func (r *resolver) candidates(ctx context.Context, name string, versions spec.Range) func(func(release, error) bool) {
	return func(yield func(release, error) bool) {
		outside := func(c release) bool { return !versions.Has(c.version) }
		cached := slices.DeleteFunc(r.cache.releases(r.client.digest(), name), outside)
		if len(cached) > 0 && versions.IsPinned() {
			yield(cached[0], nil)
			return
		}
		if w := r.preferred[name]; w != nil {
			if i := slices.IndexFunc(cached, func(c release) bool { return c.version.Compare(w.version) == 0 }); i >= 0 && !yield(cached[i], nil) {
				return
			}
		}
		listed, known := r.listed[name]
		if !known {
			var err error
			if listed, err = r.client.releases(ctx, name); errors.Is(err, errUnreachable) && len(cached) > 0 && ctx.Err() == nil {
				listed = r.cache.releases(r.client.digest(), name)
			} else if err != nil {
				yield(release{}, err)
				return
			}
			r.listed[name] = listed
		}
		fitting := slices.DeleteFunc(slices.Clone(listed), func(c release) bool { return outside(c) || c.yanked && !versions.IsPinned() })
		isEarly := func(c release) bool { return c.version.IsPrerelease() }
		if final := slices.DeleteFunc(slices.Clone(fitting), isEarly); len(final) > 0 && !versions.NamesPrerelease() {
			fitting = final
		}
		for _, candidate := range fitting {
			if !yield(candidate, nil) {
				return
			}
		}
	}
}

func (r *resolver) unpack(ctx context.Context, candidate release) (*wheel, error) {
	key := candidate.name + " " + candidate.version.String()
	r.tries++
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case candidate.compiled: // to go back to a release from before it had any would be a silent surprise
		return nil, packages.ErrCompiled
	case r.tries > maxTries || len(r.unpacked) >= maxWheels:
		return nil, errors.New("too many versions were tried; ask for fewer packages, or name their versions")
	case r.unpacked[key] != nil:
		return r.unpacked[key], nil
	case r.room <= 0:
		return nil, fmt.Errorf("this session has fetched its limit of %d MB of packages", int(maxSiteBytes/1e6))
	}
	w, added, err := r.cache.wheel(ctx, r.client, candidate)
	if err == nil {
		r.unpacked[key], r.room = w, r.room-added
	}
	return w, err
}
