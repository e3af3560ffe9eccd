package hostcall

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

// Catalog is asked whenever a script uses what it knows of a host function. Each method is given
// what this process has, and returns what the script is to see: in a replay, what it saw before.
type Catalog interface {
	// Declaration takes and returns nil for a function that is not available.
	Declaration(name string, offered *Declaration) *Declaration
	Signature(name, offered string) string
	Doc(name, offered string) string
}

// SetCatalog gives the running call a catalog, or with nil takes it away.
func SetCatalog(t *object.Thread, catalog Catalog) { object.State[table](t).catalog = catalog }

func (b *table) offered(name string) (d *Declaration) {
	if f := b.functions[name]; f != nil {
		d = f.declaration
	}
	if b.catalog != nil {
		return b.catalog.Declaration(name, d)
	}
	return d
}

func signatureOf(t *object.Thread, d *Declaration) string {
	if catalog := object.State[table](t).catalog; catalog != nil {
		return catalog.Signature(d.Name, d.Signature)
	}
	return d.Signature
}

func docOf(t *object.Thread, d *Declaration) string {
	if catalog := object.State[table](t).catalog; catalog != nil {
		return catalog.Doc(d.Name, d.Doc)
	}
	return d.Doc
}

// Assume gives a name to a function that only the catalog knows, until the next Offer.
func Assume(t *object.Thread, name string) error {
	b := object.State[table](t)
	if b.functions[name] != nil || t.Builtins.GetName(name).Present() {
		return nil
	}
	f := &function{declaration: &Declaration{Name: name}}
	b.functions[name], b.order = f, append(b.order, f)
	return t.Builtins.SetName(t, name, object.Ref(f))
}

// Withdraw takes away a function's name, until the next Offer.
func Withdraw(t *object.Thread, name string) error {
	b := object.State[table](t)
	f := b.functions[name]
	if f == nil {
		return nil
	}
	delete(b.functions, name)
	b.order = slices.DeleteFunc(b.order, func(other *function) bool { return other == f })
	_, err := t.Builtins.Delete(t, t.NewStr(name))
	return err
}

// Starting returns where the call was made that the host is being asked to start, or a line of 0.
func Starting(t *object.Thread) (filename string, line int) {
	if c := object.State[table](t).starting; c != nil {
		return c.filename, c.line
	}
	return "", 0
}
