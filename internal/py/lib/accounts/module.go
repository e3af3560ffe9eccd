// Package accounts is Python's pwd, grp, getpass and netrc modules.
package accounts

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed users.py
	usersSource string
	//go:embed groups.py
	groupsSource string
	//go:embed passwords.py
	passwordsSource string
	//go:embed logins.py
	loginsSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "pwd", Source: usersSource, Unlisted: true},
		&object.ModuleSpec{Name: "grp", Source: groupsSource, Unlisted: true},
		&object.ModuleSpec{Name: "getpass", Source: passwordsSource, Unlisted: true},
		&object.ModuleSpec{Name: "netrc", Source: loginsSource, Unlisted: true},
	)
}
