package imports

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/packages"
	"github.com/sandboa/sandboa/internal/toolspec/preflight"
	"github.com/sandboa/sandboa/sandbox"
)

// maxModules is the most that are looked for on behalf of one script.
const maxModules = 50

// A provision is the work for one script.
type provision struct {
	*session
	request *sandbox.Request
	// verdicts has what MayInstall has said of each package, so that a move does not ask twice.
	verdicts map[string]error
	// failures says why each module was not installed.
	failures map[string]error
}

// provide returns an error only if ctx has ended. A module that cannot be had is left to fail at its import, with a warning that says why.
func (s *session) provide(ctx context.Context, request *sandbox.Request) error {
	modules := slices.DeleteFunc(preflight.Imports(ctx, request.Code), func(module string) bool { return !s.isForeign(module, request) })
	if len(modules) == 0 {
		return nil
	}
	p := &provision{s, request, map[string]error{}, map[string]error{}}
	modules = p.installIn(ctx, s.current.Load(), modules[:min(len(modules), maxModules)])
	if s.mayMove() {
		p.moveFor(ctx, slices.DeleteFunc(slices.Clone(modules), func(module string) bool { return s.nowhere[module] }))
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	for _, module := range modules {
		if err := p.failures[module]; err != nil {
			s.untold = append(s.untold, fmt.Sprintf("the module %s was not installed: %v", module, err))
		}
	}
	return nil
}

// isForeign leaves out the script's own modules, and the names under which models try to import their tools.
func (s *session) isForeign(module string, request *sandbox.Request) bool {
	if strings.Trim(module, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" || module[0] == '_' || len(module) > 100 {
		return false
	}
	for _, file := range []string{module + ".py", module + "/__init__.py"} {
		if _, err := os.Lstat(filepath.Join(s.config.Workspace, file)); err == nil {
			return false
		}
	}
	if name, isGuess := packages.Allowed(s.config.OnMachine().Packages).For(module); name != "" && !isGuess {
		return true
	}
	isTool := func(f sandbox.Function) bool { return f.Name == module }
	return !slices.Contains(preflight.ToolModules, module) && !slices.ContainsFunc(request.Functions, isTool)
}

// mayBeOwn reports whether the script could mean a file that it writes, or finds through sys.path. A stranger's package must not take its place.
func (p *provision) mayBeOwn(module string) bool {
	for _, sign := range []string{module + ".py", module + "/", `"` + module + `"`, "'" + module + "'"} {
		if strings.Contains(p.request.Code, sign) && (strings.Contains(p.request.Code, ".py") || strings.Contains(p.request.Code, "sys.modules")) {
			return true
		}
	}
	trees := []fs.FS{os.DirFS(p.config.Workspace)}
	for _, mount := range p.config.Mounts {
		if mount.FS == nil {
			mount.FS = os.DirFS(mount.Dir)
		}
		trees = append(trees, mount.FS)
	}
	for _, tree := range trees {
		found, entriesLeft := false, 10_000
		_ = fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, _ error) error {
			found = strings.HasSuffix(name, ".py") && (strings.HasSuffix("/"+name, "/"+module+".py") || strings.Contains("/"+name, "/"+module+"/"))
			entriesLeft--
			if found || entriesLeft == 0 {
				return fs.SkipAll
			}
			return nil
		})
		if found {
			return true
		}
	}
	return false
}

// packageOf returns the package to install for a module, or nothing.
func (p *provision) packageOf(module string, allowed packages.Allowed) string {
	name, isGuess := allowed.For(module)
	if isGuess && p.mayBeOwn(module) {
		return ""
	}
	return name
}

// installIn installs what it can of the modules that a place lacks, and returns those that it still lacks.
func (p *provision) installIn(ctx context.Context, in *place, modules []string) []string {
	d, installed := in.Describe(), in.installed()
	if d.Shell != nil && in == p.current.Load() { // a machine is asked only about what could be installed in it
		modules = slices.DeleteFunc(modules, func(module string) bool {
			name, _ := packages.Allowed(d.Installable).For(module)
			return name == ""
		})
	}
	missing, err := in.lacks(ctx, modules)
	if err != nil || d.Install == nil {
		return missing // running the script reports a machine that does not answer
	}
	var wanted, names []string
	for _, module := range missing {
		name := p.packageOf(module, d.Installable)
		if name == "" || slices.ContainsFunc(installed, func(pin string) bool { return packages.NameOf(pin) == name }) {
			continue
		}
		if p.failures[module] = p.permit(ctx, name); p.failures[module] == nil {
			wanted, names = append(wanted, module), append(names, name)
		}
	}
	if wanted == nil {
		return missing
	}
	// Together their versions suit each other. Failing that, one that is absent must not hold up the rest.
	if _, err := d.Install(ctx, names); err != nil && len(names) == 1 {
		p.failures[wanted[0]] = err
	} else if err != nil {
		for i, module := range wanted {
			_, p.failures[module] = d.Install(ctx, names[i:i+1])
		}
	}
	missing, _ = in.lacks(ctx, missing)
	return missing
}

func (p *provision) permit(ctx context.Context, name string) error {
	verdict, asked := p.verdicts[name]
	if !asked && p.request.MayInstall != nil {
		verdict = p.request.MayInstall(ctx, name)
		p.verdicts[name] = verdict
	}
	return verdict
}

// findModules prints those of its arguments that can be imported. A mere directory in the workspace is not a module.
const findModules = `import importlib.util, os, sys
for name in sys.argv[1:]:
    spec = importlib.util.find_spec(name)
    if spec and (spec.origin or any(not os.path.samefile(os.path.dirname(p) or ".", ".") for p in spec.submodule_search_locations)):
        print(name)`

// lacks returns the modules that cannot be imported in a place, or with an error all that are not known to be there.
// It runs nothing in the session, whose state a replay depends on.
func (p *place) lacks(ctx context.Context, modules []string) ([]string, error) {
	d := p.Describe()
	missing := slices.DeleteFunc(slices.Clone(modules), func(module string) bool {
		return p.present[module] || d.Shell == nil && slices.Contains(d.Packages, module)
	})
	if d.Shell == nil || len(missing) == 0 {
		return missing, nil
	}
	execution, err := d.Shell.Run(ctx, sandbox.Command{Args: append([]string{"python3", "-c", findModules}, missing...)})
	if err == nil && !execution.Success {
		err = errors.New("its Python could not say which modules it has")
	}
	if err != nil {
		return missing, err
	}
	found := strings.Fields(execution.Stdout)
	return slices.DeleteFunc(missing, func(module string) bool {
		if slices.Contains(found, module) {
			p.present[module] = true
		}
		return p.present[module]
	}), nil
}

// adviseOn explains the failure of an import that the script's text did not show, such as one in a library.
func (s *session) adviseOn(ctx context.Context, request *sandbox.Request, e *sandbox.Exception) []string {
	if e == nil || e.Type != "ModuleNotFoundError" {
		return nil
	}
	_, quoted, _ := strings.Cut(e.Message, "'")
	module, _, _ := strings.Cut(quoted, "'")
	if module == "" || !s.isForeign(module, request) || slices.Contains(preflight.Imports(ctx, request.Code), module) {
		return nil
	}
	if name, _ := packages.Allowed(s.config.OnMachine().Packages).For(module); name == "" && (!s.mayMove() || s.nowhere[module]) {
		return nil
	}
	return []string{fmt.Sprintf("a module is provided only when the script itself imports it; add `import %s` and run it again", module)}
}
