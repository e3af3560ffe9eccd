package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/sandboa/sandboa/internal/figures"
	"github.com/sandboa/sandboa/tool"
)

const imagesRefusedNote = "\n(The images could not be shown to you. Work from the numbers, and use savefig to keep a figure for the user.)"

// drawing is what one of the model's scripts drew, and the answer that it came with.
type drawing struct {
	images []Image
	answer json.RawMessage
}

type drawingKey struct{}

// collectFigures makes a new run_python fill in the drawing that its context has.
func collectFigures(code *tool.Tool) *tool.Tool {
	run := code.Handler
	code.Handler = func(ctx context.Context, arguments json.RawMessage) (answer json.RawMessage, err error) {
		d := ctx.Value(drawingKey{}).(*drawing)
		ctx, tray := figures.WithTray(ctx)
		d.answer, err = run(ctx, arguments)
		for _, image := range tray.Images() {
			d.images = append(d.images, Image{MediaType: image.MediaType, Data: image.Data})
		}
		return d.answer, err
	}
	return code
}

// shownWith returns the images, unless a rule changed the answer: it could not change them.
func (d *drawing) shownWith(answer json.RawMessage) []Image {
	if !bytes.Equal(answer, d.answer) {
		return nil
	}
	return d.images
}

// generate calls the model. If its server turns down a request that has images,
// as a text-only one does, and takes the same without them, the chat drops them.
func (c *Chat) generate(ctx context.Context, request Request) (Response, error) {
	response, err := c.agent.Model.Generate(ctx, request)
	var failure interface{ MayBeAboutImages() bool }
	if !errors.As(err, &failure) || !failure.MayBeAboutImages() || !slices.ContainsFunc(request.Messages, func(m Message) bool { return len(m.Images) > 0 }) {
		return response, err
	}
	request.Messages = withoutImages(request.Messages)
	if response, err = c.agent.Model.Generate(ctx, request); err == nil {
		c.lock.Lock()
		defer c.lock.Unlock()
		c.history = withoutImages(c.history)
	}
	return response, err
}

func withoutImages(messages []Message) []Message {
	messages = slices.Clone(messages)
	for i, message := range messages {
		if len(message.Images) > 0 {
			messages[i].Text, messages[i].Images = message.Text+imagesRefusedNote, nil
		}
	}
	return messages
}
