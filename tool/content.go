package tool

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/toolspec/govalue"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// Image is a picture that a tool returns, as its result or anywhere inside it. Its
// JSON is MCP's image block, which a script can give to display:
//
//	{"type": "image", "data": BASE64, "mimeType": "image/png"}
type Image struct {
	// MediaType is such as image/png. It may be left out for a PNG, JPEG, GIF or WebP image.
	MediaType string
	Data      []byte
}

// File is a file that a tool returns, as its result or anywhere inside it. Its JSON is MCP's embedded resource:
//
//	{"type": "resource", "resource": {"uri": "file:///report.pdf", "mimeType": "application/pdf", "blob": BASE64}}
//
// Nothing is written to the workspace; [Call.Workspace] does that.
type File struct {
	Name string
	// MediaType is such as text/csv. The default is application/octet-stream.
	MediaType string
	Data      []byte
}

const anyMediaType = "application/octet-stream"

type imageBlock struct {
	Type      string `json:"type"`
	Data      []byte `json:"data"`
	MediaType string `json:"mimeType"`
}

type fileBlock struct {
	Type     string `json:"type"`
	Resource struct {
		URI       string `json:"uri"`
		MediaType string `json:"mimeType"`
		Blob      []byte `json:"blob"`
		Text      string `json:"text,omitempty"`
	} `json:"resource"`
}

// MarshalJSON writes the image block.
func (i Image) MarshalJSON() ([]byte, error) {
	const signatureBytes = 12
	known, _ := protocol.ReadImage(i.Data[:min(len(i.Data), signatureBytes)])
	return rawjson.Marshal(imageBlock{"image", notNil(i.Data), cmp.Or(i.MediaType, known.MediaType, anyMediaType)})
}

// UnmarshalJSON reads an image block.
func (i *Image) UnmarshalJSON(text []byte) error {
	var block *imageBlock
	if err := json.Unmarshal(text, &block); err != nil || block == nil {
		return err
	}
	if block.Type != "image" {
		return errors.New(`an image is an object whose type is "image"`)
	}
	*i = Image{block.MediaType, block.Data}
	return nil
}

// MarshalJSON writes the resource block.
func (f File) MarshalJSON() ([]byte, error) {
	block := fileBlock{Type: "resource"}
	block.Resource.URI = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(f.Name, "/")}).String()
	block.Resource.MediaType, block.Resource.Blob = cmp.Or(f.MediaType, anyMediaType), notNil(f.Data)
	return rawjson.Marshal(block)
}

// UnmarshalJSON reads a resource block. If its URI is not a file's, that is the name.
func (f *File) UnmarshalJSON(text []byte) error {
	var block *fileBlock
	if err := json.Unmarshal(text, &block); err != nil || block == nil {
		return err
	}
	if block.Type != "resource" {
		return errors.New(`a file is an object whose type is "resource"`)
	}
	resource := block.Resource
	*f = File{resource.URI, resource.MediaType, resource.Blob}
	if resource.Blob == nil {
		f.Data = []byte(resource.Text)
	}
	if uri, err := url.Parse(resource.URI); err == nil && uri.Scheme == "file" {
		f.Name = strings.TrimPrefix(uri.Path, "/")
	}
	return nil
}

func notNil(data []byte) []byte {
	if data == nil {
		return []byte{}
	}
	return data
}

// The blocks' data is a plain string in their schemas, so that a script can pass on a block that it was given.
func init() {
	type field struct {
		name   string
		schema *jsonschema.Schema
	}
	object := func(title string, fields ...field) *jsonschema.Schema {
		s := &jsonschema.Schema{Type: "object", Title: title, Properties: map[string]*jsonschema.Schema{}}
		for _, f := range fields {
			s.Properties[f.name], s.Required = f.schema, append(s.Required, f.name)
		}
		s.PropertyOrder = s.Required
		return s
	}
	kind := func(name string) field { return field{"type", &jsonschema.Schema{Type: "string", Enum: []any{name}}} }
	text := func(name, description string) field {
		return field{name, &jsonschema.Schema{Type: "string", Description: description}}
	}
	const howToRead = "base64.b64decode gives the bytes"
	govalue.Define(reflect.TypeFor[Image](), object("ImageBlock",
		kind("image"), text("data", howToRead+"; display(block) shows you the image"), text("mimeType", "")))
	govalue.Define(reflect.TypeFor[File](), object("FileBlock",
		kind("resource"), field{"resource", object("FileContent", text("uri", ""), text("mimeType", ""), text("blob", howToRead))}))
}

// TakeImages lifts the image blocks out of a tool's result, so that a model can be shown them as
// images, and leaves a short string in the place of each. It takes the first 8 that hold
// a PNG, JPEG, GIF or WebP image of up to 8 MiB, and leaves any others as they are.
func TakeImages(result json.RawMessage) (rest json.RawMessage, images []Image) {
	if !bytes.Contains(result, []byte(`"image"`)) {
		return result, nil
	}
	value, err := rawjson.Parse(result)
	if err != nil {
		return result, nil
	}
	// Each level of nesting reads its part again, so the depth is bounded.
	const maxDepth = 32
	copied := 0
	var visit func(part rawjson.Value, depth int)
	visit = func(part rawjson.Value, depth int) {
		if depth > maxDepth || len(images) == protocol.MaxImages {
			return
		}
		if image, ok := readImageBlock(part); ok {
			images = append(images, image)
			start := cap(result) - cap(part) // part is a slice of result
			rest = fmt.Appendf(append(rest, result[copied:start]...), `"[image %d, attached: %s, %d bytes]"`, len(images), image.MediaType, len(image.Data))
			copied = start + len(part)
			return
		}
		for item := range part.Items() {
			visit(item, depth+1)
		}
		for _, member := range part.Members() {
			visit(member, depth+1)
		}
	}
	visit(value, 0)
	if images == nil {
		return result, nil
	}
	return append(rest, result[copied:]...), images
}

// readImageBlock takes no object with members of its own beside the block's, since those would be lost.
func readImageBlock(value rawjson.Value) (Image, bool) {
	for key := range value.Members() {
		switch string(key.Text()) {
		case "type", "data", "mimeType", "annotations", "_meta":
		default:
			return Image{}, false
		}
	}
	var data []byte
	encoded := value.Get("data")
	if string(value.Get("type")) != `"image"` || encoded.Kind() != rawjson.String || len(encoded) > 2*protocol.MaxImageBytes || json.Unmarshal(encoded, &data) != nil {
		return Image{}, false
	}
	image, ok := protocol.ReadImage(data)
	return Image(image), ok
}
