package openapi_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/openapi"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

// service is a server that remembers its requests.
type service struct {
	*httptest.Server
	lock     sync.Mutex
	requests []request
}

type request struct {
	*http.Request
	body string
}

func serve(t *testing.T, answer http.HandlerFunc) *service {
	s := new(service)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.lock.Lock()
		s.requests = append(s.requests, request{r, string(body)})
		s.lock.Unlock()
		if answer != nil {
			answer(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

// taken returns the requests since it was last called.
func (s *service) taken() []request {
	s.lock.Lock()
	defer s.lock.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

func (s *service) only(t *testing.T) request {
	t.Helper()
	requests := s.taken()
	if len(requests) != 1 {
		t.Fatalf("%d requests arrived", len(requests))
	}
	return requests[0]
}

func load(t testing.TB, options openapi.Options) *openapi.API {
	t.Helper()
	api, err := openapi.Load(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return api
}

// operation loads one operation, which is written in YAML's flow style.
func operation(t *testing.T, options openapi.Options, method, path, fields string) *tool.Tool {
	t.Helper()
	options.Document = fmt.Appendf(nil, "openapi: 3.1.0\npaths: {%q: {%s: {%s}}}", path, method, fields)
	return load(t, options).Tools[0]
}

var allowAll = []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Permit}, "*")}

func call(t *testing.T, target *tool.Tool, arguments string) (string, error) {
	result, err := (&tool.Gate{Rules: allowAll}).Call(t.Context(), tool.Call{Tool: target, Arguments: []byte(arguments)})
	return string(result), err
}

func mustCall(t *testing.T, target *tool.Tool, arguments string) string {
	t.Helper()
	result, err := call(t, target, arguments)
	if err != nil {
		t.Fatalf("%s: %v", arguments, err)
	}
	return result
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func expectIn(t *testing.T, got any, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("no %q in:\n%v", want, got)
		}
	}
}

func session(t testing.TB, tools []*tool.Tool, gate *tool.Gate) *sandboa.Session {
	s, err := sandboa.New(t.Context(), sandboa.Options{Tools: tools, Gate: gate, Sandbox: sandbox.Config{Workspace: t.TempDir()}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestScriptsGetTypedTools(t *testing.T) {
	shop := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.Method == http.MethodDelete {
			w.WriteHeader(http.StatusConflict)
		}
		fmt.Fprint(w, `{"z": 1.0, "id": 9007199254740993}`)
	})
	api := load(t, openapi.Options{Name: "shop", Spec: "testdata/shop.yaml", BaseURL: shop.URL + "/v1/"})
	s := session(t, api.Tools, &tool.Gate{Rules: allowAll})
	expectIn(t, s.Prompt(t.Context()),
		"class Order(TypedDict):\n    item: str\n    id: int\n    size: NotRequired[Literal[\"s\", \"l\"] | None]\n    replaces: NotRequired[Order | None]\n",
		"class Order2(TypedDict):\n    item: str\n    card: NotRequired[str]\n    size:",
		`list_orders(status: Literal["open", "paid"] | None = None, limit: Annotated[int, "> 0"] = 20) -> list[Order]`,
		"orders_create(body: Order2) -> Order", "delete_orders_by_id(id: int) -> None")

	expectIn(t, s.Run(t.Context(), `await orders_create({"size": None, "item": "é", "replaces": {"item": "x", "replaces": None}})`),
		`{'z': 1.0, 'id': 9007199254740993}`)
	expect(t, shop.only(t).body, `{"size":null,"item":"é","replaces":{"item":"x","replaces":null}}`)

	expectIn(t, s.Run(t.Context(), "try: await shop_delete_orders_by_id(2**63 - 1)\nexcept ToolError as e: print('caught', e)"),
		"caught", `HTTP 409 Conflict: {"z": 1.0`)
	expect(t, shop.only(t).RequestURI, "/v1/orders/9223372036854775807")

	for _, code := range []string{`await delete_orders_by_id(2**63)`, `await list_orders(limit=0)`, `await orders_create({"item": "x", "replaces": {}})`} {
		if answer := s.Run(t.Context(), code); len(shop.taken()) > 0 {
			t.Errorf("%s was sent: %v", code, answer)
		}
	}
}

func TestOnlyGetAndHeadRunUnasked(t *testing.T) {
	s := serve(t, nil)
	for _, method := range []string{"get", "head", "post", "put", "patch", "delete", "options", "trace"} {
		_, err := new(tool.Gate).Call(t.Context(), tool.Call{Tool: operation(t, openapi.Options{BaseURL: s.URL}, method, "/x", "")})
		_, refused := errors.AsType[*tool.RefusedError](err)
		if sent, safe := len(s.taken()) > 0, method == "get" || method == "head"; sent != safe || refused == safe {
			t.Errorf("%s: sent %v, with the error %v", method, sent, err)
		}
	}
}

// In some documents every schema leads to every other, so a tool cannot carry them all.
func TestSchemasOfOneToolAreBounded(t *testing.T) {
	const schemas = 2000
	document := "openapi: 3.1.0\npaths: {/x: {post: {requestBody: &b {content: {application/json: {schema: {$ref: '#/s/0'}}}}, responses: {200: *b}}}}\ns:\n"
	for i := range schemas {
		document += fmt.Sprintf("- {type: object, properties: {left: {$ref: '#/s/%d'}, right: {$ref: '#/s/%d'}}}\n", (2*i+1)%schemas, (2*i+2)%schemas)
	}
	s := serve(t, nil)
	post := load(t, openapi.Options{Document: []byte(document), BaseURL: s.URL}).Tools[0]
	if len(post.InputSchema) > 80<<10 || len(post.OutputSchema) > 20<<10 {
		t.Errorf("the schemas have %d and %d bytes", len(post.InputSchema), len(post.OutputSchema))
	}
	mustCall(t, post, `{"body":`+strings.Repeat(`{"left":`, 20)+"{}"+strings.Repeat("}", 21))
	_, err := call(t, post, `{"body":{"left":{"right":1}}}`)
	expectIn(t, err, "body.left.right")
}

func published(t testing.TB) openapi.Options {
	path := os.Getenv("SANDBOA_OPENAPI_DOCUMENT")
	if path == "" {
		testenv.Lacks(t, "set SANDBOA_OPENAPI_DOCUMENT to what scripts/install-openapi-document prints")
	}
	return openapi.Options{Name: "github", Spec: path}
}

func TestPublishedDocument(t *testing.T) {
	options := published(t)
	github := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"number": 7}`) })
	options.BaseURL = github.URL
	api := load(t, options)
	if len(api.Tools) < 1000 || api.Warnings != nil {
		t.Fatalf("%d tools, and the warnings %q", len(api.Tools), api.Warnings)
	}
	for _, each := range api.Tools {
		if each.Allows(tool.Direct) {
			t.Fatalf("the definition of %s would be sent to the model", each.Name)
		}
	}
	s := session(t, api.Tools, &tool.Gate{Rules: allowAll})
	prompt := s.Prompt(t.Context())
	t.Logf("%d tools, and %d bytes of prompt", len(api.Tools), len(prompt))
	if len(prompt) >= 4000 {
		t.Errorf("the prompt has %d bytes:\n%s", len(prompt), prompt)
	}
	expectIn(t, s.Run(t.Context(), `await issues_create("octo", "a b", {"title": "Hi", "labels": ["bug"], "milestone": None})`), `{'number': 7}`)
	sent := github.only(t)
	expect(t, sent.Method+" "+sent.RequestURI+" "+sent.body, `POST /repos/octo/a%20b/issues {"title":"Hi","labels":["bug"],"milestone":null}`)
	expectIn(t, s.Run(t.Context(), `help(repos_get)`), "repos_get(owner: str, repo: str) -> FullRepository", "stargazers_count: int")
}

func BenchmarkPublishedDocument(b *testing.B) {
	options := published(b)
	b.Run("tools", func(b *testing.B) {
		for b.Loop() {
			load(b, options)
		}
	})
	b.Run("tools, session and prompt", func(b *testing.B) {
		for b.Loop() {
			session(b, load(b, options).Tools, nil).Prompt(context.Background())
		}
	})
}
