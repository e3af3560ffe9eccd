// Package importlib is the importlib module, and the finder and loader of source files that import uses.
package importlib

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed importlib.py
	source string
	//go:embed machinery.py
	machinerySource string
	//go:embed specs.py
	utilSource string
	//go:embed loader_bases.py
	abcSource string
	//go:embed metadata.py
	metadataSource string
	//go:embed entry_points.py
	entryPointsSource string
	//go:embed resources.py
	resourcesSource string
	//go:embed resource_bases.py
	resourceBasesSource string
	//go:embed running.py
	runningSource string
	//go:embed low_level.py
	lowLevelSource string
	//go:embed from_zip.py
	fromZipSource string
)

const hooksSource = `from importlib.machinery import BuiltinImporter, FileFinder, PathFinder, SourceFileLoader, _hook_for_archives
meta_path = [BuiltinImporter, PathFinder]
path_hooks = [FileFinder.path_hook((SourceFileLoader, [".py"])), _hook_for_archives]
path_importer_cache = {}`

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "importlib", Source: source, Define: func(d *object.ModuleDef) {
			d.Submodules("machinery", "util", "abc", "_bootstrap", "_bootstrap_external")
		}},
		&object.ModuleSpec{Name: "importlib.machinery", Source: machinerySource, Define: defineMachinery},
		&object.ModuleSpec{Name: "importlib.util", Source: utilSource, Define: func(d *object.ModuleDef) { d.Forward("importlib.abc", "Loader") }},
		&object.ModuleSpec{Name: "importlib.abc", Source: abcSource},
		&object.ModuleSpec{Name: "importlib.metadata", Source: metadataSource},
		&object.ModuleSpec{Name: "importlib.resources", Source: resourcesSource, Define: func(d *object.ModuleDef) {
			d.Submodules("abc")
			d.Forward("importlib.resources.abc", "ResourceReader")
		}},
		&object.ModuleSpec{Name: "importlib.resources.abc", Source: resourceBasesSource},
		&object.ModuleSpec{Name: "importlib.resources.readers", Source: "from importlib.resources.abc import _FileReader as FileReader, _MultiplexedPath as MultiplexedPath"},
		&object.ModuleSpec{Name: "importlib.readers", Source: "from importlib.resources.readers import FileReader, MultiplexedPath"},
		&object.ModuleSpec{Name: "importlib._bootstrap", Source: "from importlib.machinery import BuiltinImporter, FrozenImporter, ModuleSpec, _find as _find_spec, _run as _load"},
		&object.ModuleSpec{Name: "importlib._bootstrap_external", Source: "from importlib.machinery import *\nfrom importlib.util import *\n_NamespaceLoader = NamespaceLoader"},
		&object.ModuleSpec{Name: "_frozen_importlib", Source: "from importlib._bootstrap import *"},
		&object.ModuleSpec{Name: "_frozen_importlib_external", Source: "from importlib._bootstrap_external import *"},
		&object.ModuleSpec{Name: "_entry_points", Source: entryPointsSource},
		&object.ModuleSpec{Name: "_import_hooks", Source: hooksSource},
		&object.ModuleSpec{Name: "runpy", Source: runningSource, Unlisted: true},
		&object.ModuleSpec{Name: "_imp", Source: lowLevelSource},
		&object.ModuleSpec{Name: "zipimport", Source: fromZipSource, Unlisted: true},
	)
}

func defineMachinery(d *object.ModuleDef) {
	d.Func("_is_standard(name, /)", func(_ *object.Thread, a []object.Value) (object.Value, error) {
		name, err := object.StrArgument("module name", a[0], "")
		return object.Bool(object.StandardModule(name) != nil), err
	})
	d.Func("_package_code(path, /)", packageCode)
}
