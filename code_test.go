package sandboa

import "testing"

func TestCleanCode(t *testing.T) {
	for code, want := range map[string]string{
		"```python\nx = 1\n```":                 "x = 1\n",
		"\uFEFF\r\n```py\r\nx = 1\r\n```\r\n":   "x = 1\n",
		"  ```\n  if x:\n      y\n  ```":        "if x:\n    y\n",
		"````\ns = '''\n```\n'''\n````":         "s = '''\n```\n'''\n",
		"```python\nx = 1":                      "x = 1",
		"```print(1)```":                        "print(1)",
		"# note\n\n    s = '''\nb'''\n    s":    "# note\n\ns = '''\nb'''\ns",
		"s = '''\n    ```\n    a\n'''\nif s: 1": "s = '''\n    ```\n    a\n'''\nif s: 1",
	} {
		if got := cleanCode(code); got != want {
			t.Errorf("%q: got %q, want %q", code, got, want)
		}
	}
}
