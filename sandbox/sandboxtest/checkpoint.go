package sandboxtest

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/sandbox"
)

// checkpointChecks are skipped by a sandbox that has no checkpoints.
func checkpointChecks() []check {
	return []check{
		{"variables", carriesVariables}, {"from the interpreter", loadsTheInterpreters},
		{"stable parts", keepsItsParts}, {"damage", refusesDamage},
	}
}

func (s *session) checkpoints() sandbox.Checkpoints {
	s.t.Helper()
	checkpoints := s.Describe().Checkpoints
	if checkpoints == nil {
		s.t.Skip("it has no checkpoints")
	}
	return checkpoints
}

func (s *session) save() sandbox.Checkpoint {
	s.t.Helper()
	saved, err := s.checkpoints().Save(s.t.Context())
	if err != nil {
		s.t.Fatalf("Save: %v", err)
	}
	return saved
}

func (s *session) load(parts [][]byte) {
	s.t.Helper()
	if omitted, err := s.checkpoints().Load(s.t.Context(), parts); err != nil || len(omitted) > 0 {
		s.t.Fatalf("Load: %v, omitting %v", err, omitted)
	}
}

func carriesVariables(t *testing.T, config sandbox.Config) { carry(t, config, config) }

func loadsTheInterpreters(t *testing.T, config sandbox.Config) {
	carry(t, sandbox.Config{Type: "embedded"}, config)
}

func carry(t *testing.T, from, to sandbox.Config) {
	first, second := open(t, from), open(t, to)
	first.checkpoints()
	first.define("price", func(context.Context, json.RawMessage) (json.RawMessage, error) { return []byte("3"), nil })
	second.functions = first.functions
	first.gives(`
import dataclasses, os, random, tempfile
@dataclasses.dataclass
class Basket:
    items: list
    def add(self, item):
        self.items.append(item)
        return len(self.items)
def tally(total=0):
    def add(n):
        nonlocal total
        total += n
        return total
    return add
items, add, ask = ["tea"], tally(), price
basket, ring = Basket(items), {}
ring["ring"] = ring
add(await price())
random.seed(1)
with open(os.path.join(tempfile.gettempdir(), "note"), "w") as note:
    note.write("kept")
halfway = (n for n in range(3))
next(halfway)`, "0")
	saved := first.save()
	if len(saved.Omitted) != 1 || saved.Omitted[0].Name != "halfway" || !strings.Contains(saved.Omitted[0].Reason, "generator") {
		t.Errorf("it omits %v, want only the generator halfway", saved.Omitted)
	}
	second.load(saved.Parts)
	for _, s := range []*session{first, second} {
		s.gives(`basket.add("jam"), basket, basket.items is items, ring["ring"] is ring, add(await ask()), random.randrange(1000), note.closed`,
			"(2, Basket(items=['tea', 'jam']), True, True, 6, 137, True)")
		s.gives(`open(os.path.join(tempfile.gettempdir(), "note")).read()`, "'kept'")
	}
	first.gives("next(halfway)", "1")
	second.gives("'halfway' in globals()", "False")
	if _, err := second.checkpoints().Load(t.Context(), saved.Parts); err == nil {
		t.Error("a session that has run code loaded a checkpoint")
	}
}

func keepsItsParts(t *testing.T, config sandbox.Config) {
	s := open(t, config)
	s.checkpoints()
	s.gives("import random\nsmall = []\nblob = random.Random(1).randbytes(3_000_000)\nrows = [{'id': i, 'name': f'row {i}'} for i in range(5000)]", "")
	before := s.save()
	s.gives("small.append(rows[7])", "")
	after, added := s.save(), 0
	for _, part := range after.Parts {
		if !slices.ContainsFunc(before.Parts, func(old []byte) bool { return bytes.Equal(old, part) }) {
			added += len(part)
		}
	}
	if added == 0 || added > 20_000 {
		t.Errorf("a small change made %d bytes of new parts", added)
	}
	next := open(t, config)
	next.load(after.Parts)
	next.gives("blob == random.Random(1).randbytes(3_000_000), small[0] is rows[7]", "(True, True)")
}

func refusesDamage(t *testing.T, config sandbox.Config) {
	s := open(t, config)
	s.checkpoints()
	s.gives("kept = 'some text'", "")
	saved, next := s.save(), open(t, config)
	damaged := slices.Clone(saved.Parts)
	last := len(damaged) - 1
	damaged[last] = append(slices.Clone(damaged[last][1:]), '!')
	for _, parts := range [][][]byte{nil, {[]byte("not a checkpoint")}, saved.Parts[:last], damaged} {
		if _, err := next.checkpoints().Load(t.Context(), parts); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("Load of damaged parts: %v", err)
		}
	}
	next.load(saved.Parts)
	next.gives("kept", "'some text'")
}
