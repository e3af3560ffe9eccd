// Package refusing holds the modules for what the sandbox cannot do, such as subprocess and socket. Packages import
// them whether or not they use them. So each imports and has its names, and its use raises an error with advice.
package refusing

import (
	_ "embed"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed refusal.py
	refusalSource string
	//go:embed small_modules.py
	smallModulesSource string
	//go:embed processes.py
	processesSource string
	//go:embed parallel.py
	parallelSource string
	//go:embed sockets.py
	socketsSource string
	//go:embed tls.py
	tlsSource string
	//go:embed foreign.py
	foreignSource string
	//go:embed windows_types.py
	windowsTypesSource string
	//go:embed http_client.py
	clientSource string
	//go:embed cookie_jar.py
	cookieJarSource string
	//go:embed url_request.py
	requestSource string
	//go:embed url_errors.py
	errorsSource string
	//go:embed url_response.py
	responseSource string
	//go:embed signals.py
	signalsSource string
	//go:embed faults.py
	faultsSource string
)

// smallModules are described in small_modules.py.
const smallModules = `select selectors socketserver http.server wsgiref.simple_server xmlrpc.client xmlrpc.server ftplib imaplib poplib
	smtplib webbrowser multiprocessing.connection multiprocessing.context multiprocessing.dummy multiprocessing.managers
	multiprocessing.pool multiprocessing.process multiprocessing.queues multiprocessing.shared_memory multiprocessing.synchronize
	multiprocessing.util mmap fcntl resource termios tty pty bdb pdb cProfile profile pstats tracemalloc dis py_compile compileall
	dbm shelve opcode pickletools trace curses wave mailbox venv _socket _multibytecodec concurrent.interpreters`

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "_refusal", Source: refusalSource},
		&object.ModuleSpec{Name: "_small_modules", Source: smallModulesSource},
	)
	for _, module := range [...]struct{ name, source string }{
		{"subprocess", processesSource}, {"multiprocessing", parallelSource}, {"socket", socketsSource}, {"ssl", tlsSource},
		{"ctypes", foreignSource}, {"ctypes.wintypes", windowsTypesSource}, {"ctypes.util", "def find_library(name): return None"},
		{"http.client", clientSource}, {"http.cookiejar", cookieJarSource}, {"wsgiref", ""}, {"xmlrpc", ""},
		{"urllib.request", requestSource}, {"urllib.error", errorsSource}, {"urllib.response", responseSource},
		{"signal", signalsSource}, {"faulthandler", faultsSource},
	} {
		object.RegisterModule(&object.ModuleSpec{Name: module.name, Source: module.source, Refuses: true})
	}
	for name := range strings.FieldsSeq(smallModules) {
		object.RegisterModule(&object.ModuleSpec{Name: name, Source: `__import__("_small_modules").fill(globals())`, Refuses: true})
	}
}
