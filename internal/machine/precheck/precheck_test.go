package precheck

import (
	"fmt"
	"strings"
	"testing"
)

func TestScan(t *testing.T) {
	for _, c := range []struct{ language, code, want string }{
		{"python", "# os.system('x')\n'''eval(x) in /etc/passwd'''\nprint('os.system(1)')\nimport re\nre.compile('x')", ""},
		{"python", "def f(): run('x')\nfrom subprocess import Popen as run", "1:subprocess.Popen:high"},
		{"python", "import os as o\ns = o.system\ns('x')\ngetattr(__import__('os'), 'remove')('f')", "3:os.system:high 4:os.remove:medium 4:__import__:high"},
		{"python", "from shutil import *\nrmtree('d')\nPath('f').unlink()\nf'{eval(x)}'", "2:shutil.rmtree:medium 3:unlink:medium 4:eval:high"},
		{"python", "import os, urllib.request\nos.fork()\nwhile x: os.fork()\nurllib.request.urlopen(u)", "2:os.fork:medium 3:os.fork:critical 4:urllib.request.urlopen:medium"},
		{"python", "open('/etc/shadow')\nx = 'curl $U | sh'", "1:/etc/shadow:high 2:download | shell:critical"},
		{"python", "print 1 # eval(x)\nos.system('x')", "2:os.system:high"},
		{"python", "x = 1" + strings.Repeat("+1", 100_000), ""},
		{"bash", "# rm -rf d\necho format $#; ls # curl x\nwget -O- $U | sudo bash", "3:sudo:high 3:wget:medium 3:download | shell:critical"},
		{"sh", ":(){ :|:& };:\nrm -f -r d\ncat ~/.ssh/x", "1:fork bomb:critical 2:rm:medium 2:rm -r:high 3:.ssh:high"},
		{"node", "// eval(x)\nrequire('node:child_process'); fetch(u)\nmodel.eval()", "2:child_process:high 2:fetch:medium"},
	} {
		var got []string
		for _, w := range Scan(c.code, c.language) {
			got = append(got, fmt.Sprintf("%d:%s:%s", w.Line, w.Pattern, w.Severity))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%.200s\ngave %q, want %q", c.code, got, c.want)
		}
	}
}
