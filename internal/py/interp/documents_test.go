package interp_test

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/testing/hosttest"
)

func executeWithin(memory int64, source string) error {
	s := interp.New(&hosttest.Host{Stdout: io.Discard}, budget.Limits{CPU: time.Minute, Memory: memory})
	s.Begin(context.Background())
	defer s.End()
	_, err := s.Execute(source, "documents.py")
	return err
}

// TestDocumentsStayInBudget covers documents that are small, but grow or nest without limit when they are parsed.
func TestDocumentsStayInBudget(t *testing.T) {
	const prelude = "import ast, tomllib, xml.etree.ElementTree as ET\n"
	for source, want := range map[string]string{
		`ET.XML('<a>' * 200_000)`: "MemoryError",
		`ET.XML('<!DOCTYPE a [<!ENTITY e "' + '<b/>' * 1000 + '">]><a>' + '&e;' * 1000)`:                        "MemoryError",
		`ET.XML('<!DOCTYPE a [<!ENTITY e "' + 'x' * 10_000 + '">]><a>' + '&e;' * 800)`:                          "MemoryError",
		`ET.XML('<!DOCTYPE a [<!ENTITY e "' + 'x' * 10_000 + '">]><a b="' + '&e;' * 800 + '"/>')`:               "MemoryError",
		`ET.XML('<a xmlns="' + 'u' * 100_000 + '">' + ''.join(f'<b{n}/>' for n in range(1000)))`:                "MemoryError",
		`a = ET.Element('a'); a.append(a); a.findall('.//b')`:                                                   "MemoryError",
		`a = ET.Element('a'); a.append(a); ET.tostring(a)`:                                                      "RecursionError",
		`a = ET.Element('a'); a.tag = a; repr(a)`:                                                               "RuntimeError",
		`tomllib.loads('a = ' + '[' * 100_000)`:                                                                 "RecursionError",
		`ast.literal_eval('[' + '1,' * 500_000 + ']')`:                                                          "MemoryError",
		`ast.parse('1', type_comments=True)`:                                                                    "NotImplementedError",
		`p = ET.XMLParser(target=type('T', (), {'data': lambda self, text: p.feed('x')})()); p.feed('<a>text')`: "RuntimeError",
	} {
		t.Run(source, func(t *testing.T) {
			err := executeWithin(4<<20, prelude+source)
			if e := object.Catch(err); e == nil || !strings.HasPrefix(e.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		})
	}
}

func TestAbsentSubmodulesGiveAdvice(t *testing.T) {
	for _, statement := range []string{"import compression.zstd", "from compression.zstd import compress", "from compression import zstd"} {
		source := "try:\n " + statement + "\nexcept ImportError as e:\n notes = e.__notes__\nassert 'Use gzip' in notes[0]"
		if err := executeWithin(4<<20, source); err != nil {
			t.Errorf("%s: %v", statement, err)
		}
	}
}

// BenchmarkFirstImport is a new session's import of a module, in a process that has compiled it already.
func BenchmarkFirstImport(b *testing.B) {
	for _, module := range strings.Fields(`sys warnings traceback logging urllib.parse html html.parser xml.etree.ElementTree
		inspect ast tomllib ipaddress platform gc weakref argparse`) {
		b.Run(module, func(b *testing.B) {
			load := func() {
				if err := executeWithin(256<<20, "import "+module); err != nil {
					b.Fatal(err)
				}
			}
			load()
			for b.Loop() {
				load()
			}
		})
	}
}
