package sandboa_test

import (
	"context"
	"strings"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/tool"
)

func named(source, name string) *tool.Tool {
	t := tool.New(name, "", func(context.Context, struct{}) (string, error) { return source + "/" + name, nil })
	t.Source = source
	return t
}

func view(t *testing.T, session *sandboa.Session, tools ...*tool.Tool) *sandboa.Session {
	t.Helper()
	view, err := session.WithTools(tools...)
	if err != nil {
		t.Fatal(err)
	}
	return view
}

func TestAToolAlwaysHasItsQualifiedName(t *testing.T) {
	session := open(t, sandboa.Options{Tools: []*tool.Tool{named("prod", "append"), named("my-db", "get-row"), named("other", "prod_append")}})
	expect(t, session, "await append(), await prod_append(), await my_db_get_row(), await get_row(), await other_prod_append()",
		"=> ('prod/append', 'prod/append', 'my-db/get-row', 'my-db/get-row', 'other/prod_append')")
}

func TestABareNameNeedsEverySourceKnown(t *testing.T) {
	prod := named("prod", "append")
	prod.Qualified = true
	session := open(t, sandboa.Options{Tools: []*tool.Tool{prod}})
	expect(t, session, "await append()", "Error: NameError…give the source too: prod_append.")
	if prompt := session.Prompt(t.Context()); !strings.Contains(prompt, "def prod_append(") {
		t.Error(prompt)
	}
}

func TestANameNeverMoves(t *testing.T) {
	staging, prod := named("staging", "append"), named("prod", "append")
	session := open(t, sandboa.Options{Tools: []*tool.Tool{staging}})
	expect(t, session, "saved = append; await saved()", "=> 'staging/append'")
	for _, later := range []*sandboa.Session{view(t, session, staging, prod), view(t, session, prod), view(t, session, prod, named("", "append"))} {
		expect(t, later, "await append()", "Error: NameError…")
		expect(t, later, "await saved()", "Error: PermissionError…")
		expect(t, later, "await prod_append()", "=> 'prod/append'")
	}
	expect(t, view(t, session, staging), "await saved()", "=> 'staging/append'")

	// Nor does a numbered one, when the tool that caused the number comes or goes.
	dashed, plain := named("", "get-user"), named("", "get_user")
	expect(t, view(t, session, dashed), "await get_user()", "=> '/get-user'")
	expect(t, view(t, session, dashed, plain), "await get_user(), await get_user_2()", "=> ('/get-user', '/get_user')")
	expect(t, view(t, session, plain), "await get_user()", "Error: NameError…")
}
