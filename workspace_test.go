package sandboa_test

import (
	"archive/zip"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

func openOn(t *testing.T, options sandboa.Options) *sandboa.Session {
	t.Helper()
	if options.Sandbox.Type == "subprocess" {
		testenv.NeedsJail(t, sandbox.Config{})
	}
	options.Sandbox.Workspace = t.TempDir()
	session, err := sandboa.New(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// useTool checks that a workspace tool's answer, or "error: " and its error, contains want.
func useTool(t *testing.T, session *sandboa.Session, name, arguments, want string) {
	t.Helper()
	got := "there is no such tool"
	for _, candidate := range session.WorkspaceTools() {
		if candidate.Name == name {
			result, err := new(tool.Gate).Call(t.Context(), tool.Call{Tool: candidate, Arguments: json.RawMessage(arguments)})
			if _ = json.Unmarshal(result, &got); err != nil {
				got = "error: " + err.Error()
			}
		}
	}
	if !strings.Contains(got, want) {
		t.Errorf("%s(%s) gave %q, want %q", name, arguments, got, want)
	}
}

func TestWorkspaceTools(t *testing.T) {
	useTool(t, openOn(t, sandboa.Options{}), "bash", `{}`, "no such tool")
	s := openOn(t, sandboa.Options{Sandbox: sandbox.Config{Type: "subprocess"}, MaxOutputChars: 200})
	for _, step := range [][3]string{
		{"write_file", `{"path": "a/$b c.txt", "content": "héllo"}`, "Wrote 6 bytes"},
		{"bash", `{"command": "cat a/*; exit 3"}`, "héllo\nError: exit status 3"},
		{"list_files", `{"path": "a"}`, "$b c.txt"},
		{"read_file", `{"path": "a/$b c.txt", "offset": 3}`, "llo"},
		{"bash", `{"command": "seq 1000 | tee long; mkfifo pipe; printf '\\0' >binary"}`, "chars truncated]"},
		{"read_file", `{"path": "long"}`, "there is more, from offset 140]"},
		{"read_file", `{"path": "pipe"}`, "not a regular file"},
		{"read_file", `{"path": "binary"}`, "not UTF-8 text"},
		{"write_file", `{"path": "../up", "content": ""}`, "is outside"},
		{"upload_file", `{}`, "no such tool"},
		{"install_packages", `{}`, "no such tool"},
	} {
		useTool(t, s, step[0], step[1], step[2])
	}
}

func TestTransfers(t *testing.T) {
	shared, outside := t.TempDir(), t.TempDir()
	s := openOn(t, sandboa.Options{Sandbox: sandbox.Config{Type: "subprocess", TransferDirs: []string{shared}}})
	marker := filepath.Join(outside, "marker")
	for _, err := range []error{os.WriteFile(marker, []byte("secret"), 0o600), os.WriteFile(shared+"/in", []byte("data"), 0o600), os.Symlink(marker, shared+"/link")} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range [][3]string{
		{"upload_file", `{"host_path": "in"}`, "Uploaded"},
		{"bash", fmt.Sprintf(`{"command": "cat in in >out; ln -s %s planted; ln -s %s dir"}`, marker, outside), "(no output)"},
		{"download_file", fmt.Sprintf(`{"path": "out", "host_path": "%s/sub/out"}`, shared), "Downloaded 8 bytes"},
		{"upload_file", fmt.Sprintf(`{"host_path": %q}`, marker), "outside the host directories"},
		{"upload_file", `{"host_path": "link"}`, "error:"},
		{"upload_file", `{"host_path": "in", "path": "planted"}`, "error:"},
		{"upload_file", `{"host_path": "in", "path": "dir/marker"}`, "error:"},
		{"download_file", `{"path": "planted"}`, "error:"},
		{"read_file", `{"path": "dir/marker"}`, "error:"},
		{"download_file", `{"path": "out", "host_path": "../out"}`, "outside the host directories"},
		{"download_file", `{"path": "out", "host_path": ".git/config"}`, "is hidden"},
		{"download_file", `{"path": "out", "host_path": "link"}`, "Downloaded"},
	} {
		useTool(t, s, step[0], step[1], step[2])
	}
	for path, want := range map[string]string{marker: "secret", shared + "/sub/out": "datadata"} {
		if got, err := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q, %v", path, got, err)
		}
	}
	_, err := sandbox.Open(t.Context(), sandbox.Config{Type: "subprocess", Workspace: shared, TransferDirs: []string{shared + "/sub"}})
	if !strings.Contains(fmt.Sprint(err), "is in the workspace") {
		t.Errorf("got %v", err)
	}
}

func writeWheel(t *testing.T, dir, name, version, requires string) {
	file, err := os.Create(fmt.Sprintf("%s/%s-%s-py3-none-any.whl", dir, name, version))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	archive, info := zip.NewWriter(file), name+"-"+version+".dist-info/"
	defer archive.Close()
	for path, text := range map[string]string{
		name + ".py":      "VERSION = '" + version + "'",
		info + "METADATA": "Metadata-Version: 2.1\nName: " + name + "\nVersion: " + version + "\n" + requires,
		info + "WHEEL":    "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		info + "RECORD":   name + ".py,,\n",
	} {
		member, _ := archive.Create(path)
		_, _ = member.Write([]byte(text))
	}
}

func TestInstallPackages(t *testing.T) {
	testenv.NeedsProgram(t, "pip3")
	index := t.TempDir()
	writeWheel(t, index, "top_one", "1.0", "Requires-Dist: below\n")
	writeWheel(t, index, "top_one", "2.0", "")
	writeWheel(t, index, "below", "3.0", "")
	t.Setenv("PIP_NO_INDEX", "1")
	t.Setenv("PIP_FIND_LINKS", index)
	config := sandbox.Config{Type: "subprocess", Packages: []string{"Top.One<2", "absent"}}
	s := openOn(t, sandboa.Options{Sandbox: config})
	install := func(s *sandboa.Session, requirement, want string) {
		t.Helper()
		useTool(t, s, "install_packages", fmt.Sprintf(`{"packages": [%q]}`, requirement), want)
	}
	if got := s.Run(t.Context(), "import below"); !strings.Contains(got, "ModuleNotFoundError") {
		t.Error(got)
	}
	install(s, "below", "may not be installed here")
	install(s, "absent", "pip found no wheels")
	install(s, "top-one", "Installed below 3.0, top_one 1.0.")
	if got := s.Run(t.Context(), "import top_one, below\ntop_one.VERSION, below.VERSION"); got != "=> ('1.0', '3.0')" {
		t.Error(got)
	}
	useTool(t, s, "bash", `{"command": "python3 -c 'import below; print(below.VERSION)'"}`, "3.0")

	config.Packages = []string{"*"}
	other := openOn(t, sandboa.Options{Sandbox: config})
	useTool(t, other, "bash", `{"command": "python3 -c 'import below'"}`, "ModuleNotFoundError")
	for _, bad := range []string{"", "--pre", "-e .", ".", "./a", "a.whl", "a.tar.gz", "a==1.zip", "a==1.zip[b]", "a @ file:///a", "a\n--pre", "a b", "a; python_version<'4'"} {
		install(other, bad, "URLs, paths and options are refused")
	}
}

func TestPythonTool(t *testing.T) {
	scale, err := sandboa.PythonTool(`
calls = []
def scale(values: list[float], by: int = 2, *, label: str | None = None) -> dict[str, float]:
    """Multiply the values, and add the number in the file "offset"."""
    calls.append(1)
    return {"sum": sum(values) * by + int(open("offset").read()), "calls": len(calls), "label": label}`)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"embedded", "subprocess"} {
		t.Run(name, func(t *testing.T) {
			s := openOn(t, sandboa.Options{Sandbox: sandbox.Config{Type: name}, Tools: []*tool.Tool{scale}})
			const stub = "async def scale(values: list[float], by: int = 2, label: str | None = "
			if prompt := s.Prompt(t.Context()); !strings.Contains(prompt, stub) || !strings.Contains(prompt, "Multiply the values") {
				t.Error(prompt)
			}
			for _, step := range [][2]string{
				{"await scale([1])", "Error: ToolError: scale: FileNotFoundError"},
				{"with open('offset', 'w') as f: f.write('100')\nawait scale([1.0, 2], label='x')", "=> {'sum': 106.0, 'calls': 2, 'label': 'x'}"},
				{"await scale('1')", "Error: TypeError: scale(): "},
			} {
				if got := s.Run(t.Context(), step[0]); !strings.HasPrefix(got, step[1]) {
					t.Errorf("%s\ngave %s", step[0], got)
				}
			}
			denied := s.WithGate(&tool.Gate{Rules: []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Deny}, "scale")}})
			if got := denied.Run(context.Background(), "await scale([1])"); !strings.HasPrefix(got, "Error: PermissionError") {
				t.Error(got)
			}
		})
	}
	if _, err := sandboa.PythonTool("\n\t\tdef f():\n\t\t\treturn 1\n\t"); err != nil {
		t.Error(err)
	}
	for _, source := range []string{"def f(:", "def _f(): pass", "def f(*args): pass"} {
		if _, err := sandboa.PythonTool(source); err == nil {
			t.Errorf("%s was accepted", source)
		}
	}
}
