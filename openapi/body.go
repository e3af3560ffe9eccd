package openapi

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"mime"
	"mime/multipart"
	"net/textproto"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

const (
	bodyArgument      = "body"
	mediaTypeArgument = "content_type"

	jsonType   = "application/json"
	binaryType = "application/octet-stream"

	bytesSchema  = `{"type":"string","contentEncoding":"base64"}`
	uploadSchema = `{"anyOf":[` + bytesSchema + `,{"title":"Upload","type":"object","properties":{"content":` + bytesSchema +
		`,"filename":{"type":"string"},"content_type":{"type":"string"}},"required":["content"],"additionalProperties":false}]}`
)

// format is a way to write a body. Where an operation takes several, the first in this list is used.
type format int

const (
	formatFiles format = iota // multipart with a file, which no other format could carry
	formatJSON
	formatForm
	formatMultipart
	formatText
	formatBinary
)

// body is how an operation's body is sent.
type body struct {
	format        format
	mediaType     string
	callerChooses bool // an argument may give another media type
	fields        map[string]field
}

// field is a member of a form.
type field struct {
	style
	styled    bool // the document gives a style, and so an object is not sent as JSON
	isFile    bool
	mediaType string
}

// essence returns a media type without its parameters.
func essence(mediaType string) string {
	name, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

func isJSON(essence string) bool {
	return strings.HasSuffix(essence, "/json") || strings.HasSuffix(essence, "+json")
}

func isText(essence string) bool {
	return strings.HasPrefix(essence, "text/") || slices.ContainsFunc(
		[]string{"/xml", "+xml", "yaml", "ndjson", "/jsonl", "/javascript", "/graphql", "/sql", "/x-www-form-urlencoded"},
		func(suffix string) bool { return strings.HasSuffix(essence, suffix) })
}

// withAlternatives returns a schema's parts, and then those of its alternatives.
func (c *converter) withAlternatives(schema node) (all []node, own int) {
	parts := c.partsOf(schema)
	all = slices.Clone(parts)
	for _, part := range parts {
		for _, alternative := range slices.Concat(part.get("anyOf").items(), part.get("oneOf").items()) {
			all = append(all, c.partsOf(alternative)...)
		}
	}
	return all, len(parts)
}

// isBinary reports whether a schema stands for raw bytes, in the spelling of 3.0 or of 3.1.
func (c *converter) isBinary(schema node) bool {
	parts, _ := c.withAlternatives(schema)
	return slices.ContainsFunc(parts, func(n node) bool {
		content := essence(n.get("contentMediaType").text())
		return n.get("format").text() == "binary" || n.get("type").text() == "file" ||
			content != "" && !isJSON(content) && !n.get("contentEncoding").exists()
	})
}

func (c *converter) isShapeless(schema node) bool {
	return !slices.ContainsFunc([]string{"type", "properties", "additionalProperties", "items", "anyOf", "oneOf", "enum", "const"},
		func(name string) bool { return c.keyword(schema, name).exists() })
}

// filesIn reports whether a member of a multipart body is a file, or a list of files.
func (c *converter) filesIn(schema node) (one, many bool) {
	parts, _ := c.withAlternatives(schema)
	for _, part := range parts {
		if items := part.get("items"); items.exists() {
			return false, c.isBinary(items) || !c.is30 && c.isShapeless(items)
		}
	}
	return c.isBinary(schema) || !c.is30 && c.isShapeless(schema), false
}

func (c *converter) formatOf(mediaType string, schema node) format {
	switch name := essence(mediaType); {
	case strings.HasPrefix(name, "multipart/"):
		parts, _ := c.withAlternatives(schema)
		for _, part := range parts {
			for _, property := range part.get("properties").members() {
				if c.isBinary(property) || c.isBinary(c.keyword(property, "items")) {
					return formatFiles
				}
			}
		}
		return formatMultipart
	case name == "application/x-www-form-urlencoded":
		return formatForm
	case c.isBinary(schema):
		return formatBinary
	case isJSON(name), name == "*/*" && !c.isShapeless(schema):
		return formatJSON
	case isText(name):
		return formatText
	}
	return formatBinary
}

// requestBody chooses how the operation's body is sent, and returns the arguments that make it.
func (o *operation) requestBody(c *conversion) (b *body, arguments []argument, err error) {
	declared, err := c.resolve(o.node.get("requestBody"))
	var content node
	var mediaTypes []string
	for mediaType, candidate := range declared.get("content").members() {
		f := c.formatOf(mediaType, candidate.get("schema"))
		if b == nil || f < b.format || f == b.format && essence(mediaType) == jsonType {
			b, content, mediaTypes = &body{format: f, mediaType: mediaType}, candidate, nil
		}
		if f == b.format {
			mediaTypes = append(mediaTypes, mediaType)
		}
	}
	if b == nil {
		return nil, nil, err
	}
	schema, description, required := content.get("schema"), declared.get("description").text(), declared.get("required").isTrue()
	if !required && b.format == formatForm && isEmptyObject(schema) { // Stripe gives every GET such a body
		return nil, nil, nil
	}
	if b.fields, err = fieldsOf(content.get("encoding")); err != nil {
		return nil, nil, err
	}
	var text []byte
	switch b.format {
	case formatJSON, formatForm:
		text = c.convert(schema, nil, 0)
		if strings.Contains(b.mediaType, "*") {
			b.mediaType = jsonType
		}
	case formatFiles, formatMultipart:
		text = b.multipartSchema(schema, c)
	case formatText:
		text, description = []byte(`{"type":"string"}`), cmp.Or(description, "The text, as "+strings.Join(mediaTypes, " or "))
	case formatBinary:
		text = []byte(bytesSchema)
	}
	arguments = []argument{{bodyArgument, described(text, description), required}}
	switch {
	case b.format < formatText:
	case slices.Contains(mediaTypes, binaryType), slices.Equal(mediaTypes, []string{"*/*"}):
		b.mediaType = binaryType
		arguments = append(arguments, argument{mediaTypeArgument, []byte(`{"type":"string","default":"` + binaryType + `"}`), false})
	case len(mediaTypes) > 1 || strings.Contains(b.mediaType, "*"):
		b.mediaType = ""
		arguments = append(arguments, argument{mediaTypeArgument, described([]byte(`{"type":"string"}`), strings.Join(mediaTypes, " or ")), required})
	}
	b.callerChooses = len(arguments) > 1
	return b, arguments, nil
}

func isEmptyObject(schema node) bool {
	for key, value := range schema.members() {
		if key != "type" && key != "additionalProperties" && (key != "properties" || len(maps.Collect(value.members())) > 0) {
			return false
		}
	}
	return string(schema.get("additionalProperties").value) == "false"
}

func fieldsOf(encodings node) (map[string]field, error) {
	fields := map[string]field{}
	for name, encoding := range encodings.members() {
		s, err := styleOf(encoding, inQuery)
		if err != nil {
			return nil, fmt.Errorf("the field %.80q: %w", name, err)
		}
		f := field{style: s, styled: encoding.get("style").exists() || encoding.get("explode").exists() || encoding.get("allowReserved").exists()}
		if mediaType := encoding.get("contentType").text(); !strings.ContainsAny(mediaType, ",*") {
			f.mediaType = mediaType
		}
		fields[name] = f
	}
	return fields, nil
}

// multipartSchema describes the parts as one object, and notes which are files.
func (b *body) multipartSchema(schema node, c *conversion) []byte {
	if _, err := c.resolve(schema); err != nil {
		c.err = cmp.Or(c.err, err)
	}
	parts, own := c.withAlternatives(schema)
	required, skipped := map[string]bool{}, c.absent(schema)
	for _, part := range parts[:own] {
		for _, name := range part.get("required").items() {
			required[name.text()] = true
		}
	}
	var members []argument
	for _, part := range parts {
		for name, property := range part.get("properties").members() {
			if slices.Contains(skipped, name) {
				continue
			}
			text, f := c.convert(property, nil, 0), b.fields[name]
			switch one, many := c.filesIn(property); {
			case one:
				text, f.isFile = []byte(uploadSchema), true
			case many:
				text, f.isFile = []byte(`{"type":"array","items":`+uploadSchema+`}`), true
			}
			if i := slices.IndexFunc(members, func(a argument) bool { return a.name == name }); i >= 0 {
				if !b.fields[name].isFile && !f.isFile {
					members[i].schema = slices.Concat([]byte(`{"anyOf":`), array(members[i].schema, text), []byte("}"))
				}
				continue
			}
			b.fields[name] = f
			members = append(members, argument{name, described(text, property.get("description").text()), required[name]})
		}
	}
	return objectSchema(members).close()
}

func (b *body) encode(value, arguments rawjson.Value) (mediaType string, content []byte, err error) {
	if b.format == formatJSON {
		return b.mediaType, value, nil
	}
	if b.format < formatText && value.Kind() != rawjson.Object {
		return "", nil, errors.New("a form must be a dict")
	}
	switch b.format {
	case formatForm:
		content, err = b.encodeForm(value)
		return b.mediaType, content, err
	case formatFiles, formatMultipart:
		return b.encodeMultipart(value)
	}
	mediaType = b.mediaType
	if b.callerChooses {
		mediaType = cmp.Or(plain(arguments.Get(mediaTypeArgument)), mediaType)
	}
	if err := checkMediaType(mediaType); err != nil {
		return "", nil, err
	}
	if b.format == formatBinary {
		content, err = decodeBytes(value)
		return mediaType, content, err
	}
	if !strings.Contains(mediaType, ";") && strings.HasPrefix(mediaType, "text/") {
		mediaType += "; charset=utf-8"
	}
	return mediaType, value.Text(), nil
}

func checkMediaType(mediaType string) error {
	if name, _, err := mime.ParseMediaType(mediaType); err != nil || !strings.Contains(name, "/") || strings.ContainsAny(mediaType, "\r\n\x00") {
		return fmt.Errorf("%s must be a media type such as image/png, not %.80q", mediaTypeArgument, mediaType)
	}
	return nil
}

func decodeBytes(value rawjson.Value) ([]byte, error) {
	content, err := base64.StdEncoding.AppendDecode(nil, value.Text())
	if err != nil {
		return nil, errors.New("it must be bytes, which in JSON is base64")
	}
	return content, nil
}

func (b *body) encodeForm(value rawjson.Value) ([]byte, error) {
	var texts []string
	for key, member := range value.Members() {
		if member.Kind() == rawjson.Null {
			continue
		}
		f := b.fields[plain(key)]
		if !f.styled {
			f.style = style{kind: "form", explode: true, asJSON: member.Kind() == rawjson.Object || isJSON(essence(f.mediaType))}
		}
		pairs, err := f.pairs(plain(key), member, f.forQuery)
		if err != nil {
			return nil, fmt.Errorf("%.80s: %w", plain(key), err)
		}
		texts = append(texts, encodePairs(pairs)...)
	}
	return []byte(strings.Join(texts, "&")), nil
}

func (b *body) encodeMultipart(value rawjson.Value) (string, []byte, error) {
	var content bytes.Buffer
	w := multipart.NewWriter(&content)
	for key, member := range value.Members() {
		name := plain(key)
		if err := b.fields[name].writeParts(w, name, member); err != nil {
			return "", nil, fmt.Errorf("%.80s: %w", name, err)
		}
	}
	err := w.Close()
	return essence(b.mediaType) + "; boundary=" + w.Boundary(), content.Bytes(), err
}

func (f field) writeParts(w *multipart.Writer, name string, value rawjson.Value) error {
	if f.styled && !f.isFile && value.Kind() != rawjson.Null {
		pairs, err := f.pairs(name, value, verbatim)
		for _, p := range pairs {
			err = cmp.Or(err, writePart(w, p.name, "", "", []byte(p.value)))
		}
		return err
	}
	items := []rawjson.Value{value}
	if value.Kind() == rawjson.Array && (f.isFile || !isJSON(essence(f.mediaType))) {
		items = slices.Collect(value.Items())
	}
	for _, item := range items {
		var err error
		switch {
		case item.Kind() == rawjson.Null:
		case f.isFile:
			err = f.writeFile(w, name, item)
		case item.Kind() >= rawjson.Array || isJSON(essence(f.mediaType)):
			err = writePart(w, name, "", cmp.Or(f.mediaType, jsonType), item)
		default:
			err = writePart(w, name, "", f.mediaType, []byte(plain(item)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f field) writeFile(w *multipart.Writer, name string, file rawjson.Value) error {
	filename, mediaType := cmp.Or(plain(file.Get("filename")), name), cmp.Or(plain(file.Get("content_type")), f.mediaType, binaryType)
	if file.Kind() == rawjson.Object {
		file = file.Get("content")
	}
	content, err := decodeBytes(file)
	if err != nil {
		return err
	}
	return writePart(w, name, filename, mediaType, content)
}

// quotedInPart escapes a name as browsers do, and a backslash as the servers that read it need.
func quotedInPart(name string) string {
	return `"` + strings.NewReplacer(`"`, "%22", "\r", "%0D", "\n", "%0A", "\x00", "%00", `\`, `\\`).Replace(name) + `"`
}

func writePart(w *multipart.Writer, name, filename, mediaType string, content []byte) error {
	disposition := "form-data; name=" + quotedInPart(name)
	if filename != "" {
		disposition += "; filename=" + quotedInPart(filename)
	}
	header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
	if mediaType != "" {
		if err := checkMediaType(mediaType); err != nil {
			return err
		}
		header.Set("Content-Type", mediaType)
	}
	part, err := w.CreatePart(header)
	if err == nil {
		_, err = part.Write(content)
	}
	return err
}
