// Package lib links in the standard library: each module registers itself when its package is imported.
package lib

import (
	_ "github.com/sandboa/sandboa/internal/py/builtins"
	_ "github.com/sandboa/sandboa/internal/py/lib/abc"
	_ "github.com/sandboa/sandboa/internal/py/lib/annotationlib"
	_ "github.com/sandboa/sandboa/internal/py/lib/asyncio"
	_ "github.com/sandboa/sandboa/internal/py/lib/calendar"
	_ "github.com/sandboa/sandboa/internal/py/lib/collections"
	_ "github.com/sandboa/sandboa/internal/py/lib/contextvars"
	_ "github.com/sandboa/sandboa/internal/py/lib/copyreg"
	_ "github.com/sandboa/sandboa/internal/py/lib/datetime"
	_ "github.com/sandboa/sandboa/internal/py/lib/decimal"
	_ "github.com/sandboa/sandboa/internal/py/lib/future"
	_ "github.com/sandboa/sandboa/internal/py/lib/io"
	_ "github.com/sandboa/sandboa/internal/py/lib/itertools"
	_ "github.com/sandboa/sandboa/internal/py/lib/json"
	_ "github.com/sandboa/sandboa/internal/py/lib/keyword"
	_ "github.com/sandboa/sandboa/internal/py/lib/math"
	_ "github.com/sandboa/sandboa/internal/py/lib/re"
	_ "github.com/sandboa/sandboa/internal/py/lib/sys"
	_ "github.com/sandboa/sandboa/internal/py/lib/time"
	_ "github.com/sandboa/sandboa/internal/py/lib/types"
	_ "github.com/sandboa/sandboa/internal/py/lib/zoneinfo"
)
