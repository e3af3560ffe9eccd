package openapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

// These describe what [tool.Image] and [tool.File] write.
const (
	base64Schema = `{"type":"string","description":"base64.b64decode gives the bytes"}`
	imageSchema  = `{"title":"ImageBlock","type":"object","properties":{"type":{"enum":["image"]},"data":` + base64Schema +
		`,"mimeType":{"type":"string"}},"required":["type","data","mimeType"]}`
	fileSchema = `{"title":"FileBlock","type":"object","properties":{"type":{"enum":["resource"]},"resource":{"title":"FileContent","type":"object",` +
		`"properties":{"uri":{"type":"string"},"mimeType":{"type":"string"},"blob":` + base64Schema + `},"required":["uri","mimeType","blob"]}},"required":["type","resource"]}`
	headersSchema = `{"type":"object","additionalProperties":{"type":"string"},"description":"The answer's headers, by their names in lower case"}`
)

// answers is what the document says of an operation's successful responses.
type answers struct {
	accept                   string
	expectsJSON, expectsFile bool
	// headersOnly lists the statuses, such as 201 or 2XX, whose news is in their headers.
	headersOnly []string
}

func isPicture(essence string) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, essence)
}

// output tells the endpoint what to expect, and returns the schema of its result.
func (o *operation) output(e *endpoint, c *conversion) ([]byte, error) {
	var alternatives [][]byte
	add := func(schema []byte) {
		if !slices.ContainsFunc(alternatives, func(known []byte) bool { return bytes.Equal(known, schema) }) {
			alternatives = append(alternatives, schema)
		}
	}
	var accepted []string
	for status, written := range o.successes() {
		response, err := c.resolve(written)
		c.err = cmp.Or(c.err, err)
		offered := preferredContent(response.get("content"), c)
		switch {
		case len(offered) == 0 && len(maps.Collect(response.get("headers").members())) > 0:
			e.headersOnly = append(e.headersOnly, strings.ToUpper(status))
			add([]byte(headersSchema))
		case len(offered) == 0 && (status == "204" || status == "205"):
			add([]byte(`{"type":"null"}`))
		case len(offered) == 0: // many documents just do not describe the body
			add([]byte("{}"))
		}
		for _, content := range offered {
			if !slices.Contains(accepted, content.mediaType) {
				accepted = append(accepted, content.mediaType)
			}
			switch name := essence(content.mediaType); {
			case content.format == formatJSON:
				e.expectsJSON = true
				add(c.convert(content.schema, nil, 0))
			case isPicture(name):
				add([]byte(imageSchema))
			case isText(name):
				add([]byte(`{"type":"string"}`))
			case strings.HasSuffix(name, "/*"):
				add([]byte("{}"))
			default:
				e.expectsFile = true
				add([]byte(fileSchema))
			}
		}
	}
	e.accept = cmp.Or(strings.Join(accepted, ", "), "application/json, */*;q=0.8")
	var root object
	switch {
	case o.method == http.MethodHead:
		return []byte(headersSchema), nil
	case len(alternatives) == 0, slices.ContainsFunc(alternatives, func(schema []byte) bool { return string(schema) == "{}" }):
		return nil, c.err
	case len(alternatives) == 1:
		// With no type at its top, a schema is not passed to MCP clients, which would refuse an answer that strays from it.
		root.add("allOf", array(alternatives...))
	default:
		root.add("anyOf", array(alternatives...))
	}
	return c.finish(root)
}

// successes yields the responses with a status of 2xx, or else the default one.
func (o *operation) successes() iter.Seq2[string, node] {
	return func(yield func(string, node) bool) {
		responses, found := o.node.get("responses"), false
		for status, response := range responses.members() {
			if strings.HasPrefix(status, "2") {
				found = true
				if !yield(status, response) {
					return
				}
			}
		}
		if fallback := responses.get("default"); !found && fallback.exists() {
			yield("2XX", fallback)
		}
	}
}

type offer struct {
	mediaType string
	format    format
	schema    node
}

// preferredContent returns a response's JSON if it has that, and otherwise all its forms.
func preferredContent(content node, c *conversion) (offers []offer) {
	for mediaType, member := range content.members() {
		schema := member.get("schema")
		offers = append(offers, offer{mediaType, c.formatOf(mediaType, schema), schema})
	}
	i := slices.IndexFunc(offers, func(o offer) bool { return essence(o.mediaType) == jsonType && o.format == formatJSON })
	if i < 0 {
		i = slices.IndexFunc(offers, func(o offer) bool { return o.format == formatJSON })
	}
	if i < 0 {
		return offers
	}
	return offers[i : i+1]
}

// result makes a value of an answer.
func (e *endpoint) result(a *answer) (json.RawMessage, error) {
	secrets, contentType := e.client.secrets, a.Header.Get("Content-Type")
	name := essence(contentType)
	switch {
	case e.method == http.MethodHead,
		len(a.content) == 0 && (slices.Contains(e.headersOnly, fmt.Sprint(a.StatusCode)) || slices.Contains(e.headersOnly, "2XX")):
		return secrets.hide(headersOf(a.Header)), nil
	case len(a.content) == 0 && (a.StatusCode == http.StatusNoContent || e.expectsJSON || !isText(name) && !e.expectsFile):
		return json.RawMessage("null"), nil
	case isPicture(name):
		return rawjson.Marshal(tool.Image{MediaType: name, Data: a.content})
	}
	mayBeFile := e.expectsFile && !e.expectsJSON
	if text, err := decodeText(a.content, contentType); err == nil && !mayBeFile {
		if isJSON(name) || e.expectsJSON && name != "text/html" || name == "" {
			value, err := rawjson.Parse(text)
			if err == nil {
				return secrets.hide(value), nil
			}
			if isJSON(name) {
				return nil, fmt.Errorf("the request succeeded (HTTP %d), but its answer is not the JSON that it claims to be: %.200q", a.StatusCode, secrets.hide(text))
			}
		}
		if name == "text/html" && e.expectsJSON {
			return nil, fmt.Errorf("the answer (HTTP %d) is a web page and not JSON; the base URL or the credentials may be wrong: %.200q", a.StatusCode, secrets.hide(text))
		}
		if isText(name) || name == "" {
			return json.RawMessage(rawjson.Quote(string(secrets.hide(text)))), nil
		}
	}
	return secrets.hideInFile(tool.File{Name: filenameOf(a), MediaType: name, Data: a.content})
}

func (s secrets) hideInFile(file tool.File) (json.RawMessage, error) {
	file.Name, file.Data = string(s.hide([]byte(file.Name))), s.hide(file.Data)
	return rawjson.Marshal(file)
}

func filenameOf(a *answer) string {
	_, parameters, _ := mime.ParseMediaType(a.Header.Get("Content-Disposition")) // without it the path gives the name
	name := path.Base(strings.ReplaceAll(cmp.Or(parameters["filename"], a.Request.URL.Path), `\`, "/"))
	if strings.Trim(name, "./") == "" {
		return "download"
	}
	return name
}

// headersOf leaves out cookies, which are credentials.
func headersOf(header http.Header) []byte {
	var out object
	for _, name := range slices.Sorted(maps.Keys(header)) {
		if name != "Set-Cookie" {
			out.add(strings.ToLower(name), rawjson.Quote(strings.Join(header[name], ", ")))
		}
	}
	return out.close()
}

// pagingBlocks has a text block for each header that tells of further pages. Without them, a first page would pass for the whole.
func pagingBlocks(header http.Header) []byte {
	var blocks [][]byte
	for _, name := range slices.Sorted(maps.Keys(header)) {
		value := strings.Join(header[name], ", ")
		tellsOfPages := slices.ContainsFunc(strings.Split(name, "-"), func(word string) bool {
			return slices.Contains([]string{"Next", "Cursor", "Continuation", "Total", "Pagination"}, word)
		})
		if tellsOfPages && value != "" || name == "Content-Range" || name == "Link" && strings.Contains(value, "next") {
			blocks = append(blocks, fmt.Appendf(nil, `{"type":"text","text":%s}`, rawjson.Quote(name+": "+value)))
		}
	}
	return nonEmpty(blocks)
}

// decodeText reads text in the encoding that its type or its byte order mark names, and otherwise as UTF-8.
func decodeText(content []byte, contentType string) ([]byte, error) {
	var decoder transform.Transformer = transform.Nop
	// JSON has no charset parameter, and some servers add a wrong one.
	if name, parameters, _ := mime.ParseMediaType(contentType); parameters["charset"] != "" && (!isJSON(name) || !utf8.Valid(content)) {
		encoding, err := htmlindex.Get(parameters["charset"])
		if err != nil {
			return nil, err
		}
		decoder = encoding.NewDecoder()
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(decoder), content)
	if err == nil && !utf8.Valid(text) {
		err = errors.New("it is not UTF-8")
	}
	return text, err
}
