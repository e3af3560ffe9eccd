package checkpoint_test

import (
	"bytes"
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/py/checkpoint/parts"
	"github.com/sandboa/sandboa/python"
)

var mutations = flag.Int("mutations", 48, "how many damaged bodies of each checkpoint are loaded")

func TestDamageIsRefused(t *testing.T) {
	s := open(t, python.Options{})
	s.prints("a, b = list(range(9000)), 'x' * 40000", "")
	good := s.save().Parts
	changed := func(part, offset int, to byte) [][]byte {
		bad := slices.Clone(good)
		bad[part] = slices.Clone(bad[part])
		bad[part][offset] = to
		return bad
	}
	swapped := slices.Clone(good)
	swapped[2], swapped[3] = swapped[3], swapped[2]
	target := open(t, python.Options{})
	for want, bad := range map[string][][]byte{
		"it is empty": nil, "does not start with": good[1:], "it should have": good[:len(good)-1], "checksum is wrong": changed(2, 100, 0),
		"checksum": swapped, "has format 2, and this release reads only up to 1; upgrade sandboa": changed(0, len("sandboa checkpoint "), 2),
	} {
		if _, err := target.Load(t.Context(), bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Load: %v, want %q", err, want)
		}
	}
	if _, err := target.Load(t.Context(), good); err != nil {
		t.Errorf("after those failures: %v", err)
	}
}

// TestMutatedBodies seals each damaged body anew, so that the checksum does not shield the reader.
func TestMutatedBodies(t *testing.T) {
	options := python.Options{Workspace: t.TempDir(), Limits: python.Limits{MaxMemory: 32 << 20, MaxDuration: 300 * time.Millisecond}}
	for _, program := range programs(t, "checkpoint/*.py") {
		before, after, _ := halves(t, program)
		s := open(t, python.Options{})
		s.prints(before, "")
		body, random := bytes.Join(s.save().Parts[1:], nil), rand.New(rand.NewPCG(1, 2))
		var loaded, refused int
		for round := range *mutations {
			bad := slices.Clone(body)
			// Changing what a reference points to keeps the syntax, and so gets furthest.
			at := random.IntN(len(bad) - 1)
			switch next := bytes.IndexByte(bad[at:len(bad)-1], 'r'); round % 4 {
			case 0:
				bad[at] = byte(random.Uint32())
			case 1:
				bad[at] = "NTF_iltdkor"[random.IntN(11)]
			default:
				bad[at+next+1] = byte(random.IntN(128))
			}
			target := open(t, options)
			_, err := target.Load(t.Context(), parts.Seal([][]byte{bad}))
			switch {
			case err == nil:
				loaded++
				if _, err := target.Save(t.Context()); err != nil {
					t.Errorf("%s, round %d: Save: %v", program, round, err)
				}
				if output := target.try(after, ""); strings.Contains(output, "internal error") {
					t.Errorf("%s, round %d: %s", program, round, output)
				}
			case errors.Is(err, parts.ErrDamaged):
				refused++
			case !strings.Contains(err.Error(), "memory") && !strings.Contains(err.Error(), "CPU"):
				t.Errorf("%s, round %d: %v", program, round, err)
			}
			_ = target.Close()
		}
		if loaded == 0 || refused == 0 {
			t.Errorf("%s: %d were loaded and %d refused", program, loaded, refused)
		}
	}
}
