package sandboa

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/fit"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

// WorkspaceTools returns the tools that a model can use beside run_python. A machine has bash,
// read_file, write_file and list_files, and upload_file and download_file if it has TransferDirs.
// Any sandbox that has Packages has install_packages. Their Source is "workspace". Call them through the gate.
func (s *Session) WorkspaceTools() []*tool.Tool {
	d := s.sandbox.Describe()
	var tools []*tool.Tool
	w := workspace{d.Shell, &d, s.maxChars}
	if d.Shell != nil {
		tools = append(tools,
			tool.New("bash", "Run a bash command in the sandbox's working directory. Each call is a new shell, and what it starts ends with it; files stay.", w.bash),
			tool.New("read_file", "Read a text file in the sandbox.", w.read),
			tool.New("write_file", "Write a text file in the sandbox, replacing any that is there.", w.write),
			tool.New("list_files", "List a directory in the sandbox.", w.list))
		tools[0].Like = s.Tool() // or a model that may not run a script would run it through bash
	}
	if d.Shell != nil && len(d.TransferDirs) > 0 {
		where := fmt.Sprintf(" The host's path must be in %s; a relative one is in the first.", strings.Join(d.TransferDirs, " or "))
		tools = append(tools,
			tool.New("upload_file", "Copy a file from the host into the sandbox."+where, w.upload),
			tool.New("download_file", "Copy a file from the sandbox to the host, replacing any that is there."+where, w.download))
	}
	if d.Install != nil {
		tools = append(tools, tool.New("install_packages",
			"Install Python packages, as wheels, in this sandbox. A module that is already imported keeps its version. Allowed: "+
				strings.ReplaceAll(", "+strings.Join(d.Installable, ", "), ", *", ", any")[2:]+".", w.install))
	}
	for _, t := range tools {
		t.Source, t.Callers = "workspace", tool.Direct
	}
	return tools
}

// mayInstall has the rules judge an import as a call of install_packages, or an import would be a way round them.
func (s *Session) mayInstall(ctx context.Context, name string) error {
	tools := s.WorkspaceTools()
	i := slices.IndexFunc(tools, func(t *tool.Tool) bool { return t.Name == "install_packages" })
	if i < 0 {
		return errors.New("nothing may be installed")
	}
	arguments, _ := json.Marshal(map[string][]string{"packages": {name}})
	_, err := s.gate.Do(ctx, tool.Call{Tool: tools[i], Arguments: arguments}, func(context.Context, tool.Call) (tool.Result, error) {
		return tool.Result{Value: json.RawMessage(`"It is about to be installed."`)}, nil
	})
	return err
}

type workspace struct {
	sandbox.Shell
	description *sandbox.Description
	maxChars    int
}

// shown returns a path as the model should know it.
func (w workspace) shown(name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(w.description.WorkingDir, name)
}

// checkSize refuses a file that is larger than the guest's disk.
func (w workspace) checkSize(name string, size int64) error {
	if limit := w.description.Limits.MaxDisk; limit > 0 && size > limit {
		return fmt.Errorf("%s is over the limit of %d bytes", name, limit)
	}
	return nil
}

func (w workspace) bash(ctx context.Context, in struct {
	Command string `json:"command"`
}) (string, error) {
	printed := fit.NewEnds(w.maxChars)
	execution, err := w.Execute(ctx, sandbox.Snippet{Code: in.Command, Language: "bash", Stdout: printed, Stderr: printed})
	return w.answer(ctx, printed, execution), err
}

func (w workspace) answer(ctx context.Context, printed *fit.Ends, execution sandbox.Execution) string {
	var outcome string
	if limit, stopped := execution.Metadata["limit"]; stopped {
		outcome = fmt.Sprintf("Error: exit status %d (%s)", execution.ExitCode, limit)
	} else if !execution.Success {
		outcome = fmt.Sprint("Error: exit status ", execution.ExitCode)
	}
	room := w.maxChars
	if outcome != "" {
		tool.SetFailure(ctx, errors.New(strings.TrimPrefix(outcome, "Error: ")))
		room = max(room-len(outcome)-len("\n"), room/2)
	}
	return cmp.Or(fit.Lines(w.maxChars, fit.Whole(printed.Cut(room)), fit.Whole(outcome)), "(no output)")
}

// listDirectory is not ls, whose long form does not work in some versions of gVisor.
const listDirectory = `import os, stat, sys, time
try:
    place = os.path.abspath(sys.argv[1])
    for name in sorted(os.listdir(place)) if os.path.isdir(place) else [place]:
        info = os.lstat(os.path.join(place, name))
        when = time.strftime("%Y-%m-%d %H:%M", time.gmtime(info.st_mtime))
        print(stat.filemode(info.st_mode), str(info.st_size).rjust(10), when, os.fsencode(name).decode(errors="replace"))
except OSError as error:
    sys.exit(str(error))`

func (w workspace) list(ctx context.Context, in struct {
	Path string `json:"path,omitempty" jsonschema:"the default is the working directory"`
}) (string, error) {
	printed := fit.NewEnds(w.maxChars)
	command := sandbox.Command{Args: []string{"python3", "-I", "-S", "-c", listDirectory, cmp.Or(in.Path, ".")}, Stdout: printed, Stderr: printed}
	execution, err := w.Run(ctx, command)
	return w.answer(ctx, printed, execution), err
}

func (w workspace) read(ctx context.Context, in struct {
	Path   string `json:"path"`
	Offset int64  `json:"offset,omitempty" jsonschema:"the byte to start at"`
}) (string, error) {
	if err := w.checkSize("the offset", in.Offset); err != nil || in.Offset < 0 {
		return "", &tool.ArgumentError{Problem: "offset is out of range"}
	}
	file, err := w.Get(ctx, in.Path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if _, err := io.CopyN(io.Discard, file, in.Offset); err != nil && err != io.EOF {
		return "", err
	}
	data, err := io.ReadAll(io.LimitReader(file, int64(w.maxChars+1)*utf8.UTFMax))
	if err != nil {
		return "", err
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return "", fmt.Errorf("%s is not UTF-8 text; read it with code", in.Path)
	}
	const roomForNote = 60
	text, note := fit.First(string(data), w.maxChars), ""
	if len(text) < len(data) {
		text = fit.First(text, max(w.maxChars-roomForNote, 1))
		note = fmt.Sprintf("\n... [there is more, from offset %d]", in.Offset+int64(len(text)))
	}
	return strings.ToValidUTF8(text, "\uFFFD") + note, nil
}

func (w workspace) write(ctx context.Context, in struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}) (string, error) {
	if err := w.checkSize(in.Path, int64(len(in.Content))); err != nil {
		return "", err
	}
	return fmt.Sprintf("Wrote %d bytes to %s.", len(in.Content), w.shown(in.Path)), w.Put(ctx, in.Path, strings.NewReader(in.Content))
}

func (w workspace) install(ctx context.Context, in struct {
	Packages []string `json:"packages" jsonschema:"names, each with an optional version, such as pandas or pandas==2.2.3"`
}) (string, error) {
	installed, err := w.description.Install(ctx, in.Packages)
	return "Installed " + strings.Join(installed, ", ") + ".", err
}
