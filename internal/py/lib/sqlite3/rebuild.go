package sqlite3

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/lifetime"
)

// A checkpoint holds rows, and the connections and cursors that are closed. While one is open, the session is replayed instead.

// Recipe implements object.Rebuildable.
func (r *row) Recipe(*thread) object.Recipe {
	return object.Recipe{Name: "sqlite3.Row", Args: []value{r.description, object.Ref(r.data)}}
}

// Recipe implements object.Rebuildable.
func (c *connection) Recipe(*thread) object.Recipe {
	if c.engine == nil || c.engine.isOpen() {
		return object.Recipe{Refusal: "an open SQLite connection"}
	}
	return object.Recipe{Name: "sqlite3.Connection", Args: []value{c.rowFactory, c.textFactory}}
}

// Recipe implements object.Rebuildable.
func (c *cursor) Recipe(*thread) object.Recipe {
	if c.connection == nil {
		return object.Recipe{Refusal: "a cursor without a connection"}
	}
	return object.Recipe{Name: "sqlite3.Cursor", Args: []value{
		object.Bool(c.closed), object.Int64(c.rowCount), object.Int(c.arraySize), c.owner, c.description, c.lastRowID, c.rowFactory,
	}}
}

func isDescription(v value) bool {
	columns, isTuple := v.Object().(*object.Tuple)
	for i := 0; isTuple && i < len(columns.Items); i++ {
		if column, ok := columns.Items[i].Object().(*object.Tuple); !ok || !object.Fits(column.Items, object.StrType) {
			return false
		}
	}
	return isTuple || v.IsNone()
}

func makeRow(t *thread, a []value) (value, error) {
	if !object.Fits(a, nil, object.TupleType) || !isDescription(a[0]) {
		return value{}, object.ErrRecipe
	}
	return newRow(t, a[0], object.Self[*object.Tuple](a[1])), nil
}

func makeClosedConnection(t *thread, a []value) (value, error) {
	if !object.Fits(a, nil, nil) {
		return value{}, object.ErrRecipe
	}
	t.Note(connectionSize)
	closed := &engine{t: t, lifeline: lifeline{token: lifetime.NewToken(t)}}
	return object.Ref(&connection{engine: closed, rowFactory: a[0], textFactory: a[1], isolation: object.None}), nil
}

func makeCursor(t *thread, a []value) (value, error) {
	if !object.Fits(a, object.BoolType, object.IntType, object.IntType, nil, nil, nil, nil) || !isDescription(a[4]) {
		return value{}, object.ErrRecipe
	}
	connection, ok := object.As[*connection](a[3])
	if !ok {
		return value{}, object.ErrRecipe
	}
	c := newCursor(t)
	c.closed, c.rowCount, c.arraySize = a[0].Bool(), a[1].SmallInt(), int(a[2].SmallInt())
	c.self, c.owner, c.connection, c.description, c.lastRowID, c.rowFactory = object.Ref(c), a[3], connection, a[4], a[5], a[6]
	return c.self, nil
}

func flagSetting(flag func(*session) *bool) object.Setting {
	return object.Setting{
		Get: func(t *thread) (value, string) {
			if s := object.StateIfAny[session](t); s != nil && *flag(s) {
				return object.True, ""
			}
			return value{}, ""
		},
		Set: func(t *thread, v value) error {
			*flag(sessionOf(t)) = v.Is(object.True)
			return nil
		},
	}
}

func init() {
	object.RegisterMaker("sqlite3.Row", 2, makeRow)
	object.RegisterMaker("sqlite3.Connection", 2, makeClosedConnection)
	object.RegisterMaker("sqlite3.Cursor", 7, makeCursor)
	object.RegisterSetting("sqlite3.adapts_plain_types", flagSetting(func(s *session) *bool { return &s.adaptsPlainTypes }))
	object.RegisterSetting("sqlite3.prints_tracebacks", flagSetting(func(s *session) *bool { return &s.printsTracebacks }))
}
