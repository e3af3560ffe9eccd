package vm

import (
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// absences say why well-known modules are missing, and what to use instead. A model acts on these words.
var absences = []struct{ modules, advice string }{
	{"requests httpx aiohttp urllib3 websockets boto3",
		"this sandbox has no network. Call one of your tools to fetch data"},
	{"psutil pip",
		"this sandbox cannot start or control processes. Do the work in Python, or call one of your tools"},
	{"pandas polars pyarrow duckdb openpyxl xlrd",
		"this sandbox has no compiled packages. Use sqlite3, or lists of dicts with csv, json, collections, itertools and statistics"},
	{"numpy scipy sklearn torch tensorflow sympy statsmodels",
		"this sandbox has no compiled packages. Use lists with math, statistics, fractions, decimal and random"},
	{"matplotlib seaborn plotly PIL cv2 tkinter turtle", "this sandbox cannot draw. Print a table, or write SVG or CSV text to a file"},
	{"bs4 lxml html5lib", "it is not installed. Use html.parser, xml.etree.ElementTree or re"},
	{"yaml toml", "it is not installed. Use json or tomllib"},
	{"pytz dateutil arrow pendulum", "it is not installed. Use datetime, zoneinfo and calendar"},
	{"pydantic attr attrs", "it is not installed. Use dataclasses"},
	{"compression.zstd zstandard", "this sandbox does not have it. Use gzip, bz2 or lzma"},
	{"cffi", "this sandbox cannot reach native code or the operating system"},
	{"pytest", "this sandbox does not have it. Use unittest, doctest or assert statements"},
}

// missingModule makes the error for a module that does not exist. The advice
// is a note, so that a script that prints the message sees CPython's.
func missingModule(t *thread, name string) error {
	e := object.Catch(notFound(t, name, "No module named '"+name+"'"))
	return withAdvice(t, e, name, "only the listed standard modules and packages, and Python files on sys.path, can be imported")
}

// withAdvice notes on e why a module is absent. advice is for one that is not well known, and may be empty.
func withAdvice(t *thread, e *object.Exception, name, advice string) error {
	for _, absence := range absences {
		if slices.Contains(strings.Fields(absence.modules), name) {
			advice = absence.advice
		}
	}
	if advice == "" {
		return e
	}
	notes, err := t.NewListOf(t.NewStr("'" + name + "' is not available: " + advice + "."))
	if err == nil {
		err = e.Dict().SetStr(t, object.NameNotes, notes)
	}
	if err != nil {
		return err
	}
	return e
}
