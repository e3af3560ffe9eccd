package e2b

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"mime/multipart"
	"net/http"
	"net/url"
)

// maxHeldBytes is the largest upload that is held in memory, so that it can be sent again after a rate limit.
const maxHeldBytes = 1 << 20

func filesPath(name string) string { return "/files?" + url.Values{"path": {name}}.Encode() }

// Put sends a form, which every version of envd takes.
func (b *box) Put(ctx context.Context, name string, content io.Reader) error {
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	part, _ := form.CreateFormFile("file", "file") // the query has the real name
	held, err := io.Copy(part, io.LimitReader(content, maxHeldBytes))
	if err != nil {
		return err
	}
	split := buffer.Len()
	_ = form.Close()
	whole := buffer.Bytes()

	r := request{method: http.MethodPost, path: filesPath(name), header: http.Header{"Content-Type": {form.FormDataContentType()}}, body: whole}
	if held == maxHeldBytes {
		r.stream = io.MultiReader(bytes.NewReader(whole[:split]), content, bytes.NewReader(whole[split:]))
	}
	if err := b.envd.call(ctx, r, nil, nil); err != nil {
		return fmt.Errorf("write %s: %w", name, b.unlessGone(err))
	}
	return nil
}

func (b *box) Get(ctx context.Context, name string) (io.ReadCloser, error) {
	file, err := b.envd.open(ctx, request{method: http.MethodGet, path: filesPath(name)})
	if refused(err).status == http.StatusNotFound {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: b.unlessGone(err)}
	}
	return file, nil
}
