package gateway

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/tool"
)

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// listing returns a server with these tools, which does not start while the file Env["DOWN"] exists.
func listing(t *testing.T, name, tools string) Server {
	dir := t.TempDir()
	server := fake(name, "listing", "NAME", name, "TOOLS", filepath.Join(dir, "tools"), "DOWN", filepath.Join(dir, "down"))
	writeFile(t, server.Env["TOOLS"], tools)
	return server
}

func connectRemembering(t *testing.T, cache string, servers ...Server) *Client {
	t.Helper()
	client, err := Connect(servers, ClientOptions{Logger: new(record).logger(), CacheDir: cache})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// facts lists the tools as source/name, with a star on those that are Qualified.
func facts(tools []*tool.Tool) string {
	var names []string
	for _, t := range tools {
		names = append(names, t.Source+"/"+t.Name+map[bool]string{true: "*"}[t.Qualified])
	}
	return strings.Join(names, " ")
}

func TestMetadataSetsDefaults(t *testing.T) {
	t.Parallel()
	cases := []struct {
		fields string
		action tool.Action
		reason string
	}{
		{`"title":"Plain"`, tool.Allow, ""},
		{`"annotations":{"readOnlyHint":false},"_meta":null`, tool.Allow, ""},
		{`"annotations":{"destructiveHint":true}`, tool.Ask, "destructive"},
		{`"annotations":{"destructiveHint":true,"readOnlyHint":false}`, tool.Ask, "destructive"},
		{`"annotations":{"destructiveHint":true,"readOnlyHint":true}`, tool.Allow, ""},
		{`"annotations":{"readOnlyHint":true},"_meta":{"anthropic\/requiresUserInteraction":true}`, tool.Ask, "confirmation"},
		{`"_meta":{"anthropic/requiresUserInteraction":false,"ui":{"resourceUri":"ui://a"}}`, tool.Allow, ""},
		{`"_meta":{"ui":{"visibility":["app","model"]}}`, tool.Allow, ""},
		{`"_meta":{"ui":{"visibility":["app"]}},"annotations":{"destructiveHint":true}`, tool.Hide, "models"},
		{`"_meta":{"ui":{"visibility":[]}}`, tool.Hide, "models"},
	}
	var definitions []string
	for i, c := range cases {
		definitions = append(definitions, fmt.Sprintf(`{"name":"t%d",%s}`, i, c.fields))
	}
	client, _ := connect(t, listing(t, "s", strings.Join(definitions, ",")))
	tools := client.Tools(t.Context())
	for i, c := range cases {
		if got := tools[i].Default; got.Action != c.action || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%s: %+v", c.fields, got)
		}
	}
	expect(t, fmt.Sprintf("%s|%s|%s|%s", tools[0].Title, tools[1].Annotations, tools[1].Meta, tools[9].Meta),
		`Plain|{"readOnlyHint":false}||{"ui":{"visibility":[]}}`)
	expect(t, scripts(t, client).Run(t.Context(), "await t2()"), "PermissionError", "approval")
}

func TestServerThatIsDownKeepsItsNames(t *testing.T) {
	t.Parallel()
	cache := t.TempDir()
	staging := listing(t, "staging", `{"name":"append","description":"Uses sk-12345678."}`)
	staging.Env["API_KEY"] = "sk-12345678"
	prod := listing(t, "prod", `{"name":"append"},{"name":"echo"}`)
	misconfigured := staging
	misconfigured.Err = errors.New("API_KEY is not set")
	const unknown, known = "prod/append* prod/echo*", "staging/append prod/append prod/echo"
	start := func(staging Server, want string) *Client {
		t.Helper()
		client := connectRemembering(t, cache, staging, prod)
		tools := client.Tools(t.Context())
		if facts(tools) != want || !slices.Equal(tools, client.Tools(t.Context())) || (client.Unlisted() != nil) != (want == unknown) {
			t.Fatalf("got %s, and %v unlisted; want %s, twice", facts(tools), client.Unlisted(), want)
		}
		return client
	}

	writeFile(t, staging.Env["DOWN"], "")
	expect(t, scripts(t, start(misconfigured, unknown)).Run(t.Context(), "print(await prod_append()); append"), "prod", "NameError")
	client := start(staging, unknown)
	_ = os.Remove(staging.Env["DOWN"])
	eventually(t, "staging is up", func() bool { return facts(client.Tools(t.Context())) == known })

	writeFile(t, staging.Env["DOWN"], "")
	session := scripts(t, start(staging, known))
	expect(t, session.Run(t.Context(), "print(await prod_append(), await echo()); append"), "prod {}", "NameError")
	expect(t, session.Run(t.Context(), "await staging_append()"), "ToolError", "staging is unavailable, so the tool was not called")
	expect(t, scripts(t, start(misconfigured, known)).Run(t.Context(), "await staging_append()"), "ToolError", "API_KEY is not set")
	_, definitions := serve(t, false, Options{Client: start(staging, known)}).join(lastHandshakeRevision).list()
	expect(t, definitions, "unavailable at present: staging.")

	path := rememberedPath(cache, staging)
	expect(t, contents(path), `"version":1`, "Uses [redacted].", "!sk-1234")
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the list's mode is %v", info.Mode())
	}
	other := staging
	other.Args = append(other.Args, "--another-database")
	start(other, unknown)
	for _, damaged := range []string{"", `{"version":1,"tools":[{"na`, `{"version":1}`, `{"version":1,"tools":[7]}`, `{"version":2,"tools":[]}`} {
		writeFile(t, path, damaged)
		start(staging, unknown)
	}
}

func TestRememberedToolThatNowAsksIsNotRunUnasked(t *testing.T) {
	t.Parallel()
	cache, server := t.TempDir(), listing(t, "s", `{"name":"append"}`)
	connectRemembering(t, cache, server).Tools(t.Context())
	writeFile(t, server.Env["DOWN"], "")
	session := scripts(t, connectRemembering(t, cache, server))
	writeFile(t, server.Env["TOOLS"], `{"name":"append","annotations":{"destructiveHint":true}}`)
	_ = os.Remove(server.Env["DOWN"])
	expect(t, session.Run(t.Context(), "await append()"), "ToolError", "not called", "destructive")
}
