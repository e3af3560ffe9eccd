package protocol

import "bytes"

// The bounds on the images of one result.
const (
	MaxImages     = 8
	MaxImageBytes = 8 << 20
)

// Image is a picture, such as a PNG file's bytes with the media type image/png.
type Image struct {
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// ReadImage names the format of data by its first bytes. It reports false if
// that is none that models take, or if data is over MaxImageBytes.
func ReadImage(data []byte) (Image, bool) {
	starts := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	switch {
	case len(data) > MaxImageBytes:
	case starts("\x89PNG\r\n\x1a\n"):
		return Image{"image/png", data}, true
	case starts("\xff\xd8\xff"):
		return Image{"image/jpeg", data}, true
	case starts("GIF87a"), starts("GIF89a"):
		return Image{"image/gif", data}, true
	case starts("RIFF") && len(data) >= 12 && string(data[8:12]) == "WEBP":
		return Image{"image/webp", data}, true
	}
	return Image{}, false
}
