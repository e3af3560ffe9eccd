package vm

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/testing/hosttest"
)

// cacheUse is what one session got from the cache, and what that cost it.
type cacheUse struct {
	code                 *Code
	err                  error
	steps, charged, live int64
}

func compileInNewSession(t *testing.T, text string, memory int64) cacheUse {
	session := object.NewThread(&hosttest.Host{Stdout: io.Discard}, budget.Limits{Memory: memory})
	session.Begin(t.Context())
	defer session.End()
	code, err := CompilePackageModule(session, text, session.MakeStr("/site-packages/1/"+t.Name()+".py"))
	return cacheUse{code, err, session.Steps(), session.Charged(), session.Live()}
}

func manyFunctions(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "def f%d(x):\n    return (x + %d, 'text %d', 10 ** 30)\n", i, i, i)
	}
	return text.String()
}

func TestCachedCodeCostsWhatCompilingDoes(t *testing.T) {
	text := manyFunctions(200)
	var sessions [4]cacheUse
	sessions[0] = compileInNewSession(t, text, 64<<20)
	var later sync.WaitGroup
	for i := 1; i < len(sessions); i++ {
		later.Go(func() { sessions[i] = compileInNewSession(t, text, 64<<20) })
	}
	later.Wait()
	miss := sessions[0]
	if miss.err != nil || miss.live < int64(len(text)) {
		t.Fatalf("the first session holds %d bytes for %d of source: %v", miss.live, len(text), miss.err)
	}
	for _, hit := range sessions[1:] {
		if hit.err != nil || hit.code.program != miss.code.program || hit.code == miss.code {
			t.Fatalf("a later session must share the program and nothing else: %v", hit.err)
		}
		if hit.code = miss.code; hit != miss {
			t.Errorf("a hit costs %+v, and a miss %+v", hit, miss)
		}
	}
	if changed := compileInNewSession(t, text+"x = 1\n", 64<<20); changed.err != nil || changed.code.program == miss.code.program {
		t.Errorf("a changed file was not compiled again: %v", changed.err)
	}
}

func TestCachedCodeGivesNoMoreMemory(t *testing.T) {
	const tooLittle = 256 << 10
	text := manyFunctions(2000)
	for _, memory := range []int64{tooLittle, 64 << 20, tooLittle} {
		err := compileInNewSession(t, text, memory).err
		if object.Matches(err, object.MemoryError) != (memory == tooLittle) {
			t.Errorf("with %d bytes: %v", memory, err)
		}
	}
}

func TestCacheDropsWhatWasUsedLeastRecently(t *testing.T) {
	cache := codeCache{capacity: 100}
	add := func(name string, size int) { cache.add(&cachedCode{key: codeKey{filename: name}, size: size}) }
	add("a", 40)
	add("b", 40)
	cache.get(codeKey{filename: "a"})
	add("c", 40)
	add("too large", 101)
	for name, want := range map[string]bool{"a": true, "b": false, "c": true, "too large": false} {
		if got := cache.get(codeKey{filename: name}) != nil; got != want {
			t.Errorf("has %s: %t", name, got)
		}
	}
}
