package python_test

import (
	"archive/zip"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/python"
)

// unpacked reads an archive with Go's readers, which check every checksum. Long contents are given as their sizes.
func unpacked(path string) string {
	content := func(r io.Reader, err error) string {
		var data []byte
		if err == nil {
			data, err = io.ReadAll(r)
		}
		if err != nil {
			return err.Error()
		}
		if len(data) > 100 {
			return fmt.Sprint(len(data), " bytes")
		}
		return string(data)
	}
	if filepath.Ext(path) == ".gz" {
		file, err := os.Open(path)
		if err != nil {
			return err.Error()
		}
		defer file.Close()
		return content(gzip.NewReader(file))
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return err.Error()
	}
	defer archive.Close()
	var members []string
	for _, member := range archive.File {
		members = append(members, member.Name+"="+content(member.Open()))
	}
	return strings.Join(members, " ")
}

// archiveSession has a.zip and a.gz in its workspace. The function checks the start of what one of its archives holds.
func archiveSession(t *testing.T, limits python.Limits) (session *python.Session, workspace string, holds func(name, want string)) {
	t.Helper()
	workspace = t.TempDir()
	session = openWith(t, python.Options{Workspace: workspace, Limits: limits})
	expect(t, session, `
import gzip, io, os, random, time, zipfile
with zipfile.ZipFile("a.zip", "w") as z: z.writestr("old", "1")
with gzip.open("a.gz", "wb") as g: g.write(b"old ")`, "")
	return session, workspace, func(name, want string) {
		t.Helper()
		got := unpacked(filepath.Join(workspace, name))
		if prefix, open := strings.CutSuffix(want, "..."); got != want && (!open || !strings.HasPrefix(got, prefix)) {
			t.Errorf("%s holds %.200q, want %q", name, got, want)
		}
	}
}

const holdArchives = `
z, g = zipfile.ZipFile("a.zip", "a", zipfile.ZIP_DEFLATED), gzip.open("a.gz", "at")
z.writestr("new", "2"); g.write("new ")
`

func TestHeldArchivesOutliveWhatEndsAScript(t *testing.T) {
	for name, c := range map[string]struct {
		limits        python.Limits
		code, outcome string
	}{
		"end":       {code: "pass"},
		"exception": {code: "1 / 0", outcome: "ZeroDivisionError"},
		"timeout":   {python.Limits{Timeout: 500 * time.Millisecond}, "time.sleep(60)", "TimeoutError"},
		"memory":    {python.Limits{MaxMemory: 8e6}, "bytes(10**8)", "MemoryError"},
		"disk":      {python.Limits{MaxDisk: 1e6}, `z.writestr("big", random.randbytes(2_000_000))`, "OSError: [Errno 28]"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			session, _, holds := archiveSession(t, c.limits)
			expect(t, session, holdArchives+c.code, c.outcome)
			holds("a.zip", "old=1 new=2")
			holds("a.gz", "old new ")
			expect(t, session, `m = z.open("next", "w"); m.write(b"3"); g.write("next ")`, "5")
			holds("a.zip", "old=1 new=2 next=3")
			holds("a.gz", "old new next ")
			expect(t, session, `m.write(b"4"); m.close(); z.close(); g.close()`, "")
			holds("a.zip", "old=1 new=2 next=34")
			holds("a.gz", "old new next ")
		})
	}
}

func TestArchivesOutliveAReset(t *testing.T) {
	session, _, holds := archiveSession(t, python.Limits{MaxDuration: 400 * time.Millisecond})
	expect(t, session, holdArchives+"while True: pass", "TimeoutError", "z", "NameError")
	holds("a.zip", "old=1 new=2")
	holds("a.gz", "old new ")
}

// A cancellation falls wherever the script happens to be, so the rounds try many places inside zipfile and gzip.
func TestArchivesOutliveCancellationAnywhere(t *testing.T) {
	session, workspace, holds := archiveSession(t, python.Limits{})
	expect(t, session, holdArchives+"n, data = 0, random.randbytes(1000) * 70", "")
	for round := range 40 {
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(round)*200*time.Microsecond)
		_, err := session.Run(ctx, python.Request{Code: "while True: n += 1; z.writestr(str(n), data[:70_000 if n % 9 == 0 else 101]); g.write('x')"})
		cancel()
		if err == nil {
			t.Fatal("the script was not cancelled")
		}
		holds("a.zip", "old=1 new=2...")
	}
	before := unpacked(filepath.Join(workspace, "a.zip"))
	for member := range strings.SplitSeq(strings.TrimPrefix(before, "old=1 new=2"), " bytes") {
		if _, size, _ := strings.Cut(member, "="); member != "" && size != "101" && size != "70000" {
			t.Fatalf("a member is damaged: %q", member)
		}
	}
	expect(t, session, `z.close(); g.close(); gzip.open("a.gz").read().rstrip(b"x")`, "b'old new '")
	holds("a.zip", before)
}

func TestArchivesStayInsideTheQuota(t *testing.T) {
	const quota = 300_000
	for name, code := range map[string]string{
		"a.zip": `z = zipfile.ZipFile("a.zip", "a")` + "\nfor n in range(10**6): z.writestr(f'{n:0200}', '')",
		"a.gz":  `g = gzip.open("a.gz", "ab")` + "\nwhile True: g.write(random.randbytes(999))",
	} {
		session, workspace, _ := archiveSession(t, python.Limits{MaxDisk: quota})
		expect(t, session, code, "OSError: [Errno 28]",
			`sum(map(os.path.getsize, os.listdir())) in range(295_000, 300_001)`, "True")
		if got := unpacked(filepath.Join(workspace, name)); !strings.HasPrefix(got, "old=1 000") && !strings.HasSuffix(got, " bytes") {
			t.Errorf("%s holds %.100q", name, got)
		}
		expect(t, session, `z.close(); g.close(); os.remove("a.zip"); os.remove("a.gz"); open("f", "w").write("x" * 300_000)`, "300000")
	}
}

func TestAToolSeesCompleteArchives(t *testing.T) {
	session, workspace, _ := archiveSession(t, python.Limits{})
	read := python.Function{Name: "read", Call: func(context.Context, json.RawMessage) (json.RawMessage, error) {
		return json.Marshal(unpacked(filepath.Join(workspace, "a.zip")) + "; " + unpacked(filepath.Join(workspace, "b.gz")))
	}}
	result, err := session.Run(t.Context(), python.Request{Functions: []python.Function{read}, Code: `
z = zipfile.ZipFile("a.zip", "a"); z.writestr("new", "2")
gzip.open("b.gz", "wt").write("dropped")
await read()`})
	if want := "'old=1 new=2; dropped'"; err != nil || result.Value != want {
		t.Errorf("got %+v, %v; want %s", result, err, want)
	}
}

func TestToolCallsDoNotRewriteALargeDirectory(t *testing.T) {
	session, workspace, holds := archiveSession(t, python.Limits{})
	seen := map[int]bool{}
	count := python.Function{Name: "count", Call: func(context.Context, json.RawMessage) (json.RawMessage, error) {
		archive, err := zip.OpenReader(filepath.Join(workspace, "a.zip"))
		if err != nil {
			return nil, err
		}
		seen[len(archive.File)] = true
		return nil, archive.Close()
	}}
	result, err := session.Run(t.Context(), python.Request{Functions: []python.Function{count}, Code: `
z = zipfile.ZipFile("a.zip", "a")
for n in range(300): z.writestr(f"{n:0200}", "")
for n in range(100): z.writestr(str(n), bytes(2000)); await count()`})
	if err != nil || result.Error != nil || len(seen) < 2 || len(seen) > 4 {
		t.Errorf("the tool saw these numbers of members: %v; %+v, %v", seen, result.Error, err)
	}
	holds("a.zip", "old=1 000...")
	expect(t, session, `r = zipfile.ZipFile("a.zip"); len(r.namelist()), r.testzip()`, "(401, None)")
}

func TestAForgottenArchiveKeepsWhatALaterOneAdds(t *testing.T) {
	session, _, holds := archiveSession(t, python.Limits{})
	expect(t, session, holdArchives+`idle = zipfile.ZipFile("a.zip", "a")`, "",
		`with zipfile.ZipFile("a.zip", "a") as other: other.writestr("other", "3")`, "",
		`gzip.open("a.gz", "at").write("other "); g.write("again"); z.writestr("again", "4")`, "",
		`idle.writestr("idle", "5"); idle.close(); z.close(); g.close()`, "")
	holds("a.zip", "old=1 new=2 other=3 again=4 idle=5")
	holds("a.gz", "old new other again")
}

func TestArchivesOnAFileObjectOfTheScript(t *testing.T) {
	session, _, holds := archiveSession(t, python.Limits{})
	expect(t, session, `
class Counted:
    def __init__(self, path): self.file = open(path, "wb")
    def write(self, data): return self.file.write(data)
    def flush(self): pass
zipfile.ZipFile(Counted("dropped.zip"), "w").open("a", "w").write(b"1")
g = gzip.open(Counted("held.gz"), "wb")
g.write(b"one ")`, "4", `g.write(b"two")`, "3")
	holds("dropped.zip", "a=1")
	if err := session.Close(); err != nil {
		t.Error(err)
	}
	holds("held.gz", "one two")
}

func TestDroppedArchivesDoNotPileUp(t *testing.T) {
	session, _, holds := archiveSession(t, python.Limits{MaxMemory: 8e6, MaxOpenFiles: 30})
	expect(t, session, `
buffers = [io.BytesIO() for _ in range(50)]
for n, buffer in enumerate(buffers):
    gzip.open(f"{n}.gz", "wt").write(str(n))
    gzip.open(buffer, "wb").write(b"x")
{gzip.decompress(buffer.getvalue()) for buffer in buffers}`, "{b'x'}")
	holds("0.gz", "0")
	holds("49.gz", "49")
}

func TestHeldLogRecordsAreWritten(t *testing.T) {
	session, workspace, _ := archiveSession(t, python.Limits{})
	expect(t, session, `
import logging.handlers
log, kept = logging.getLogger(), logging.handlers.BufferingHandler(10)
log.addHandler(kept)
log.addHandler(logging.handlers.MemoryHandler(10, target=logging.FileHandler("log")))
log.warning("held")`, "", "len(kept.buffer)", "1")
	if data, err := os.ReadFile(filepath.Join(workspace, "log")); string(data) != "held\n" {
		t.Errorf("the log has %q, %v", data, err)
	}
}
