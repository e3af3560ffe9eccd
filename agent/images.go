package agent

import (
	"context"
	"errors"
	"slices"
)

const imagesRefusedNote = "\n(The images could not be shown to you. Work from the numbers, and use savefig to keep a figure for the user.)"

// generate calls the model. If its server turns down a request that has images,
// as a text-only one does, and takes the same without them, the chat drops them.
func (c *Chat) generate(ctx context.Context, request Request) (Response, error) {
	response, err := c.callModel(ctx, request)
	var failure interface{ MayBeAboutImages() bool }
	if !errors.As(err, &failure) || !failure.MayBeAboutImages() || !slices.ContainsFunc(request.Messages, func(m Message) bool { return len(m.Images) > 0 }) {
		return response, err
	}
	request.Messages = withoutImages(request.Messages)
	if response, err = c.callModel(ctx, request); err == nil {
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
