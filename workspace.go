package sandboa

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/machine/guest"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

// WorkspaceTools returns the tools that a model can use beside run_python when
// the session is on a machine, and otherwise nothing: bash, read_file, write_file
// and list_files; upload_file and download_file if the sandbox has TransferDirs;
// and install_packages if it has Packages. Their Source is "workspace". Call them through the gate.
func (s *Session) WorkspaceTools() []*tool.Tool {
	if s.machine == nil {
		return nil
	}
	tools := []*tool.Tool{
		onMachine(s, "bash", "Run a bash command in the sandbox's working directory. Each call is a new shell, and what it starts ends with it; files stay.", workspace.bash),
		onMachine(s, "read_file", "Read a text file in the sandbox.", workspace.read),
		onMachine(s, "write_file", "Write a text file in the sandbox, replacing any that is there.", workspace.write),
		onMachine(s, "list_files", "List a directory in the sandbox.", workspace.list),
	}
	if dirs := s.machine.TransferDirs; len(dirs) > 0 {
		where := fmt.Sprintf(" The host's path must be in %s; a relative one is in the first.", strings.Join(dirs, " or "))
		tools = append(tools,
			onMachine(s, "upload_file", "Copy a file from the host into the sandbox."+where, workspace.upload),
			onMachine(s, "download_file", "Copy a file from the sandbox to the host, replacing any that is there."+where, workspace.download))
	}
	if allowed := strings.Join(s.machine.Packages, ", "); allowed != "" {
		tools = append(tools, onMachine(s, "install_packages",
			"Install Python packages, as wheels, in this sandbox. A module that is already imported keeps its version. Allowed: "+
				strings.ReplaceAll(", "+allowed, ", *", ", any")[2:]+".", workspace.install))
	}
	for _, t := range tools {
		t.Source, t.Callers = "workspace", tool.Direct
	}
	return tools
}

// onMachine makes a tool that finds its machine when it is called, since none may be open before.
func onMachine[In any](s *Session, name, description string, method func(workspace, context.Context, In) (string, error)) *tool.Tool {
	return tool.New(name, description, func(ctx context.Context, in In) (string, error) {
		session, err := s.find(ctx).Open(ctx)
		if err != nil {
			return "", err
		}
		return method(workspace{session.(*guest.Session).Machine, s.maxChars}, ctx, in)
	})
}

type workspace struct {
	*guest.Machine
	maxChars int
}

func (w workspace) bash(ctx context.Context, in struct {
	Command string `json:"command"`
}) (string, error) {
	printed := &cappedOutput{limit: w.maxChars}
	execution, err := w.Execute(ctx, sandbox.Snippet{Code: in.Command, Language: "bash", Stdout: printed, Stderr: printed})
	return w.answer(printed, execution), err
}

func (w workspace) answer(printed *cappedOutput, execution sandbox.Execution) string {
	var outcome string
	if limit, stopped := execution.Metadata["limit"]; stopped {
		outcome = fmt.Sprintf("Error: exit status %d (%s)", execution.ExitCode, limit)
	} else if !execution.Success {
		outcome = fmt.Sprint("Error: exit status ", execution.ExitCode)
	}
	return cmp.Or(fit(w.maxChars, printed.part(), wholePart(outcome)), "(no output)")
}

// listDirectory is not ls, whose long form does not work in some versions of gVisor.
const listDirectory = `import os, stat, sys, time
try:
    place = sys.argv[1]
    for name in sorted(os.listdir(place)) if os.path.isdir(place) else [place]:
        info = os.lstat(os.path.join(place, name))
        when = time.strftime("%Y-%m-%d %H:%M", time.gmtime(info.st_mtime))
        print(stat.filemode(info.st_mode), str(info.st_size).rjust(10), when, os.fsencode(name).decode(errors="replace"))
except OSError as error:
    sys.exit(str(error))`

func (w workspace) list(ctx context.Context, in struct {
	Path string `json:"path,omitempty" jsonschema:"the default is the working directory"`
}) (string, error) {
	printed := &cappedOutput{limit: w.maxChars}
	command := sandbox.Command{Args: []string{"python3", "-I", "-S", "-c", listDirectory, w.Resolve(in.Path)}, Stdout: printed, Stderr: printed}
	execution, err := w.Run(ctx, command, w.Config.Limits.Timeout)
	return w.answer(printed, execution), err
}

func (w workspace) read(ctx context.Context, in struct {
	Path   string `json:"path"`
	Offset int64  `json:"offset,omitempty" jsonschema:"the byte to start at"`
}) (string, error) {
	if err := w.CheckSize("the offset", in.Offset); err != nil || in.Offset < 0 {
		return "", &tool.ArgumentError{Problem: "offset is out of range"}
	}
	file, err := w.Get(ctx, w.Resolve(in.Path))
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
	text, note := firstChars(string(data), w.maxChars), ""
	if len(text) < len(data) {
		text = firstChars(text, max(w.maxChars-roomForNote, 1))
		note = fmt.Sprintf("\n... [there is more, from offset %d]", in.Offset+int64(len(text)))
	}
	return strings.ToValidUTF8(text, "\uFFFD") + note, nil
}

func (w workspace) write(ctx context.Context, in struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}) (string, error) {
	if err := w.CheckSize(in.Path, int64(len(in.Content))); err != nil {
		return "", err
	}
	return fmt.Sprintf("Wrote %d bytes to %s.", len(in.Content), w.Resolve(in.Path)), w.Put(ctx, w.Resolve(in.Path), strings.NewReader(in.Content))
}

func (w workspace) upload(ctx context.Context, in struct {
	HostPath string `json:"host_path"`
	Path     string `json:"path,omitempty" jsonschema:"in the sandbox; the default is the same name in the working directory"`
}) (string, error) {
	root, name, err := w.hostPlace(in.HostPath)
	if err != nil {
		return "", err
	}
	defer root.Close()
	to := w.Resolve(cmp.Or(in.Path, filepath.Base(name)))
	return "Uploaded to " + to + ".", w.Upload(ctx, root.FS(), filepath.ToSlash(name), to)
}

func (w workspace) download(ctx context.Context, in struct {
	Path     string `json:"path" jsonschema:"in the sandbox"`
	HostPath string `json:"host_path,omitempty" jsonschema:"the default is the same name"`
}) (string, error) {
	root, name, err := w.hostPlace(cmp.Or(in.HostPath, filepath.Base(in.Path)))
	if err != nil {
		return "", err
	}
	defer root.Close()
	if strings.Contains("/"+filepath.ToSlash(name), "/.") {
		return "", fmt.Errorf("%s is hidden, and programs on the host may obey such files; choose another name", name)
	}
	size, err := w.Download(ctx, in.Path, root, name)
	return fmt.Sprintf("Downloaded %d bytes to %s.", size, filepath.Join(root.Name(), name)), err
}

// hostPlace opens the transfer directory that holds a path. No link leads out of an os.Root.
func (w workspace) hostPlace(path string) (root *os.Root, name string, err error) {
	for _, dir := range w.Config.TransferDirs {
		if name = filepath.Clean(path); filepath.IsAbs(path) {
			name, _ = filepath.Rel(dir, path)
		}
		if filepath.IsLocal(name) {
			root, err = os.OpenRoot(dir)
			return root, name, err
		}
	}
	return nil, "", fmt.Errorf("%s is outside the host directories that may be used: %s", path, strings.Join(w.Config.TransferDirs, ", "))
}

func (w workspace) install(ctx context.Context, in struct {
	Packages []string `json:"packages" jsonschema:"names, each with an optional version, such as pandas or pandas==2.2.3"`
}) (string, error) {
	installed, err := w.Install(ctx, in.Packages)
	return "Installed " + strings.Join(installed, ", ") + ".", err
}
