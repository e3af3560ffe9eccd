package sandboa

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sandboa/sandboa/sandbox"
)

// The most packages that a prompt names, and that a brief one does.
const maxPackages, maxPackagesBriefly = 150, 20

// describe tells a model what its code can reach, and what the limits are. A brief text has no room for the modules' names.
func describe(d sandbox.Description, brief bool) string {
	var items []string
	for _, item := range []string{describeFiles(&d), describeModules(&d, brief), describeImages(&d), describeLimits(&d)} {
		if item != "" {
			items = append(items, "- "+item)
		}
	}
	var sections []string
	for _, section := range []string{describeRuntime(&d), strings.Join(items, "\n"), strings.TrimSpace(d.Notes)} {
		if section != "" {
			sections = append(sections, section)
		}
	}
	return strings.Join(sections, "\n\n")
}

func isCPython(d *sandbox.Description) bool { return d.Shell != nil || d.Moved }

func describeRuntime(d *sandbox.Description) string {
	switch {
	case isCPython(d) && d.Network:
		return fmt.Sprintf("The sandbox runs real %s, with its standard library, and can start other programs.", strings.TrimSpace("CPython "+d.Python))
	case isCPython(d):
		return fmt.Sprintf("The sandbox runs real %s, with its standard library, and can start other programs. It has no network.", strings.TrimSpace("CPython "+d.Python))
	case d.Python == "":
		return ""
	case d.Network:
		return fmt.Sprintf("The sandbox runs Python %s, the whole language.", d.Python)
	}
	return fmt.Sprintf("The sandbox runs Python %s, the whole language. It has no network, processes or environment variables.", d.Python)
}

func describeFiles(d *sandbox.Description) string {
	if d.WorkingDir == "" {
		return ""
	}
	life := "its files outlive the session"
	if d.Ephemeral {
		life = "is deleted when the session ends"
	}
	text := fmt.Sprintf("Files: %q is the working directory. It is writable, and %s. Python files in it can be imported.", d.WorkingDir, life)
	if d.TempDir != "" {
		text += fmt.Sprintf(" %q is writable too, but ends with the session.", d.TempDir)
	}
	if len(d.ReadOnly) > 0 {
		quoted := make([]string, len(d.ReadOnly))
		for i, place := range d.ReadOnly {
			quoted[i] = strconv.Quote(place)
		}
		text += " Read-only: " + strings.Join(quoted, ", ") + "."
	}
	return text
}

func describeModules(d *sandbox.Description, brief bool) string {
	var sentences []string
	most := maxPackages
	if brief {
		most = maxPackagesBriefly
	}
	switch {
	case d.Modules != nil && brief:
		sentences = append(sentences, "Modules: the standard ones that `help()` lists.")
	case d.Modules != nil:
		sentences = append(sentences, "Modules: "+strings.Join(d.Modules, ", ")+".")
	}
	if len(d.Packages) > 0 {
		names := strings.Join(d.Packages[:min(len(d.Packages), most)], ", ")
		if len(d.Packages) > most {
			names += fmt.Sprintf(", and %d more", len(d.Packages)-most)
		}
		sentences = append(sentences, "Installed packages: "+names+".")
	}
	switch named := strings.Join(d.Installable[:min(len(d.Installable), most)], ", "); {
	case d.Install != nil && slices.Contains(d.Installable, "*"):
		sentences = append(sentences, "Importing any other package installs it. The tool `install_packages` does so by a package's name or version.")
	case d.Install != nil:
		sentences = append(sentences, "Importing one of these packages installs it, as does the tool `install_packages`: "+named+".")
	case d.MovesTo != "":
	case d.Modules != nil:
		sentences = append(sentences, "There are no others, and nothing can be installed.")
	case d.Python != "" && len(d.Packages) == 0:
		sentences = append(sentences, "No further packages are installed.")
	}
	if d.MovesTo != "" {
		sentences = append(sentences, "If a script imports a compiled package, or a module that only real CPython has here, "+
			"the session first moves there by itself, with its variables, files and tools.")
	}
	return strings.Join(sentences, " ")
}

func describeImages(d *sandbox.Description) string {
	const display = "Images: `display(x)` shows you a tool's image, PNG or JPEG bytes, or such a file's path."
	switch {
	case isCPython(d) || d.MovesTo != "":
		return display + " matplotlib figures that are open when a call ends are shown too, and closed; use `savefig` in the same call to keep one as a file."
	case d.Python != "":
		return display
	}
	return ""
}

func describeLimits(d *sandbox.Description) string {
	var phrases []string
	add := func(amount int64, format func(int64) string, rest string) {
		if amount > 0 {
			phrases = append(phrases, format(amount)+" "+rest)
		}
	}
	limits := &d.Limits
	if isCPython(d) {
		add(int64(limits.MaxDuration), seconds, "of CPU time for each process")
	} else {
		add(int64(limits.MaxDuration), seconds, "of CPU time over the whole session, after which variables are lost (waiting is free)")
	}
	add(int64(limits.Timeout), seconds, "for one call")
	add(limits.MaxMemory, size, "of memory")
	if limits.MemoryPool != nil {
		add(limits.MemoryPool.Size(), size, "of memory together with other sessions")
	}
	add(limits.MaxDisk, size, "of new files")
	add(int64(limits.MaxFiles), count, "new files")
	add(int64(limits.MaxOpenFiles), count, "open files")
	add(d.MaxOutput, size, "of output")
	add(int64(d.MaxProcesses), count, "processes and threads")
	add(int64(limits.MaxSourceBytes), size, "of code")
	add(int64(limits.MaxCalls), count, "tool calls in one call")
	add(int64(limits.MaxParallelCalls), count, "tool calls at once (more wait their turn)")
	add(int64(limits.MaxResultBytes), size, "for one tool result")
	if phrases == nil {
		return ""
	}
	return "Limits: " + strings.Join(phrases, "; ") + "."
}

func count(n int64) string { return strconv.FormatInt(n, 10) }

func seconds(n int64) string { return fmt.Sprintf("%g s", time.Duration(n).Seconds()) }

func size(n int64) string {
	if n < 1e6 {
		return count(n) + " bytes"
	}
	return count(n/1e6) + " MB"
}
