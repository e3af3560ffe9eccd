package python_test

import (
	"testing"

	"github.com/sandboa/sandboa/python"
)

func BenchmarkFiles(b *testing.B) {
	const write = "with open('f', 'w') as f:\n for _ in range(100_000): f.write('one line of some text\\n')"
	for _, c := range []struct{ name, code string }{
		{"WriteLines", write},
		{"ReadLines", "for line in open('f'): pass"},
		{"ReadPieces", "f = open('f', 'rb')\nwhile f.read(16): pass"},
		{"OpenAndDrop", "for _ in range(2000): open('f')"},
	} {
		b.Run(c.name, func(b *testing.B) {
			session, err := python.NewSession(python.Options{Workspace: b.TempDir(), Limits: python.Limits{MaxDuration: -1}})
			if err != nil {
				b.Fatal(err)
			}
			defer session.Close()
			for code := write; b.Loop(); code = c.code {
				if result, err := session.Run(b.Context(), python.Request{Code: code}); err != nil || result.Error != nil {
					b.Fatal(err, result.Error)
				}
			}
		})
	}
}
