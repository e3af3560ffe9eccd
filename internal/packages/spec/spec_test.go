package spec

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// ascending has the example of PEP 440, and more.
var ascending = strings.Fields(`0.9 1.dev0 1.0.dev456 1.0a1 1.0a2.dev456 1.0ALPHA12.dev456 1.0a12 1.0b1.dev456 1.0b2 1.0b2.post345.dev456 1.0b2-345
	1.0rc1.dev456 1.0c1 v1.0 1.0+abc.5 1.0+abc.7 1.0+5 1.0.post456.dev34 1.0.post456 1.0.15 1.1.dev1 1.9 1.10 2 2024.1 1!0.1`)

func TestOrderOfVersions(t *testing.T) {
	for i, a := range ascending {
		for j, b := range ascending {
			v, err := ParseVersion(a)
			w, _ := ParseVersion(b)
			if got := v.Compare(w); err != nil || got != min(max(i-j, -1), 1) {
				t.Errorf("%s compared with %s is %d, %v", a, b, got, err)
			}
		}
	}
}

func TestRangesAgreeWithPip(t *testing.T) {
	python := os.Getenv("SANDBOA_CPYTHON")
	if python == "" {
		t.Skip("SANDBOA_CPYTHON does not name a Python with pip")
	}
	ranges := strings.Fields(`==1.* ==1.0.* !=1.0.* ==1.0+5 ~=1.0 ~=1.0.3 ~=1.0b2 >=1,<2,!=1.9 ===1.9`)
	for _, operator := range []string{"==", "!=", "<", "<=", ">", ">="} {
		for _, bound := range []string{"1", "1.0.0", "1.1", "1.0rc1", "1.0.15", "1.10", "1!0"} {
			ranges = append(ranges, operator+bound)
		}
	}
	output, err := exec.Command(python, "-I", "-c", `import json, sys
from pip._vendor.packaging.specifiers import SpecifierSet
print(json.dumps([[SpecifierSet(r).contains(v, prereleases=True) for v in sys.argv[2].split()] for r in sys.argv[1].split()]))`,
		strings.Join(ranges, " "), strings.Join(ascending, " ")).Output()
	var want [][]bool
	if err != nil || json.Unmarshal(output, &want) != nil {
		t.Fatal(err)
	}
	for i, text := range ranges {
		r, err := ParseRange(text)
		for j, version := range ascending {
			if v, _ := ParseVersion(version); err != nil || r.Has(v) != want[i][j] {
				t.Errorf("%s in %s is not %v: %v", version, text, want[i][j], err)
			}
		}
	}
}

func TestMarkers(t *testing.T) {
	variables := map[string]string{"python_version": "3.14", "sys_platform": "linux", "extra": "a-b"}
	for marker, want := range map[string]bool{
		`python_version < "3.9"`: false, `"3.9" <= python_version`: true, `python_version == '3.*'`: true, `extra == "A_B"`: true,
		`sys.platform != "win32"`: true, `"lin" in sys_platform`: true, `sys_platform not in "linux darwin"`: false,
		`extra == "a-b" or extra == "c" and python_version<"3"`: true, `(extra == "a-b" or extra == "c") and python_version<"3"`: false,
	} {
		if got, err := Holds(marker, variables); got != want || err != nil {
			t.Errorf("%s is %v, %v", marker, got, err)
		}
	}
	for _, marker := range []string{``, `extra`, `unknown == "a"`, `(extra == "a"`, `extra == "a")`, `extra = "a"`, `extra == "a`, `extra not == "a"`, strings.Repeat("(", 1e6)} {
		if _, err := Holds(marker, variables); err == nil {
			t.Errorf("%.20s is taken", marker)
		}
	}
}
