// Package wheels installs pure-Python packages for the interpreter. It reads pip's settings, but needs no Python,
// and runs nothing that it fetches. Wheels are unpacked once, into a cache, and each session's [Site] links to their files.
package wheels

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// settings are pip's, by the names of its options. See https://pip.pypa.io/en/stable/topics/configuration/.
type settings map[string]string

func readSettings() (settings, error) {
	sections := map[string]settings{}
	for _, file := range settingsFiles() {
		text, err := os.ReadFile(file)
		if err == nil {
			err = readINI(string(text), sections)
		}
		// To pass over a file would send a private package's name to the public index.
		if _, missing := os.Stat(file); err != nil && missing == nil {
			return nil, fmt.Errorf("pip's settings in %s cannot be read: %w", file, err)
		}
	}
	environment := settings{}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if option, ok := strings.CutPrefix(name, "PIP_"); ok {
			environment[optionName(option)] = value
		}
	}
	s := settings{}
	for _, section := range []settings{sections["global"], sections["download"], sections["install"], environment} {
		for option, value := range section {
			s[option] = cmp.Or(value, s[option])
		}
	}
	return s, nil
}

func optionName(key string) string {
	name := strings.TrimPrefix(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), "_", "-"), "--")
	return cmp.Or(map[string]string{"default-timeout": "timeout", "pypi-url": "index-url"}[name], name)
}

// settingsFiles lists the files from the weakest to the strongest.
func settingsFiles() []string {
	named := os.Getenv("PIP_CONFIG_FILE")
	if named == os.DevNull {
		return nil
	}
	home, _ := os.UserHomeDir()
	userConfig, _ := os.UserConfigDir()
	base, system, user := "pip.conf", []string{}, []string{filepath.Join(home, ".pip"), filepath.Join(userConfig, "pip")}
	switch runtime.GOOS {
	case "windows":
		base, system, user[0] = "pip.ini", []string{filepath.Join(os.Getenv("ProgramData"), "pip")}, filepath.Join(home, "pip")
	case "darwin":
		system = []string{"/Library/Application Support/pip"}
		if _, err := os.Stat(user[1]); err != nil {
			user[1] = filepath.Join(home, ".config", "pip")
		}
	default:
		for _, dir := range filepath.SplitList(cmp.Or(os.Getenv("XDG_CONFIG_DIRS"), "/etc/xdg")) {
			system = append(system, filepath.Join(dir, "pip"))
		}
		system = append(system, "/etc")
	}
	if _, err := os.Stat(named); err == nil {
		user = nil
	}
	var files []string
	for _, dir := range slices.Concat(system, user, []string{os.Getenv("VIRTUAL_ENV")}) {
		if filepath.IsAbs(dir) { // an unset variable must not make it the current folder's
			files = append(files, filepath.Join(dir, base))
		}
	}
	if named != "" {
		files = append(files, named)
	}
	return files
}

// readINI adds a file's options to sections. An indented line continues a value.
func readINI(text string, sections map[string]settings) error {
	var section settings
	var option string
	var optionIndent int
	for number, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		trimmed, indent := strings.TrimSpace(line), len(line)-len(strings.TrimLeft(line, " \t"))
		sign := strings.IndexAny(trimmed, "=:")
		switch {
		case trimmed == "" || trimmed[0] == '#' || trimmed[0] == ';':
		case option != "" && indent > optionIndent:
			section[option] = strings.TrimSpace(section[option] + "\n" + trimmed)
		case trimmed[0] == '[' && strings.Contains(trimmed, "]"):
			name := trimmed[1:strings.LastIndex(trimmed, "]")]
			if sections[name] == nil {
				sections[name] = settings{}
			}
			section, option = sections[name], ""
		case section == nil || sign <= 0:
			return fmt.Errorf("line %d is neither a [section] nor an option in one", number+1)
		default:
			option, optionIndent = optionName(trimmed[:sign]), indent
			section[option] = strings.TrimSpace(trimmed[sign+1:])
		}
	}
	return nil
}

func (s settings) list(option string) []string { return strings.Fields(s[option]) }

func (s settings) indexes() []string {
	if slices.Contains([]string{"1", "y", "yes", "t", "true", "on"}, strings.ToLower(s["no-index"])) {
		return nil
	}
	return append([]string{cmp.Or(s["index-url"], "https://pypi.org/simple")}, s.list("extra-index-url")...)
}

// timeout is how long a server may be silent.
func (s settings) timeout() time.Duration {
	if seconds, err := strconv.ParseFloat(s["timeout"], 64); err == nil && seconds > 0 && seconds < 1e6 {
		return time.Duration(seconds * float64(time.Second))
	}
	return 15 * time.Second
}

// digest names the places that packages come from, whatever the password, so that one index's package never stands for another's.
func (s settings) digest() string {
	hash := sha256.New()
	for _, place := range slices.Concat(s.indexes(), s.list("find-links")) {
		if address, err := parsePlace(place); err == nil {
			address.User = nil
			fmt.Fprintln(hash, address)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[2:])
	}
	return path
}
