package openapi_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"mime"
	"mime/multipart"
	"net/url"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/openapi"
	"github.com/sandboa/sandboa/tool"
)

// The values and what they become are those of the table of styles in OpenAPI 3.1.1.
func TestStyles(t *testing.T) {
	s := serve(t, nil)
	values := []string{`"blue"`, `["blue","black"]`, `{"R":100,"G":200}`}
	for declared, wants := range map[string][3]string{
		"in: path":                                             {"/blue", "/blue,black", "/R,100,G,200"},
		"in: path, explode: true":                              {"/blue", "/blue,black", "/R=100,G=200"},
		"in: path, style: label":                               {"/.blue", "/.blue,black", "/.R,100,G,200"},
		"in: path, style: label, explode: true":                {"/.blue", "/.blue.black", "/.R=100.G=200"},
		"in: path, style: matrix":                              {"/;c=blue", "/;c=blue,black", "/;c=R,100,G,200"},
		"in: path, style: matrix, explode: true":               {"/;c=blue", "/;c=blue;c=black", "/;R=100;G=200"},
		"in: query":                                            {"/?c=blue", "/?c=blue&c=black", "/?R=100&G=200"},
		"in: query, explode: false":                            {"/?c=blue", "/?c=blue,black", "/?c=R,100,G,200"},
		"in: query, style: spaceDelimited":                     {"/?c=blue", "/?c=blue%20black", "/?c=R%20100%20G%20200"},
		"in: query, style: pipeDelimited":                      {"/?c=blue", "/?c=blue%7Cblack", "/?c=R%7C100%7CG%7C200"},
		"in: query, style: deepObject":                         {"/?c=blue", "/?c%5B%5D=blue&c%5B%5D=black", "/?c%5BR%5D=100&c%5BG%5D=200"},
		"in: header":                                           {"/blue", "/blue,black", "/R,100,G,200"},
		"in: header, explode: true":                            {"/blue", "/blue,black", "/R=100,G=200"},
		"in: cookie":                                           {"/c=blue", "/c=blue; c=black", "/R=100; G=200"},
		"in: cookie, explode: false":                           {"/c=blue", "/c=blue,black", "/c=R,100,G,200"},
		"in: query, content: {application/json: {schema: {}}}": {"/?c=%22blue%22", "/?c=%5B%22blue%22%2C%22black%22%5D", "/?c=%7B%22R%22%3A100%2C%22G%22%3A200%7D"},
	} {
		path := "/"
		if strings.Contains(declared, "path") {
			path = "/{c}"
		}
		get := operation(t, openapi.Options{BaseURL: s.URL}, "get", path, "parameters: [{name: c, schema: {}, "+declared+"}]")
		for i, value := range values {
			mustCall(t, get, `{"c":`+value+`}`)
			sent := s.only(t)
			expect(t, declared+" "+sent.RequestURI+sent.Header.Get("C")+sent.Header.Get("Cookie"), declared+" "+wants[i])
		}
	}
}

func TestTextStaysText(t *testing.T) {
	s := serve(t, nil)
	get := operation(t, openapi.Options{BaseURL: s.URL + "/v1"}, "get", "/a b/{id}/é", `parameters: [
		{name: id, in: query}, {name: id, in: header}, {name: id, in: cookie}, {name: r, in: query, allowReserved: true}]`)
	pieces := []string{"/", "..", ".", "?", "#", "&", "=", "%2e", "%", "+", " ", ";", "\\", "@", ":", "\r\n", "é", "a", `"`, ",", "{id}"}
	random, sentCount := rand.New(rand.NewPCG(1, 2)), 0
	for range 400 {
		text := ""
		for range 1 + random.IntN(4) {
			text += pieces[random.IntN(len(pieces))]
		}
		arguments, _ := json.Marshal(map[string]string{"id": text, "id_query": text, "id_header": text, "id_cookie": text, "r": text})
		if _, err := call(t, get, string(arguments)); err != nil {
			if _, refused := errors.AsType[*tool.ArgumentError](err); !refused || len(s.taken()) > 0 || !strings.ContainsAny(text, ".\n") {
				t.Fatalf("%q: %v", text, err)
			}
			continue
		}
		sent := s.only(t)
		path, _, _ := strings.Cut(sent.RequestURI, "?")
		segments, query, cookies := strings.Split(path, "/"), sent.URL.Query(), sent.Cookies()
		if len(segments) != 5 || len(query) != 2 || len(cookies) != 1 {
			t.Fatalf("%q changed the request: %s, %v", text, sent.RequestURI, cookies)
		}
		segment, _ := url.PathUnescape(segments[3])
		cookie, _ := url.PathUnescape(cookies[0].Value)
		expect(t, fmt.Sprintf("%q", []string{segment, query.Get("id"), query.Get("r"), cookie, sent.Header.Get("Id")}),
			fmt.Sprintf("%q", []string{text, text, text, text, strings.TrimSpace(text)}))
		sentCount++
	}
	if sentCount < 200 {
		t.Errorf("only %d were sent", sentCount)
	}
}

func TestArgumentsThatWouldChangeTheRequest(t *testing.T) {
	s := serve(t, nil)
	options := openapi.Options{BaseURL: s.URL, Query: map[string]string{"key": "k"}, Headers: map[string]string{"x-key": "k", "Cookie": "sid=1"}}
	get := operation(t, options, "get", "/{a}{b}/{c}", `parameters: [{name: c, in: path, style: label},
		{name: filter, in: query, schema: {}}, {name: list, in: query, explode: false, style: pipeDelimited, schema: {}}, {name: jar, in: cookie, schema: {}},
		{name: h, in: header}, {name: Host, in: header}, {name: Authorization, in: header}, {name: X-Key, in: header, required: true},
		{name: key, in: query, required: true}, {name: sid, in: cookie, required: true}]`)
	const valid = `{"a":"a","b":"b","c":"c"`
	for _, change := range []string{
		`"a":""`, `"a":".."`, `"a":"x/../y"`, `"a":"..\\x"`, `"c":"."`, `"a":"x/.","b":"./y"`, `"a":"..;"`, `"h":"a\r\nX-Key: 1"`,
		`"Host":"x"`, `"Authorization":"x"`, `"X-Key":"x"`, `"key":"x"`, `"sid":"x"`,
		`"filter":{"key":"x"}`, `"filter":{"_method":"DELETE"}`, `"jar":{"sid":"2"}`, `"list":["a|b"]`,
	} {
		_, err := call(t, get, valid+","+change+"}")
		if _, refused := errors.AsType[*tool.ArgumentError](err); !refused || len(s.taken()) > 0 {
			t.Errorf("%s: %v", change, err)
		}
	}
	mustCall(t, get, valid+`,"jar":"j"}`)
	sent := s.only(t)
	expect(t, sent.RequestURI+" "+sent.Header.Get("X-Key")+" "+sent.Header.Get("Cookie"), "/ab/.c?key=k k sid=1; jar=j")
}

func TestBodies(t *testing.T) {
	s := serve(t, nil)
	for _, c := range []struct{ content, arguments, want string }{
		{`application/vnd.api+json: {}`, `{"body": {"b": 1.0, "a": 18446744073709551615}}`, `application/vnd.api+json {"b":1.0,"a":18446744073709551615}`},
		{`application/json: {}`, `{}`, ` `},
		{`"*/*": {schema: {type: array}}`, `{"body":[]}`, `application/json []`},
		{`application/x-www-form-urlencoded: {encoding: {d: {style: deepObject}, c: {explode: false}}}`,
			`{"body":{"a&":"x y&z","n":null,"l":[1,true],"c":[1,2],"o":{"k":1},"d":[{"p":{"q":"r"}}]}}`,
			`application/x-www-form-urlencoded a%26=x%20y%26z&l=1&l=true&c=1,2&o=%7B%22k%22%3A1%7D&d%5B0%5D%5Bp%5D%5Bq%5D=r`},
		{`text/csv: {}`, `{"body":"é\n"}`, "text/csv; charset=utf-8 é\n"},
		{`application/octet-stream: {}`, `{"body":"AP8="}`, "application/octet-stream \x00\xff"},
		{`application/pdf: {schema: {type: string, format: binary}}`, `{"body":"AP8="}`, "application/pdf \x00\xff"},
		{`image/*: {}`, `{"body":"AP8=","content_type":"image/png"}`, "image/png \x00\xff"},
	} {
		mustCall(t, operation(t, openapi.Options{BaseURL: s.URL}, "post", "/", "requestBody: {content: {"+c.content+"}}"), c.arguments)
		sent := s.only(t)
		expect(t, sent.Header.Get("Content-Type")+" "+sent.body, c.want)
	}
}

func TestMultipartFromAScript(t *testing.T) {
	s := serve(t, nil)
	upload := operation(t, openapi.Options{BaseURL: s.URL, Headers: map[string]string{"Content-Type": "application/json"}}, "post", "/", `operationId: upload,
		requestBody: {required: true, content: {application/json: {}, multipart/form-data: {encoding: {logo: {contentType: image/png}}, schema: {properties: {
		logo: {anyOf: [{type: string, format: binary}, {type: "null"}]}, files: {type: array, items: {contentMediaType: text/csv}},
		tags: {type: array, items: {type: string}}, meta: {type: object}}}}}}`)
	answer := session(t, []*tool.Tool{upload}, &tool.Gate{Rules: allowAll}).Run(t.Context(), `await upload({"logo": b"\0\xff", "tags": ["a", "b"],
		"files": [{"content": b"1,2", "filename": 'é"\r\n.csv', "content_type": "text/csv"}], "meta": {"k": 1}})`)
	requests := s.taken()
	if len(requests) != 1 {
		t.Fatal(answer)
	}
	_, parameters, _ := mime.ParseMediaType(requests[0].Header.Get("Content-Type"))
	var got []string
	for parts := multipart.NewReader(strings.NewReader(requests[0].body), parameters["boundary"]); ; {
		part, err := parts.NextPart()
		if err != nil {
			break
		}
		content, _ := io.ReadAll(part)
		got = append(got, strings.Join([]string{part.FormName(), part.FileName(), part.Header.Get("Content-Type"), string(content)}, "|"))
	}
	expect(t, strings.Join(got, " "), "logo|logo|image/png|\x00\xff tags|||a tags|||b files|é%22%0D%0A.csv|text/csv|1,2 meta||application/json|{\"k\":1}")
}
