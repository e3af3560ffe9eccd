package guest

import (
	"context"
	_ "embed" // the installer's source
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sandboa/sandboa/internal/scratch"
	"github.com/sandboa/sandboa/sandbox"
)

//go:embed wheels.py
var wheelsSource string

const installTimeout = 10 * time.Minute

// requirementSyntax has a name, extras and versions, and no room for a URL, a path or an option.
var requirementSyntax = sync.OnceValue(func() *regexp.Regexp {
	const name, version = `[A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9])?`, ` *(?:==|>=|<=|~=|!=|<|>) *[0-9][0-9A-Za-z.*+!]*`
	return regexp.MustCompile(`^(` + name + `)(?:\[` + name + `(?:, *` + name + `)*\])?(?:` + version + `(?: *,` + version + `)*)?$`)
})

func canonical(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("-_.", r) }), "-")
}

// checkRequirement returns what to ask pip for. An allowed entry with versions binds the request to them.
func checkRequirement(text string, allowed []string) ([]string, error) {
	match := requirementSyntax().FindStringSubmatch(text)
	archives := []string{".whl", ".zip", ".tar", ".gz", ".tgz", ".bz2", ".tbz", ".xz", ".txz", ".lz", ".tlz", ".lzma"} // pip takes these for files
	if match == nil || slices.Contains(archives, strings.ToLower(path.Ext(match[1]))) || slices.Contains(archives, strings.ToLower(path.Ext(text))) {
		return nil, fmt.Errorf("%q is not a package's name with an optional version, such as pandas or pandas==2.2.3; URLs, paths and options are refused", text)
	}
	for _, entry := range allowed {
		if own := requirementSyntax().FindStringSubmatch(entry); own != nil && canonical(own[1]) == canonical(match[1]) {
			return slices.Compact([]string{text, entry}), nil
		}
	}
	if !slices.Contains(allowed, "*") {
		return nil, fmt.Errorf("%s may not be installed here; the operator allows: %s", match[1], strings.Join(allowed, ", "))
	}
	return []string{text}, nil
}

// Install fetches wheels on the host, for the guest's platform, and unpacks them
// in the guest. No code of a package runs on the host. It returns what was installed.
func (m *Machine) Install(ctx context.Context, requirements []string) ([]string, error) {
	if len(requirements) == 0 {
		return nil, errors.New("name at least one package")
	}
	var wanted []string
	for _, requirement := range requirements {
		checked, err := checkRequirement(strings.TrimSpace(requirement), m.Config.Packages)
		if err != nil {
			return nil, err
		}
		wanted = append(wanted, checked...)
	}
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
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
	dir := filepath.Join(temp.Path, "wheels")
	if err := pip(ctx, slices.Concat([]string{"download", "--only-binary=:all:", "--dest", dir}, options, []string{"--"}, wanted)); err != nil {
		return nil, err
	}
	wheels, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var installed, names []string
	arguments := []string{"install", m.packagesDir()}
	for _, wheel := range wheels {
		parts := strings.Split(wheel.Name(), "-")
		if len(parts) < 5 || path.Ext(wheel.Name()) != ".whl" {
			return nil, fmt.Errorf("%s is not a wheel", wheel.Name())
		}
		name := path.Join(m.Info().TempDir, wheel.Name())
		if err := m.putWheel(ctx, filepath.Join(dir, wheel.Name()), name); err != nil {
			return nil, err
		}
		names = append(names, parts[0])
		installed, arguments = append(installed, parts[0]+" "+parts[1]), append(arguments, name)
	}
	if _, err := m.runWheels(ctx, arguments...); err != nil {
		return nil, err
	}
	m.busy <- struct{}{}
	defer m.unlock()
	i := m.current.Load()
	i.installed.Store(new(slices.Concat(i.installedPackages(), names)))
	return installed, nil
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
	execution, err := m.Run(ctx, command, installTimeout)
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
