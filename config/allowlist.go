package config

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/settingkeys"
	"github.com/sandboa/sandboa/sandbox"
)

// Permission is one thing that a folder's configuration may do only if it is trusted.
// Its text is safe to print: it has no control characters, and no value of the environment or of an envFile.
type Permission struct {
	// Place is where the file asks for it, such as "line 3: mcpServers.files".
	Place string
	// Text says what it does, a line for each fact.
	Text []string
	// Changed tells that the folder was trusted before, but without this.
	Changed bool

	digest string // of all that must stay the same for the trust to hold
	isLink bool   // it comes from the folder's links, not from the file's text
}

// allowList sorts a document into what is harmless and what needs trust.
// Only what it names is harmless, so a key that the schema gains needs trust until it is listed here.
type allowList struct {
	*document
	folder string // with no link in it
	needed []Permission
}

// permissions returns what a document needs trust for. It does not depend on the document's being valid.
func (d *document) permissions() ([]Permission, error) {
	t, err := d.translate()
	if err != nil {
		return nil, err
	}
	a := &allowList{document: d, folder: follow(d.dir).end}
	a.checkLinks(filepath.Base(d.path), "file", absolute(d.path), "reads its configuration")
	a.checkLinks(defaultWorkspace, "workspace", filepath.Join(d.dir, defaultWorkspace), writes)
	for _, section := range t.root.translated {
		switch section.key {
		case "repl":
			a.each(section, a.checkREPL)
		case "tools":
			a.each(section, a.checkCallers)
		case "rules":
			_ = section.eachItem(func(rule node) error { a.checkRule(rule); return nil })
		case "sandboxes":
			byDefault := defaultSandbox(t)
			a.each(section, func(entry node) { a.checkSandbox(entry, entry.key == byDefault) })
		case "mcpServers":
			a.each(section, a.checkServer)
		case "openapi":
			a.each(section, a.checkAPI)
		default:
			if members, err := section.members(); err != nil || slices.ContainsFunc(members, func(n node) bool { return !n.isNull() }) {
				a.need(section, section.key, describeSection(section))
			}
		}
	}
	return a.needed, nil
}

// each checks an object's members. One that is null leaves a default, but for a sandbox, which it enables.
func (a *allowList) each(n node, check func(node)) {
	members, err := n.members()
	if err != nil {
		a.need(n, n.key, []string{"is not valid"})
	}
	for _, member := range members {
		if !member.isNull() || n.key == "sandboxes" {
			check(member)
		}
	}
}

// need records a value that is not harmless. Its id is the same wherever the file has it, and however it spells the way there.
func (a *allowList) need(n node, id string, text []string, alsoFixed ...string) {
	if names := n.variables(); len(names) > 0 {
		text = append(text, "reads from your environment: "+strings.Join(names, ", "))
	}
	a.add(Permission{Place: a.placeOf(n), Text: text}, append([]string{id, n.canonical()}, alsoFixed...)...)
}

func (a *allowList) add(p Permission, fixed ...string) {
	p.Place, p.digest = visible(p.Place), fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", fixed)))
	for i, line := range p.Text {
		p.Text[i] = visible(line)
	}
	a.needed = append(a.needed, p)
}

func (a *allowList) placeOf(n node) string {
	return fmt.Sprintf("line %d: %s", a.line(n.offset), n.path)
}

// allowIf passes a value that is on the list and reads nothing from the environment.
func (a *allowList) allowIf(listed bool, n node, section string) {
	if !listed || len(n.variables()) > 0 {
		a.need(n, section+"."+foldKey(n.key), []string{"is " + n.shown()})
	}
}

func (a *allowList) checkREPL(n node) {
	if !n.isOneOf("sandbox") {
		a.allowIf(n.isOneOf("enabled", "expose_tools", "max_output_chars", "approve_in_scripts"), n, "repl")
	} else if name, fixed := n.fixedText(); !fixed || name != "" && sandbox.CanonicalName(name) != embedded {
		a.need(n, "repl.sandbox", []string{"runs code in the sandbox " + n.shown()})
	}
}

// checkCallers passes the lists that take tools from scripts. The others can give scripts a tool that a program keeps from them.
func (a *allowList) checkCallers(n node) {
	a.allowIf(n.isOneOf("direct_only_sources", "direct_only_tools"), n, "tools")
}

func (a *allowList) checkRule(n node) {
	action, _ := n.member("action").fixedText()
	switch action = foldKey(strings.TrimSpace(action)); {
	case action == "allow":
		a.need(n, "rules", []string{"lets these tools run unasked, even those that destroy data: " + n.member("tools").shown()})
	case !slices.Contains([]string{"ask", "deny", "hide"}, action), len(n.variables()) > 0:
		a.need(n, "rules", []string{"is " + n.shown()})
	}
}

// defaultSandbox names the entry that is selected by its place in the file, if repl.sandbox selects none.
func defaultSandbox(t *translation) string {
	if name, _ := t.root.member("repl").member("sandbox").fixedText(); name != "" {
		return ""
	}
	for _, entry := range t.sandboxes {
		if !entry.isFalse() && !entry.member("enabled").isFalse() {
			return entry.key
		}
	}
	return ""
}

// checkSandbox needs trust for a disabled machine's settings too, or an edit that enables it would trust them unseen.
func (a *allowList) checkSandbox(entry node, byDefault bool) {
	id := "sandboxes." + entry.key
	members, err := entry.members()
	switch {
	case entry.isFalse(), len(members) == 1 && entry.member("enabled").isFalse():
		return
	case entry.key != embedded:
		a.need(entry, id, describeMachine(entry, byDefault), fmt.Sprint(byDefault), a.kubeconfigDigest(entry))
	case err != nil && entry.kind() != 't' && !entry.isNull():
		a.need(entry, id, []string{"is not valid"})
	}
	for _, n := range members {
		check := func(path node, use string) {
			a.checkPath(path, id+"."+foldKey(n.key)+"."+foldKey(path.key), use, entry.key == embedded)
		}
		switch {
		case n.isNull():
		case n.isOneOf("workspace_directory"):
			check(n, writes)
		case n.isOneOf("read_only_mounts"):
			a.each(n, func(mount node) { check(mount, reads) })
		case n.isOneOf("python_path"):
			_ = n.eachItem(func(dir node) error { check(dir, reads); return nil })
		case entry.key == embedded && n.isOneOf("isolation"):
			isolation, fixed := n.fixedText()
			a.allowIf(fixed && isolation == "process", n, id) // "none" takes away the gateway's default
		case entry.key == embedded && n.isOneOf("install_packages"):
			if !n.isFalse() {
				a.need(n, id+".install_packages", []string{"fetches packages from your package index, with your login, when scripts import them: " + n.shown()})
			}
		case entry.key == embedded && n.isOneOf("escalate_to"):
			a.need(n, id+".escalate_to", []string{"moves sessions to the sandbox " + n.shown() + ", and runs code there"})
		case entry.key == embedded:
			a.allowIf(n.isOneOf("enabled") || n.isOneOf(limitKeys()...), n, id)
		case n.isOneOf(settingkeys.TransferDirs):
			_ = n.eachItem(func(dir node) error { check(dir, writes); return nil })
		}
	}
}

const (
	reads  = "lets scripts read files"
	writes = "lets scripts read and write files"
)

// checkPath passes a path that stays in the folder. With alone unset, its text is part of a larger permission.
func (a *allowList) checkPath(n node, id, use string, alone bool) {
	_, fixed := n.fixedText()
	path, known := n.hostPath()
	switch {
	case !alone:
	case !fixed:
		a.need(n, id, []string{use + " in " + n.shown()})
	case !within(a.dir, path), use == writes && inRepository(path):
		a.need(n, id, []string{use + " in " + path})
	}
	if known {
		a.checkLinks(a.placeOf(n), id, path, use)
	}
}

// checkLinks needs trust for a link of the folder that leads out of it, and fixes where it leads.
func (a *allowList) checkLinks(place, id, path, use string) {
	if a.onAnotherHost(path) {
		return
	}
	r := follow(path)
	i := slices.IndexFunc(r.links, func(link string) bool { return within(a.folder, link) })
	switch {
	case r.unsure && (i >= 0 || within(a.dir, path)):
		a.add(Permission{Place: place, Text: []string{use + " at a path that cannot be followed"}, isLink: true}, id, "unsure", r.end)
	case i >= 0 && (!within(a.folder, r.end) || use == writes && inRepository(r.end)):
		// The rest of the path may come from the environment, so only the folder's own links are shown.
		text := []string{use + " through a symbolic link"}
		for _, link := range r.links[i:] {
			if name, err := filepath.Rel(a.folder, link); err == nil && filepath.IsLocal(name) {
				text = append(text, fmt.Sprintf("%s leads to %s", name, follow(link).end))
			}
		}
		a.add(Permission{Place: place, Text: text, isLink: true}, id, "link", r.end)
	}
}

// inRepository reports whether path is in a version control system's directory, whose files name programs to run.
func inRepository(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(strings.ToLower(path)), "/"), func(name string) bool {
		return name == ".git" || name == ".hg"
	})
}

// onAnotherHost reports a Windows share, which gets the user's credentials from merely being looked at.
func (a *allowList) onAnotherHost(path string) bool {
	volume := filepath.VolumeName(path)
	return len(volume) > len("C:") && !strings.EqualFold(volume, filepath.VolumeName(a.dir))
}

// checkServer needs trust for the whole entry, since to take a key away can also remove a protection.
func (a *allowList) checkServer(n node) {
	path, known := n.member("envFile").hostPath()
	var digest string
	if known {
		digest = a.digestOfFile(path)
	}
	a.need(n, "mcpServers."+n.key, describeServer(n), digest)
}

// kubeconfigDigest covers a kubeconfig that came with the folder. One of the user's own changes with every new token.
func (a *allowList) kubeconfigDigest(entry node) string {
	if path, known := entry.member("kubeconfig").hostPath(); known && (within(a.dir, path) || within(a.folder, path)) {
		return a.digestOfFile(path)
	}
	return ""
}

func (a *allowList) digestOfFile(path string) string {
	if a.onAnotherHost(path) {
		return "remote"
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // to read a pipe could block
		return "special " + follow(path).end
	}
	stored, err := a.readOnce(path)
	if err != nil {
		return "unreadable"
	}
	return fmt.Sprintf("%x", sha256.Sum256(stored))
}

// fixedText returns a string that reads nothing from the environment.
func (n node) fixedText() (text string, fixed bool) {
	if len(n.variables()) > 0 {
		return "", false
	}
	text, err := n.text()
	return text, err == nil
}

// hostPath returns the path that a value will give. It may hold a variable's value, so it must not be shown.
func (n node) hostPath() (path string, known bool) {
	n.unset = new(error) // decoding, too, goes on past a variable that is not set
	err := hostPath(&path)(n)
	return path, err == nil
}

func (n node) isFalse() bool { return n.kind() == 'f' }
