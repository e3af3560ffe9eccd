package guest

import (
	"context"
	_ "embed" // the installer's source
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/packages"
	"github.com/sandboa/sandboa/internal/packages/spec"
	"github.com/sandboa/sandboa/internal/scratch"
	"github.com/sandboa/sandboa/sandbox"
)

//go:embed wheels.py
var wheelsSource string

// An installation is a machine's packages, by their canonical names. It is replaced, and never changed.
type installation map[string]installedPackage

type installedPackage struct {
	version string
	extras  []string
}

// Installed returns a pinned requirement for each package that has been installed.
func (m *Machine) Installed() (pins []string) {
	installed := m.current.Load().installation()
	for _, name := range slices.Sorted(maps.Keys(installed)) {
		pins = append(pins, spec.Requirement{Name: name, Extras: installed[name].extras}.String()+"=="+installed[name].version)
	}
	return pins
}

// Install fetches wheels on the host, for the guest's platform, and unpacks them
// in the guest. No code of a package runs on the host. It returns what was installed.
func (m *Machine) Install(ctx context.Context, requirements []string) ([]string, error) {
	order, err := packages.Allowed(m.Config.Packages).Check(requirements)
	if err != nil {
		return nil, err
	}
	select {
	case m.installing <- struct{}{}:
		defer func() { <-m.installing }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, packages.Timeout)
	defer cancel()
	options, err := m.platformOptions(ctx)
	if err != nil {
		return nil, err
	}
	temp, err := scratch.Temp(false)
	if err != nil {
		return nil, err
	}
	defer func() { _ = temp.Remove() }() // the next process tries again
	i := m.current.Load()
	have := maps.Clone(i.installation())
	wheels, err := download(ctx, temp.Path, options, order, have)
	if err != nil && len(have) > 0 && ctx.Err() == nil { // what is installed keeps its version only if it can
		wheels, err = download(ctx, temp.Path, options, order, nil)
	}
	if err != nil {
		return nil, err
	}
	var installed []string
	arguments := []string{"install", m.packagesDir()}
	for _, wheel := range wheels {
		parts := strings.Split(filepath.Base(wheel), "-")
		if len(parts) < 5 || filepath.Ext(wheel) != ".whl" {
			return nil, fmt.Errorf("%s is not a wheel", filepath.Base(wheel))
		}
		name, version := spec.Canonical(parts[0]), parts[1]
		installed = append(installed, parts[0]+" "+version)
		have[name] = installedPackage{version, have[name].extras}
		inGuest := path.Join(m.Info().TempDir, filepath.Base(wheel))
		if err := m.putWheel(ctx, wheel, inGuest); err != nil {
			return nil, err
		}
		arguments = append(arguments, inGuest)
	}
	if _, err := m.runWheels(ctx, arguments...); err != nil {
		return nil, err
	}
	for _, wanted := range order.Wanted {
		if p, fetched := have[wanted.Name]; fetched {
			have[wanted.Name] = installedPackage{p.version, slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.extras, wanted.Extras))))}
		}
	}
	i.installed.Store(&have)
	return installed, nil
}

// download returns the paths of the wheels for an order, in a new directory in parent.
func download(ctx context.Context, parent string, options []string, order packages.Order, kept installation) (wheels []string, err error) {
	dir, err := os.MkdirTemp(parent, "")
	if err != nil {
		return nil, err
	}
	var bounds strings.Builder
	for _, bound := range order.Bounds {
		fmt.Fprintln(&bounds, bound.Name+bound.Versions.String())
	}
	for name, p := range kept {
		fmt.Fprintln(&bounds, name+"=="+p.version)
	}
	if err := os.WriteFile(dir+".txt", []byte(bounds.String()), 0o600); err != nil {
		return nil, err
	}
	arguments := slices.Concat([]string{"download", "--only-binary=:all:", "--dest", dir, "--constraint", dir + ".txt"}, options, []string{"--"})
	for _, wanted := range order.Wanted {
		arguments = append(arguments, wanted.String())
	}
	if err := pip(ctx, arguments); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		wheels = append(wheels, filepath.Join(dir, entry.Name()))
	}
	return wheels, err
}

func (m *Machine) putWheel(ctx context.Context, from, to string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && m.Config.Limits.MaxDisk > 0 && info.Size() > m.Config.Limits.MaxDisk {
		return fmt.Errorf("%s is over the limit of %d bytes", path.Base(to), m.Config.Limits.MaxDisk)
	}
	return m.Put(ctx, to, file)
}

func (m *Machine) runWheels(ctx context.Context, arguments ...string) (string, error) {
	command := sandbox.Command{Args: append([]string{"python3", "-I", "-"}, arguments...), Stdin: strings.NewReader(wheelsSource)}
	execution, err := m.Run(ctx, command, packages.Timeout)
	if err == nil && !execution.Success {
		err = fmt.Errorf("in the sandbox: %s", lastLines(execution.Stderr))
	}
	return execution.Stdout, err
}

// platformOptions asks the guest what it runs. The answer reaches a command line of the host, so it is checked.
func (m *Machine) platformOptions(ctx context.Context) ([]string, error) {
	answer, err := m.runWheels(ctx, "platform")
	if err != nil {
		return nil, err
	}
	var tags []string // the version, then the platforms
	odd := func(tag string) bool {
		return len(tag) > 64 || strings.Trim(tag, "abcdefghijklmnopqrstuvwxyz0123456789_.") != ""
	}
	if json.Unmarshal([]byte(answer), &tags) != nil || len(tags) < 2 || len(tags) > 200 || slices.ContainsFunc(tags, odd) {
		return nil, errors.New("the sandbox did not say what platform it is")
	}
	options := []string{"--implementation=cp", "--python-version=" + tags[0]}
	for _, platform := range tags[1:] {
		options = append(options, "--platform="+platform)
	}
	return options, nil
}

// pip runs the operator's own, with their environment and settings. With -I, no file in the current directory can stand in for it.
func pip(ctx context.Context, arguments []string) error {
	arguments = append([]string{"--disable-pip-version-check", "--no-input", "--quiet"}, arguments...)
	for _, candidate := range [][]string{{"python3", "-I", "-m", "pip"}, {"python", "-I", "-m", "pip"}, {"pip3"}, {"pip"}} {
		output, err := exec.CommandContext(ctx, candidate[0], append(candidate[1:], arguments...)...).CombinedOutput()
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case !errors.Is(err, exec.ErrNotFound) && !strings.Contains(string(output), "No module named pip"):
			// An index's address can hold the operator's token.
			text := regexp.MustCompile(`\w+://\S+`).ReplaceAllString(string(output), "<address>")
			return fmt.Errorf("pip found no wheels for this sandbox (packages that have only source cannot be installed): %s", lastLines(text))
		}
	}
	return errors.New("the host has no pip to fetch packages with; the operator can add it with `python3 -m ensurepip`")
}

func lastLines(text string) string {
	text = strings.TrimSpace(text)
	return strings.ToValidUTF8(text[max(len(text)-1000, 0):], "")
}
