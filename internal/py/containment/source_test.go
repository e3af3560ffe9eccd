package containment

import (
	"flag"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/vm"
)

var sourceCount = flag.Int("source.count", 60, "generated sources to compile and run")

// In the templates below, «x» is x many times over, with # as its number; ‹x› is x some
// hundreds of times, and as often wherever else it is in the template; and ~ is one long word.

// surroundings hold a block, at $. Each makes what is in it cost more.
var surroundings = []string{
	"def f~():\n $",
	"async def f[T, *U]():\n $",
	"class C~:\n $",
	"class C~:\n def __f(self):\n  $",
	"class C[T]:\n __slots__ = («'__s#',»)\n $",
	"def f():\n «v# = »0\n def g():\n  $",
	"def f(«v#,»):\n $",
	"try: pass\nfinally:\n try: pass\n finally:\n  try: pass\n  finally:\n   try: pass\n   finally:\n    $",
	"for a in 'a':\n try:\n  «if a: continue\n  »pass\n finally:\n  $",
	"def f(a):\n with ‹a,›a:\n  «if a: return\n  »$",
	"def f(a):\n if a: return\n ‹elif a: return\n ›else:\n  $",
	"try: pass\nexcept* ValueError as __e:\n $",
	"match 0:\n case _:\n  $",
}

// contents are blocks that are large in one way or another.
var contents = []string{
	"«def f#(): pass\n»",
	"«class C#: pass\n»",
	"«__a# = 0\n»",
	"«self.__a = »0",
	"«__a#: int\n»",
	"«import __m# as a\n»",
	"from m import «a#,»a",
	"global «g#,»g",
	"«v# = »0",
	"«pass\n»",
	"«type A# = int\n»",
	"a = ‹lambda: ›(«v#,»)",
	"a = ‹lambda p#: ›(«g#,»)",
	"a = («lambda: v#,»)",
	"a = («(v# for _ in ()),»)",
	"a = [(«v#,») ‹for a# in 'a' ›]",
	"a = [(«w# := 0,») for _ in ()]",
	"a = («#,»)",
	"a = {«(#, 1.5, b'a'),»}",
	"a = {«'k#': 1,»}",
	"a = b'~'",
	"a = 0xa~",
	"a = «'a' »",
	"a = f'«{a}»'",
	"a = f'~{a:~}{a~=}'",
	"a = t'«{a}»'",
	"a = ‹-›1",
	"a = a«.a»",
	"a = a«<a»",
	"a = a« or a»",
	"a = 'a' * 10**9",
	"a = '«\\N{DIGIT ONE}»'",
	"a = '«\\q»'",
	"ﷲ~ = «ﷲ»",
	"print(«k#=1,»)",
	"def g():\n '«\t\t\t\t\t\t\t\t\t\t»a'",
	"def g():\n '''«\n\n\n\n\n\n\n\n »a'''",
	"def g():\n '~'",
	"def g(«p#,»): pass",
	"def g(*, «__p#: int = 0,»): pass",
	"def g[«T#,»](): pass",
	"def g(a: '«\x01\x01\x01\x01\x01\x01\x01\x01»'): pass",
	"def g(a: f'{f'{f'{f'{f'«\x01\x01\x01\x01\x01\x01\x01\x01»'}'}'}'}'): pass",
	"def g(a: ‹-›a~): pass",
	"«@id\n»def g(): pass",
	"class D(«int,»): pass",
	"class D~:\n __slots__ = («'__s#',»)",
	"class D:\n def f(self):\n  «self.a# = »0",
	"match 0:\n «case #: pass\n »case _: pass",
	"match 0:\n case [«c#,» ‹# | ›0]: pass",
	"match 0:\n case {«'k#': _,»}: pass",
	"try: pass\n«except E#: pass\n»",
	"del «a#,»",
	"«a is 1\n»",
	"a = («a#,» b c)",
	"a = «(»",
	"«a#\n»whille a: pass",
}

// expand fills in a template.
func expand(template string, random *rand.Rand) string {
	depth, many := 1<<(5+random.IntN(7)), 1<<(7+random.IntN(10))
	for _, form := range []struct {
		opener, closer string
		count          int
	}{{"«", "»", many}, {"‹", "›", depth}} {
		var b strings.Builder
		for template != "" {
			before, rest, _ := strings.Cut(template, form.opener)
			repeated, after, _ := strings.Cut(rest, form.closer)
			b.WriteString(before)
			for i := 0; i < form.count && repeated != ""; i++ {
				b.WriteString(strings.ReplaceAll(repeated, "#", strconv.Itoa(i)))
			}
			template = after
		}
		template = b.String()
	}
	return strings.ReplaceAll(template, "~", strings.Repeat("a", 1<<(12+random.IntN(8))))
}

// generateSource returns a content in up to three surroundings, and the templates that it came from.
func generateSource(index int) (source string, templates []string) {
	random := rand.New(rand.NewPCG(*seed, uint64(index)))
	templates = []string{contents[index%len(contents)]}
	source = expand(templates[0], random)
	for range random.IntN(4) {
		outer := surroundings[random.IntN(len(surroundings))]
		templates = append(templates, outer)
		indent := outer[strings.LastIndexByte(outer, '\n') : len(outer)-1]
		indent = strings.TrimSuffix(indent, "»")
		source = strings.TrimSuffix(expand(outer, random), "$") + strings.ReplaceAll(source, "\n", indent)
	}
	if random.IntN(8) == 0 {
		source = "from __future__ import annotations\n" + source
	}
	return source, templates
}

// sourceJob compiles and runs a source. Its result is the code, with the globals that it has left.
func sourceJob(source string) job {
	return func(s *session, fresh bool) (func() (object.Value, error), error) {
		s.victims.Items = nil
		text := source
		if fresh {
			text = strings.Clone(source)
		}
		return func() (object.Value, error) {
			code, err := vm.Compile(s.Thread, text, "<generated>", compile.Options{})
			if err != nil {
				return object.Value{}, err
			}
			globals := s.NewDict()
			_, _ = vm.Run(s.Thread, code, globals, object.Value{}) // most use names that do not exist
			return s.NewTuple(object.Ref(code), object.Ref(globals)), nil
		}, nil
	}
}

// TestGeneratedSources compiles sources in which the parts multiply each other's cost.
func TestGeneratedSources(t *testing.T) {
	s := newSession(t)
	for index := range *sourceCount {
		source, templates := generateSource(index)
		if fault, _ := s.weigh(sourceJob(source), true); fault != "" {
			t.Errorf("source %d, %d bytes, of %q\n\t%s", index, len(source), templates, fault)
			s.close()
			s = newSession(t)
		}
	}
}
