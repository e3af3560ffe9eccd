package precheck

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/syntax"
)

// pythonCalls gives each concern's functions. A * stands for anything.
var pythonCalls = []struct {
	concern
	names string
}{
	{shellOut, "os.system os.popen os.exec* os.spawn* os.posix_spawn* pty.spawn subprocess.run subprocess.call subprocess.check_* " +
		"subprocess.Popen subprocess.get* asyncio.create_subprocess_*"},
	{eval, "eval exec compile __import__ pickle.load* marshal.load*"},
	{deletion, "os.remove os.removedirs os.unlink os.rmdir shutil.rmtree *.unlink *.rmdir"},
	{network, "socket.socket socket.create_* urllib.request.url* http.client.HTTP* requests.* httpx.* aiohttp.* urllib3.* " +
		"ftplib.* smtplib.* asyncio.open_connection"},
	{fork, "os.fork os.forkpty"},
}

type pythonScan struct {
	*findings
	aliases map[string]string // a name in the code, and the dotted name that it stands for
	starred []string          // the modules of `from module import *`
}

// scanPython reports whether the code could be parsed.
func (f *findings) scanPython(code string) bool {
	module, err := syntax.Parse(code, syntax.Exec, budget.New(budget.Limits{}))
	if err != nil {
		return false
	}
	s := &pythonScan{findings: f, aliases: map[string]string{}}
	// Names first: a function may use one that is bound below it.
	walk(module, func(node any, _ bool) bool { s.bind(node); return true })
	walk(module, s.inspect)
	return true
}

// walk visits a tree in order, without recursion, and goes below the nodes for which visit returns true.
func walk(root any, visit func(node any, inLoop bool) bool) {
	type item struct {
		reflect.Value
		inLoop bool
	}
	for stack := []item{{reflect.ValueOf(root), false}}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch top.Kind() {
		case reflect.Interface:
			stack = append(stack, item{top.Elem(), top.inLoop})
		case reflect.Slice:
			for i := top.Len() - 1; i >= 0; i-- {
				stack = append(stack, item{top.Index(i), top.inLoop})
			}
		case reflect.Pointer:
			if top.IsNil() || !top.CanInterface() || top.Elem().Kind() != reflect.Struct || !visit(top.Interface(), top.inLoop) {
				continue
			}
			switch top.Interface().(type) {
			case *syntax.While, *syntax.For, *syntax.ListComp:
				top.inLoop = true
			}
			for i := top.Elem().NumField() - 1; i >= 0; i-- {
				stack = append(stack, item{top.Elem().Field(i), top.inLoop})
			}
		}
	}
}

func (s *pythonScan) bind(node any) {
	switch node := node.(type) {
	case *syntax.Import:
		for _, alias := range node.Names {
			if alias.AsName != "" {
				s.aliases[alias.AsName] = alias.Name
			}
		}
	case *syntax.ImportFrom:
		for _, alias := range node.Names {
			if alias.Name != "*" {
				s.aliases[cmp.Or(alias.AsName, alias.Name)] = node.Module + "." + alias.Name
			} else if len(s.starred) < maxWarnings {
				s.starred = append(s.starred, node.Module)
			}
		}
	case *syntax.Assign:
		if target, ok := node.Targets[0].(*syntax.Name); ok {
			if name := s.dotted(node.Value, 0); !strings.HasPrefix(name, "?") && len(name) < 200 {
				s.aliases[target.ID] = name
			}
		}
	}
}

// dotted returns the full name of what an expression refers to. It starts with ? where that is not known.
func (s *pythonScan) dotted(e syntax.Expr, depth int) string {
	if depth > 16 {
		return "?"
	}
	switch e := e.(type) {
	case *syntax.Name:
		return cmp.Or(s.aliases[e.ID], e.ID)
	case *syntax.Attribute:
		return strings.TrimPrefix(s.dotted(e.Value, depth+1)+"."+e.Attr, "builtins.")
	case *syntax.Call:
		switch function := s.dotted(e.Func, depth+1); {
		case (function == "__import__" || function == "importlib.import_module") && len(e.Args) > 0:
			return literal(e.Args[0])
		case function == "getattr" && len(e.Args) > 1:
			return s.dotted(e.Args[0], depth+1) + "." + literal(e.Args[1])
		}
	}
	return "?"
}

func literal(e any) string {
	if constant, ok := e.(*syntax.Constant); ok {
		if text, ok := constant.Value.(string); ok {
			return text
		}
	}
	return "?"
}

func (s *pythonScan) inspect(node any, inLoop bool) bool {
	switch node := node.(type) {
	case *syntax.ExprStmt:
		_, docstring := node.Value.(*syntax.Constant)
		return !docstring
	case *syntax.Constant:
		if text := literal(node); len(text) > 3 {
			s.match(text, rules().strings, int(node.Line))
		}
		return false
	case *syntax.Call:
		names := []string{s.dotted(node.Func, 0)}
		for _, module := range s.starred {
			names = append(names, module+"."+names[0])
		}
		for _, name := range names {
			if c, found := concernOf(name); found {
				if c == fork && inLoop {
					c = forkBomb
				}
				s.add(strings.TrimPrefix(name, "?."), c, int(node.Line))
				break
			}
		}
	}
	return true
}

func concernOf(name string) (concern, bool) {
	for _, calls := range pythonCalls {
		if slices.ContainsFunc(strings.Fields(calls.names), func(pattern string) bool {
			before, after, wild := strings.Cut(pattern, "*")
			return name == pattern || wild && strings.HasPrefix(name, before) && strings.HasSuffix(name, after)
		}) {
			return calls.concern, true
		}
	}
	return concern{}, false
}
