package tool

// Image is a picture that a tool returns, as its result or anywhere inside it.
type Image struct {
	// MediaType is such as image/png.
	MediaType string
	Data      []byte
}
