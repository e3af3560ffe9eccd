package openapi_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/sandboa/sandboa/openapi"
)

const unusedBase = "https://api.example"

func summary(api *openapi.API) (text string) {
	for _, t := range api.Tools {
		text += fmt.Sprintf("%s %q %s %s\n", t.Name, t.Description, t.InputSchema, t.OutputSchema)
	}
	return text
}

func TestSpellingsOfOneDocument(t *testing.T) {
	stored, err := os.ReadFile("testdata/shop.yaml")
	if err != nil {
		t.Fatal(err)
	}
	text := string(stored)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	want := summary(load(t, openapi.Options{Document: stored}))
	for _, variant := range []string{"\uFEFF" + text, wide, strings.ReplaceAll(text, "\n", "\r\n"), "# A comment\n---\n" + text, strings.Replace(text, "3.0.3", "3.0", 1)} {
		expect(t, summary(load(t, openapi.Options{Document: []byte(variant)})), want)
	}
}

func TestSchemas(t *testing.T) {
	for written, want := range map[string]string{
		`{enum: [no, on, 2024-01-02, 007, +1, .5, 0x1F, 1e3, 99999999999999999999, ~]}`: `{"enum":["no","on","2024-01-02","007",1,0.5,31,1e3,99999999999999999999,null]}`,
		`{type: string, enum: [1.10, true]}`:                                            `{"type":"string","enum":["1.10","true"]}`,
		`{type: [string, null], exclusiveMinimum: 1, example: x}`:                       `{"type":["string","null"],"exclusiveMinimum":1}`,
		`{<<: [{type: integer, title: a}, {title: b}], type: number}`:                   `{"type":"number","title":"a"}`,
		`{type: int, required: true, minimum: none}`:                                    `{}`,
		`{type: integer, enum: ["1"], default: "1", maximum: "9", nullable: "true"}`:    `{"default":1,"type":["integer","null"],"enum":[1,null],"maximum":9}`,
		`{oneOf: [{const: 1}, true]}`:                                                   `{"anyOf":[{"enum":[1]},true]}`,
		`{allOf: [{properties: {id: {readOnly: true}}}, {required: [id, readOnly]}]}`:   `{"allOf":[{"properties":{}},{"required":["readOnly"]}]}`,
	} {
		post := operation(t, openapi.Options{BaseURL: unusedBase}, "post", "/", "requestBody: {content: {application/json: {schema: "+written+"}}}")
		expect(t, string(post.InputSchema), `{"type":"object","properties":{"body":`+want+`},"additionalProperties":false}`)
	}
}

func TestABodyThatCanHoldNothingIsNoArgument(t *testing.T) {
	get := operation(t, openapi.Options{BaseURL: unusedBase}, "get", "/",
		"requestBody: {content: {application/x-www-form-urlencoded: {schema: {type: object, properties: {}, additionalProperties: false}}}}")
	expect(t, string(get.InputSchema), `{"type":"object","properties":{},"additionalProperties":false}`)
}

func TestNamesAndFaultyOperations(t *testing.T) {
	api := load(t, openapi.Options{BaseURL: unusedBase, Document: []byte(`{"openapi": "3.1.0", "paths": {
		"/pets": {"get": {}, "put": {"operationId": "get_pets"}, "post": {"operationId": "get_pets"}},
		"/pets/{id}.json": {"get": {"responses": {"200": {"content": {"application/json": {"schema": {"$ref": "#/none"}}}}}}},
		"/../up": {"get": {}}, "/open/{": {"get": {}}, "/circle": {"$ref": "#/paths/~1circle"},
		"/old": {"post": {"parameters": [{"name": "b", "in": "body"}]}}}}`)})
	var names []string
	for _, each := range api.Tools {
		names = append(names, each.Name)
	}
	expect(t, strings.Join(names, " "), "get_pets_2 get_pets post_pets get_pets_by_id_json")
	expectIn(t, api.Warnings, "GET /pets/{id}.json has no type", "GET /../up is left out", "GET /open/{ is left out", "circle", "POST /old is left out")
}

func TestDocumentsThatAreRefused(t *testing.T) {
	laughs := "a0: &a0 [x, x]\n"
	for i := range 60 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for document, want := range map[string]string{
		" \n": "empty", "# nothing": "empty", "<!doctype html>": "HTML", "a: caf\xe9": "not UTF-8", "{\n\"a\": 1,\n}": "line 3", "a: [": "line",
		"a:\n\tb: 1": "tabs", "```yaml\na: 1\n```": "remove the", "// API\n{\n\"a\": 1}": "comments",
		"a: 1\na: 2": "line 2", "[]": "not an OpenAPI document", `swagger: "2.0"`: "Swagger 2", "openapi: 3.10.0": "only 3.0 and 3.1",
		"openapi: 3.1.0": "no operations", "openapi: 3.1.0\npaths: {/a: {get: {}}}": "set base_url", laughs: "aliases", "a: &a {<<: *a}": "aliases",
	} {
		_, err := openapi.Load(t.Context(), openapi.Options{Document: []byte(document)})
		expectIn(t, err, want)
	}
}

func TestReferencesToOtherFiles(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) string {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
		return path
	}
	remote := serve(t, nil)
	outside := write("outside.yaml", "get: {}")
	write("api/parts/item.yaml", "get: {parameters: [{name: q, in: query, schema: {$ref: '../main.yaml#/q'}}]}")
	write("api/parts/away.yaml", "get: {servers: [{url: 'https://other.example'}]}")
	try := func(ref string, options openapi.Options) (*openapi.API, error) {
		options.Spec = write("api/main.yaml", fmt.Sprintf("openapi: 3.1.0\nservers: [{url: %q}]\nq: {title: Found}\npaths: {/a: {$ref: %q}}", unusedBase, ref))
		return openapi.Load(t.Context(), options)
	}
	allowed := openapi.Options{ExternalRefs: true}
	api, err := try("parts/item.yaml", allowed)
	if err != nil {
		t.Fatal(err)
	}
	expectIn(t, summary(api), "Found")

	refs := []string{"../outside.yaml", filepath.ToSlash(outside), "file://" + filepath.ToSlash(outside), remote.URL}
	if os.Symlink(outside, filepath.Join(dir, "api", "link.yaml")) == nil {
		refs = append(refs, "link.yaml")
	}
	for _, ref := range refs {
		_, err := try(ref, allowed)
		expectIn(t, err, "outside the directory")
	}
	for _, ref := range append(refs, "parts/item.yaml") {
		_, err := try(ref, openapi.Options{})
		expectIn(t, err, "external_refs")
	}
	_, err = try("parts/away.yaml", allowed)
	expectIn(t, err, "chosen outside the main document")
	_, err = try("parts/item.yaml", openapi.Options{ExternalRefs: true, CheckFile: func(string) error { return errors.New("not that one") }})
	expectIn(t, err, "not that one")
	if len(remote.taken()) > 0 {
		t.Error("a reference was fetched")
	}
}

func TestDocumentsOnTheWeb(t *testing.T) {
	other := serve(t, nil)
	host := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "openapi: 3.0.0\nservers: [{url: %q}]\npaths: {/a: {get: {}}}", r.URL.Query().Get("server"))
	})
	options := withCredentials("")
	options.Spec = host.URL + "/docs/api.yaml?server=../v2"
	mustCall(t, load(t, options).Tools[0], "{}")
	requests := host.taken()
	expect(t, requests[0].Header.Get("X-Key")+" "+requests[1].URL.Path, "hush-hush-3 /v2/a")

	options.Spec = host.URL + "/api.yaml?server=" + other.URL
	_, err := openapi.Load(t.Context(), options)
	expectIn(t, err, "not where the document came from")

	host.taken()
	options.BaseURL = other.URL
	mustCall(t, load(t, options).Tools[0], "{}")
	if fetch := host.only(t); strings.Contains(fmt.Sprint(fetch.Header, fetch.RequestURI), "hush") {
		t.Errorf("the document's host got %v", fetch.Request)
	}
	expect(t, other.only(t).Header.Get("X-Key"), "hush-hush-3")
}

// A document with any value in any place is refused, or gives tools that are well defined.
func TestDamagedDocuments(t *testing.T) {
	stored, err := os.ReadFile("testdata/shop.yaml")
	if err != nil {
		t.Fatal(err)
	}
	words := regexp.MustCompile(`"[^"]*"|[\w/$.]+|\{[^{}]*\}|\[[^][]*\]`)
	replacements := []string{"null", "[]", "{}", "1", "true", `""`, "[[1]]", `"#"`, `"#/paths"`, `"#/openapi/0"`, `{$ref: "#"}`, "$ref", "allOf", "oneOf",
		"items", "required", "enum", "type", "content", "multipart/form-data", "text/plain", "header", "servers", "default"}
	random, loaded := rand.New(rand.NewPCG(3, 4)), 0
	for range 500 {
		document := words.ReplaceAllFunc(stored, func(word []byte) []byte {
			if random.IntN(50) > 0 {
				return word
			}
			return []byte(replacements[random.IntN(len(replacements))])
		})
		api, err := openapi.Load(t.Context(), openapi.Options{Document: document})
		if err != nil {
			continue
		}
		loaded++
		for _, each := range api.Tools {
			if err := each.Check(); err != nil {
				t.Fatalf("%v:\n%s", err, document)
			}
		}
	}
	if loaded < 100 {
		t.Errorf("only %d were loaded", loaded)
	}
}
