package replay_test

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/replay"
	"github.com/sandboa/sandboa/python"
)

var record = flag.Bool("record", false, "make the golden journals that do not exist yet")

// goldenFunctions are what the golden scripts were recorded with.
func goldenFunctions(deferring bool) []python.Function {
	failing := func(name string, kind python.ErrorKind) python.Function {
		return python.Function{Name: name, Call: func(context.Context, json.RawMessage) (json.RawMessage, error) {
			if kind == python.Deferred && !deferring {
				return json.RawMessage(`"approved"`), nil
			}
			return nil, &python.CallError{Kind: kind, Message: "no"}
		}}
	}
	documented := echo
	documented.Doc, documented.Schema = "Returns x.", json.RawMessage(`{"type":"object","properties":{"x":{}}}`)
	return []python.Function{
		documented, failing("fail", python.Failed), failing("refuse", python.Refused), failing("reject", python.WrongArguments), failing("approve", python.Deferred),
		{Name: "hang", Call: func(ctx context.Context, _ json.RawMessage) (json.RawMessage, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}},
	}
}

func transcript(result python.Result) string {
	if result.Error != nil {
		return result.Stdout + result.Error.Type + "\n"
	}
	return result.Stdout
}

// recordGolden runs a script until it is suspended, and then to its end.
func recordGolden(t *testing.T, stem string) {
	options := python.Options{Workspace: t.TempDir(), Limits: python.Limits{Timeout: 5 * time.Second}}
	j, result := new(journal), python.Result{Suspended: true}
	for deferring := true; result.Suspended; deferring = false {
		var err error
		j = j.Again()
		result, err = open(t, options).Run(t.Context(), python.Request{Code: read(t, stem+".py"), Journal: j, Functions: goldenFunctions(deferring)})
		if err != nil {
			t.Fatal(err)
		}
	}
	var lines []byte
	for _, record := range j.Records {
		lines = append(hex.AppendEncode(lines, record), '\n')
	}
	if err := errors.Join(os.WriteFile(stem+".journal", lines, 0o600), os.WriteFile(stem+".txt", []byte(transcript(result)), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func goldenStems(t testing.TB) (stems []string) {
	scripts, _ := filepath.Glob("testdata/v*/*.py")
	if len(scripts) == 0 {
		t.Fatal("no golden scripts")
	}
	for _, script := range scripts {
		stems = append(stems, strings.TrimSuffix(script, ".py"))
	}
	return stems
}

func readGolden(t testing.TB, stem string) (code string, j *journal) {
	j = new(journal)
	for line := range strings.FieldsSeq(read(t, stem+".journal")) {
		record, err := hex.DecodeString(line)
		if err != nil {
			t.Fatal(err)
		}
		j.Records = append(j.Records, record)
	}
	return read(t, stem+".py"), j
}

// TestGoldenJournals replays journals that earlier releases made. A change that fails
// here would strand users' suspended scripts, so change the code and never these files.
func TestGoldenJournals(t *testing.T) {
	for _, stem := range goldenStems(t) {
		t.Run(strings.TrimPrefix(filepath.ToSlash(stem), "testdata/"), func(t *testing.T) {
			if _, err := os.Stat(stem + ".journal"); err != nil && *record {
				recordGolden(t, stem)
			}
			code, j := readGolden(t, stem)
			count := len(j.Records)
			result, err := open(t, python.Options{Workspace: t.TempDir()}).Run(t.Context(), python.Request{Code: code, Journal: j})
			if got, want := transcript(result), read(t, stem+".txt"); err != nil || got != want || len(j.Records) != count {
				t.Errorf("%v; %s; %d records were added", err, firstDifference(got, want), len(j.Records)-count)
			}
		})
	}
}

func TestEveryDamagedByteIsFound(t *testing.T) {
	const code = "import time\nawait echo(time.time())"
	s, whole := open(t, python.Options{}), new(journal)
	run(t, s, code, whole)
	for i, record := range whole.Records {
		for at := range record {
			flipped := slices.Clone(record)
			flipped[at] ^= 1
			for _, damaged := range [][]byte{flipped, record[:at]} {
				j := whole.Again()
				j.Records[i] = damaged
				if _, err := try(s, code, j); !errors.Is(err, replay.ErrDamaged) || !strings.Contains(err.Error(), fmt.Sprint("record ", i+1)) {
					t.Fatalf("record %d as %x gave %v", i+1, damaged, err)
				}
			}
		}
	}
}

// FuzzRecord replaces one record of a golden journal, and gives it the right checksum. The run may fail, but not inside the interpreter.
func FuzzRecord(f *testing.F) {
	var codes []string
	var journals []*journal
	for i, stem := range goldenStems(f) {
		code, j := readGolden(f, stem)
		codes, journals = append(codes, code), append(journals, j)
		for k, record := range j.Records {
			changed := slices.Clone(record[:len(record)-4])
			changed[len(changed)/2]++
			f.Add(uint8(i), uint8(k), changed)
		}
	}
	f.Fuzz(func(t *testing.T, script, index uint8, content []byte) {
		i := int(script) % len(codes)
		j := journals[i].Again()
		checksum := crc32.Checksum(content, crc32.MakeTable(crc32.Castagnoli))
		j.Records[int(index)%len(j.Records)] = binary.LittleEndian.AppendUint32(slices.Clone(content), checksum)
		limits := python.Limits{MaxMemory: 16e6, MaxDuration: 100 * time.Millisecond, Timeout: 200 * time.Millisecond}
		result, err := open(t, python.Options{Workspace: t.TempDir(), Limits: limits}).Run(t.Context(), python.Request{Code: codes[i], Journal: j})
		if text := fmt.Sprint(result.Error, err); strings.Contains(text, "internal error") {
			t.Error(text)
		}
	})
}
