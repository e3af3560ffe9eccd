package e2b

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/sandboa/sandboa/internal/testing/e2btest"
)

func randomBytes(size int) []byte {
	data := make([]byte, size)
	rand.Read(data)
	return data
}

// waiting is an input that never has anything.
func waiting(t *testing.T) io.Reader {
	reader, writer := io.Pipe()
	t.Cleanup(func() { writer.Close() })
	return reader
}

func TestRun(t *testing.T) {
	t.Parallel()
	for _, server := range []*e2btest.Server{e2btest.Start(t), e2btest.StartTLS(t)} {
		b := newBox(t, server, time.Minute)
		large := string(randomBytes(3e6))
		for _, c := range []struct {
			script string
			stdin  io.Reader
			output string
			status int
		}{
			{"echo $USER; cat", nil, "user\n", 0},
			{"echo no >&2; exit 3", waiting(t), "no\n", 3},
			{"cat", strings.NewReader(""), "", 0},
			{"cat", strings.NewReader(large), large, 0},
			{"cat", iotest.OneByteReader(strings.NewReader(large[:2000])), large[:2000], 0},
			{"exec <&-; sleep 0.2; echo done", strings.NewReader(large), "done\n", 0},
			{"head -c 5", strings.NewReader(large), large[:5], 0},
			{"kill -KILL $$", nil, "", 137},
			{"kill -TERM $$", nil, "", 143},
			{"ulimit -c 0; kill -XCPU $$", nil, "", 152},
		} {
			if output, status, err := shell(t.Context(), b, c.script, c.stdin); err != nil || status != c.status || output != c.output {
				t.Errorf("%s gave %.50q, %d, %v", c.script, output, status, err)
			}
		}
		if _, _, err := shell(t.Context(), b, "cat", iotest.ErrReader(fs.ErrPermission)); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("an input that fails gave %v", err)
		}
	}
}

type writerFunc func()

func (f writerFunc) Write(data []byte) (int, error) { f(); return len(data), nil }

func TestClosedInputIsNoError(t *testing.T) {
	in := input{box: &box{}}
	for answer, passes := range map[refusal]bool{
		{code: "failed_precondition", message: "write |1: broken pipe"}:                    true,
		{code: "internal", message: "error writing to stdin: stdin not enabled or closed"}: true,
		{code: "unknown", message: "error closing stdin: file already closed"}:             true,
		{code: "internal", message: "something else"}:                                      false,
	} {
		if err := in.unlessUnwanted(&answer); (err == nil) != passes {
			t.Errorf("%+v gave %v", answer, err)
		}
	}
}

func TestCancelledRunEndsTheInput(t *testing.T) {
	t.Parallel()
	b := newBox(t, e2btest.Start(t), time.Minute)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := b.Run(ctx, []string{"sh", "-c", "echo started; cat; touch ended"}, waiting(t), writerFunc(cancel), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	eventually(t, "the process ended", func() bool {
		_, status, err := shell(t.Context(), b, "test -e ended", nil)
		return err == nil && status == 0
	})
}

func TestInputIsNeverSentTwice(t *testing.T) {
	t.Parallel()
	server := e2btest.Start(t)
	b := newBox(t, server, time.Minute)
	for _, lose := range []func(http.ResponseWriter){
		func(http.ResponseWriter) { panic(http.ErrAbortHandler) },
		func(w http.ResponseWriter) { w.WriteHeader(http.StatusServiceUnavailable) },
	} {
		calls := on(server, "POST", "/SendInput", func(_ int32, w http.ResponseWriter, r *http.Request, next http.Handler) {
			next.ServeHTTP(httptest.NewRecorder(), r)
			lose(w)
		})
		_, _, err := shell(t.Context(), b, "cat", strings.NewReader("once"))
		if failsWith(t, server, err, "may or may not have arrived"); calls.Load() != 1 {
			t.Errorf("sent %d times", calls.Load())
		}
	}
}

func TestEnvdOutlastsARateLimit(t *testing.T) {
	t.Parallel()
	server := e2btest.Start(t)
	b := newBox(t, server, time.Minute)
	on(server, "POST", "", func(nth int32, w http.ResponseWriter, r *http.Request, next http.Handler) {
		if nth%2 == 1 {
			answering(429, "", "Retry-After", "0")(nth, w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	})
	if err := b.Put(t.Context(), "/tmp/a", strings.NewReader("file ")); err != nil {
		t.Fatal(err)
	}
	if output, _, err := shell(t.Context(), b, "cat /tmp/a -", strings.NewReader("input")); err != nil || output != "file input" {
		t.Errorf("got %q, %v", output, err)
	}
}

func TestFiles(t *testing.T) {
	t.Parallel()
	server := e2btest.Start(t)
	b := newBox(t, server, time.Minute)
	const name = "/tmp/a b/é \"&username=root#%2F+\n"
	for _, size := range []int{3 * maxHeldBytes, maxHeldBytes, maxHeldBytes - 1, 0} {
		content := randomBytes(size)
		if err := b.Put(t.Context(), name, bytes.NewReader(content)); err != nil {
			t.Fatal(err)
		}
		file, err := b.Get(t.Context(), name)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(file); errors.Join(err, file.Close()) != nil || !bytes.Equal(got, content) {
			t.Errorf("got %d bytes of %d, %v", len(got), size, err)
		}
	}
	if status, err := b.Run(t.Context(), []string{"test", "-O", name}, nil, nil, nil); status != 0 || err != nil {
		t.Errorf("the user does not own a file of that name: %d, %v", status, err)
	}
	if _, err := b.Get(t.Context(), "/tmp/missing"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	_, err := b.Get(t.Context(), "/tmp/a b")
	failsWith(t, server, err, "is a directory")
	failsWith(t, server, b.Put(t.Context(), "/tmp/a b", strings.NewReader("")), "is a directory")
	for _, size := range []int{10, 2 * maxHeldBytes} {
		broken := io.MultiReader(bytes.NewReader(randomBytes(size)), iotest.ErrReader(fs.ErrPermission))
		if err := b.Put(t.Context(), "/tmp/b", broken); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("content that fails after %d bytes gave %v", size, err)
		}
	}
}
