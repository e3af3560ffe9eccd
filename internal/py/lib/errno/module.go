// Package errno is the errno module, with the numbers of Linux on every system.
package errno

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: "errno", Define: define, Init: addErrorCode})
}

func define(d *object.ModuleDef) {
	for n := range vfs.LastErrno + 1 {
		if n.Name() != "" {
			d.Value(n.Name(), object.Int(int(n)))
		}
	}
	// The numbers that have two names.
	d.Value("EWOULDBLOCK", object.Int(11))
	d.Value("EDEADLK", object.Int(35))
	d.Value("EDEADLOCK", object.Int(35))
	d.Value("ENOTSUP", object.Int(95))
	d.Value("EOPNOTSUPP", object.Int(95))
}

func addErrorCode(t *object.Thread, m *object.Module) error {
	names := t.NewDict()
	for n := range vfs.LastErrno + 1 {
		if n.Name() == "" {
			continue
		}
		if err := names.Set(t, object.Int(int(n)), t.NewASCII(n.Name())); err != nil {
			return err
		}
	}
	return m.Dict().SetName(t, "errorcode", object.Ref(names))
}
