package config

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/sandboa/sandboa/internal/packages"
	"github.com/sandboa/sandboa/internal/settingkeys"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/internal/units"
	"github.com/sandboa/sandboa/sandbox"
)

const (
	embedded         = "embedded"
	defaultWorkspace = ".workspace"
)

// Sandbox is an entry of the sandboxes section. Its key is the Type. The keys
// that not every sandbox has are in Settings, as they are written.
type Sandbox struct {
	sandbox.Config
	Enabled bool
	// PoolSize and PoolImports ask for a machine.Pool, where a program opens many sessions.
	PoolSize    int
	PoolImports []string
	// Err names an environment variable that the entry needs and that is not set.
	Err error

	escalateTo string // the key of another entry, which Select puts in EscalateTo
	kubeconfig string // it can name programs for the host to run
}

func newSandbox(name, dir string) Sandbox {
	return Sandbox{Config: sandbox.Config{Type: name, Workspace: filepath.Join(dir, defaultWorkspace), WorkspaceOnDemand: true}, Enabled: true}
}

func (c decoder) readSandbox(n node) (err error) {
	s := newSandbox(n.key, n.document.dir)
	n.unset = &s.Err
	switch n.kind() {
	case 't', 'f':
		err = boolean(&s.Enabled)(n)
	case 'n':
	default:
		err = s.read(n)
	}
	c.Sandboxes = append(c.Sandboxes, s)
	return err
}

func limitKeys() (keys []string) {
	for _, f := range new(Sandbox).limitFields() {
		keys = append(keys, f.key)
	}
	return keys
}

func (s *Sandbox) limitFields() (fields []field) {
	for _, limit := range settingkeys.Limits(&s.Limits) {
		fields = append(fields, field{settingkeys.Snake(limit.Key), scalar(limit.Kind, limit.Set)})
	}
	return fields
}

func (s *Sandbox) read(n node) error {
	fields := []field{
		{"enabled", boolean(&s.Enabled)},
		{"workspace_directory", s.readWorkspace},
		{"read_only_mounts", func(n node) error { return n.eachMember(s.readMount) }},
		{"python_path", list(&s.PythonPath, hostPath)},
	}
	fields = append(fields, s.limitFields()...)
	if s.Type == embedded {
		return n.section(append(fields, field{"isolation", s.readIsolation},
			field{"install_packages", s.readPackages}, field{"escalate_to", text(&s.escalateTo)})...)
	}
	fields = append(fields, field{settingkeys.Snake(settingkeys.TransferDirs), list(&s.TransferDirs, hostPath)},
		field{"pool_size", parsed(&s.PoolSize, "a number", poolSize)}, field{"pool_imports", list(&s.PoolImports, text)})
	var settings hujson.Object
	keep := func(member node) error {
		value := member.Clone()
		value.Minimize()
		if s.Type == "kubernetes" && member.key == "kubeconfig" && !member.isNull() {
			if err := hostPath(&s.kubeconfig)(member); err != nil {
				return err
			}
			value.Value = hujson.String(s.kubeconfig)
		}
		var failure error
		expanded := rawjson.MapStrings(value.Pack(), func(text string) string {
			text, err := member.expand(text)
			failure = cmp.Or(failure, err)
			return text
		})
		settings.Members = append(settings.Members, hujson.ObjectMember{
			Name: hujson.Value{Value: hujson.String(member.key)}, Value: hujson.Value{Value: hujson.Literal(expanded)},
		})
		return failure
	}
	rest := keep // a custom sandbox checks its own keys
	for _, key := range settingkeys.Of(s.Type) {
		rest = nil
		if key := settingkeys.Snake(key); !slices.ContainsFunc(fields, func(f field) bool { return f.key == key }) {
			fields = append(fields, field{key, keep})
		}
	}
	err := n.openSection(fields, rest)
	if len(settings.Members) > 0 {
		s.Settings = hujson.Value{Value: &settings}.Pack()
	}
	return err
}

func (s *Sandbox) readWorkspace(n node) error {
	s.WorkspaceOnDemand = false
	return hostPath(&s.Workspace)(n)
}

func (s *Sandbox) readIsolation(n node) error {
	var isolation string
	err := choice(&isolation, "none", "process")(n)
	s.Settings = fmt.Appendf(nil, `{"isolation": %q}`, isolation)
	return err
}

func (s *Sandbox) readPackages(n node) error {
	switch n.kind() {
	case 't':
		s.Packages = []string{"*"}
	case 'f':
	case '[':
		return list(&s.Packages, func(into *string) reader {
			return parsed(into, "a package's name", func(entry string) (string, error) {
				return entry, errors.Unwrap(packages.Allowed{entry}.Validate())
			})
		})(n)
	default:
		return n.errorf("give true, false or a list of package names")
	}
	return nil
}

func (s *Sandbox) readMount(n node) error {
	if !strings.HasPrefix(n.key, "/") {
		return n.errorf(`the key is where scripts see the directory, and starts with /, as in { "/docs": "docs" }`)
	}
	if n.isNull() {
		return nil
	}
	s.Mounts = append(s.Mounts, sandbox.Mount{Path: n.key})
	return hostPath(&s.Mounts[len(s.Mounts)-1].Dir)(n)
}

func poolSize(text string) (int, error) {
	if text == "0" {
		return 0, nil
	}
	return units.Count(text)
}

// Select returns the configuration of a sandbox: the one named, or else that
// of repl.sandbox, or else the first that is enabled. One that is registered
// and has no entry gets its defaults. Pass the result, once it is final, to [Config.CheckWorkspace].
func (c *Config) Select(name string) (sandbox.Config, error) {
	name = sandbox.CanonicalName(cmp.Or(name, c.REPL.Sandbox))
	i := slices.IndexFunc(c.Sandboxes, func(s Sandbox) bool { return s.Type == name || name == "" && s.Enabled })
	s := newSandbox(name, filepath.Dir(c.Path))
	if i >= 0 {
		s = c.Sandboxes[i]
	}
	registered := sandbox.Names()
	switch {
	case s.Type == "":
		return sandbox.Config{}, errors.New("no sandbox is enabled; " + c.howToEnable(embedded))
	case !s.Enabled:
		return sandbox.Config{}, fmt.Errorf("the sandbox %q is disabled; %s", s.Type, c.howToEnable(s.Type))
	case s.Type != embedded && !slices.Contains(registered, s.Type):
		return sandbox.Config{}, fmt.Errorf("unknown sandbox %q (available: %s).%s Choose one with --sandbox or repl.sandbox, "+
			"or build your own in with `sandboa sandboxes add`", s.Type, strings.Join(registered, ", "), didYouMean(s.Type, registered))
	}
	s.Mounts, s.PythonPath = slices.Clone(s.Mounts), slices.Clone(s.PythonPath)
	if s.escalateTo == "" {
		return s.Config, s.Err
	}
	if sandbox.CanonicalName(s.escalateTo) == embedded {
		return sandbox.Config{}, errors.New(`escalate_to must name a machine, such as "subprocess"`)
	}
	machine, err := c.Select(s.escalateTo)
	if err != nil {
		return sandbox.Config{}, fmt.Errorf("escalate_to: %w", err)
	}
	s.EscalateTo = &machine
	return s.Config, s.Err
}

func (c *Config) howToEnable(name string) string {
	section := "sandboxes." + name
	if c.zeta && name == embedded {
		section = zetaSandbox
	}
	return fmt.Sprintf("set \"enabled\": true under %s in %s, or run `sandboa sandboxes configure %s --set enabled=true`",
		section, cmp.Or(c.Path, DefaultFile), name)
}
