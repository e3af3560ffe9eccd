// Package figures carries a script's images past a tool's JSON result, to a caller that can show them.
package figures

import (
	"context"
	"sync"

	"github.com/sandboa/sandboa/python"
)

// Tray collects the images of the scripts that run under a context.
type Tray struct {
	lock   sync.Mutex
	images []python.Image
}

type trayKey struct{}

// WithTray returns a context that has a new tray.
func WithTray(ctx context.Context) (context.Context, *Tray) {
	tray := new(Tray)
	return context.WithValue(ctx, trayKey{}, tray), tray
}

// WithoutTray is for a script's tools, whose own scripts' images are not the caller's.
func WithoutTray(ctx context.Context) context.Context { return context.WithValue(ctx, trayKey{}, nil) }

// Offer puts images on the context's tray, and reports whether it has one.
func Offer(ctx context.Context, images []python.Image) bool {
	tray, ok := ctx.Value(trayKey{}).(*Tray)
	if ok {
		tray.lock.Lock()
		defer tray.lock.Unlock()
		tray.images = append(tray.images, images...)
	}
	return ok
}

// Images returns what has been offered.
func (t *Tray) Images() []python.Image {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.images
}
