package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/sandbox"
)

func writeResult(to io.Writer, result sandbox.Result) error {
	stream := &jsonStream{out: bufio.NewWriter(to)}
	stream.result(result, nil)
	return stream.out.Flush()
}

func TestJSONOutputSplitsNoCharacter(t *testing.T) {
	for shift := range 4 {
		text := strings.Repeat("\x01", shift) + strings.Repeat("😀", 10_000)
		var out bytes.Buffer
		var got struct{ Stdout string }
		if err := writeResult(&out, sandbox.Result{Stdout: text}); err != nil || json.Unmarshal(out.Bytes(), &got) != nil || got.Stdout != text {
			t.Errorf("shifted by %d, the text changed: %v", shift, err)
		}
	}
}

func TestJSONOutputIsStreamed(t *testing.T) {
	text := strings.Repeat("\x01", 4e6)
	result := sandbox.Result{Stdout: text, Stderr: text, Error: &sandbox.Exception{Message: text}}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := writeResult(io.Discard, result)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; err != nil || allocated > 36e6 {
		t.Errorf("72 MB of JSON allocated %d bytes: %v", allocated, err)
	}
}
