package hostcall

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
)

// Display is the name of the built-in that shows the model an image.
const Display = "display"

// ImagesSource is the Python that finds the image in a value. Machines run it too.
//
//go:embed images.py
var ImagesSource string

const imagesModule = "_display_images"

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: imagesModule, Source: ImagesSource})
	builtins.Extend(func(d *object.ModuleDef) { d.Func(Display+"(*values)", display) })
}

func display(t *object.Thread, values []object.Value) (object.Value, error) {
	for _, value := range values {
		if err := displayOne(t, value); err != nil {
			return object.Value{}, err
		}
	}
	return object.None, nil
}

func displayOne(t *object.Thread, value object.Value) error {
	b := object.State[table](t)
	imageOf, err := t.ImportFrom(imagesModule, "image_of")
	if err != nil {
		return err
	}
	found, err := t.Call(imageOf, value, object.Int(len(b.images)), object.Int(b.limits.Images), object.Int(b.limits.ImageBytes))
	if err != nil {
		return err
	}
	// The bounds are checked again, since a script can replace image_of.
	image, ok := object.As[*object.Bytes](found)
	if !ok || len(b.images) >= b.limits.Images || len(image.String()) > b.limits.ImageBytes {
		_, err := t.Call(builtins.Module.Members().GetName("print"), value)
		return err
	}
	t.Keep(found)
	if err := t.Charge(len(image.String())); err != nil {
		return err
	}
	b.images = append(b.images, []byte(image.String()))
	return nil
}

// TakeImages returns the bytes of the images that the session's call has displayed.
func TakeImages(t *object.Thread) [][]byte {
	b := object.State[table](t)
	images := b.images
	b.images = nil
	return images
}
