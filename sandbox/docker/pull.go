package docker

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/moby/moby/client"
)

const progressEvery = 2 * time.Second

// pull fetches an image without credentials.
func pull(ctx context.Context, engine *client.Client, image string, progress io.Writer) error {
	if progress == nil {
		progress = io.Discard
	}
	fmt.Fprintf(progress, "Pulling %s\n", image)
	if err := follow(ctx, engine, image, progress); err != nil {
		return fmt.Errorf("the engine does not have the image %q, and could not pull it; check the name, "+
			"or if its registry needs a login, run `docker pull` first: %w", image, err)
	}
	fmt.Fprintf(progress, "Pulled %s\n", image)
	return nil
}

func follow(ctx context.Context, engine *client.Client, image string, progress io.Writer) error {
	response, err := engine.ImagePull(ctx, image, client.ImagePullOptions{})
	if err != nil {
		return err
	}
	defer response.Close()
	type layer struct{ current, total int64 }
	layers := map[string]layer{}
	var reported time.Time
	for message, err := range response.JSONMessages(ctx) {
		switch {
		case err != nil:
			return err
		case message.Error != nil:
			return message.Error
		case message.Status == "Download complete":
			layers[message.ID] = layer{layers[message.ID].total, layers[message.ID].total}
		case message.Status == "Downloading" && message.Progress != nil:
			layers[message.ID] = layer{message.Progress.Current, message.Progress.Total}
			if time.Since(reported) < progressEvery {
				continue
			}
			var sum layer
			for _, l := range layers {
				sum = layer{sum.current + l.current, sum.total + l.total}
			}
			fmt.Fprintf(progress, "Pulling %s: %.1f of %.1f MB\n", image, float64(sum.current)/1e6, float64(sum.total)/1e6)
			reported = time.Now()
		}
	}
	return nil
}
