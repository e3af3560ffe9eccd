package io

import (
	"bytes"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

var bytesContentType = object.NewType("_io._BytesIOBuffer", nil, 0)

// bytesContent is what a BytesIO holds. While it is only read and appended to it is
// a Go string, which it shares with its initial value and with what getvalue returns.
// Once it is changed in place or viewed, it is data.
type bytesContent struct {
	object.Header
	// value is the content as bytes, or nil if it has changed since that was made.
	value *object.Bytes
	// At most one of appended and data is set. With neither, the content is value, or empty.
	appended *strings.Builder
	data     []byte
}

func (*bytesContent) Type() *object.Type { return bytesContentType }

func (c *bytesContent) Walk(w *object.Walker) {
	w.Add(48 + cap(c.data))
	if c.appended != nil {
		w.Add(32 + c.appended.Cap())
	}
	if c.appended != nil || c.data != nil {
		c.value = nil // only a cache
	}
	object.Visit(w, c.value)
}

// Buffer implements object.Buffer, for getbuffer. Whoever calls it may write.
func (c *bytesContent) Buffer() ([]byte, error) {
	if c.data != nil { // or else the view has outlived what it showed
		c.value = nil
	}
	return c.data, nil
}

func (c *bytesContent) set(value *object.Bytes) { c.value, c.appended, c.data = value, nil, nil }

// text returns the content, unless that is data.
func (c *bytesContent) text() string {
	switch {
	case c.appended != nil:
		return c.appended.String()
	case c.data == nil && c.value != nil:
		return c.value.String()
	}
	return ""
}

func (c *bytesContent) len() int { return len(c.text()) + len(c.data) }

// makeWritable turns the content into data.
func (c *bytesContent) makeWritable(t *thread) error {
	if c.data == nil {
		text := c.text()
		if err := t.Charge(len(text)); err != nil {
			return err
		}
		c.data = []byte(text)
	}
	c.value, c.appended = nil, nil
	return nil
}

func (c *bytesContent) whole(t *thread) (value, error) {
	text := c.text()
	if c.value == nil && c.data != nil {
		if err := t.Charge(len(c.data)); err != nil {
			return value{}, err
		}
		text = string(c.data)
	}
	if c.value == nil {
		c.value = t.ShareBytes(text)
	}
	return object.Ref(c.value), nil
}

// part returns size bytes from an offset.
func (c *bytesContent) part(t *thread, from, size int) (value, error) {
	switch {
	case size == c.len():
		return c.whole(t)
	case size == 0:
		return t.NewBytes(""), nil
	}
	if err := t.Charge(size); err != nil {
		return value{}, err
	}
	if c.data != nil {
		return t.NewBytes(string(c.data[from:][:size])), nil
	}
	return t.NewBytes(strings.Clone(c.text()[from:][:size])), nil
}

// lineSize returns the length of the line that starts at an offset, or size if that is less.
func (c *bytesContent) lineSize(from, size int) int {
	end := -1
	if size > 0 && c.data != nil {
		end = bytes.IndexByte(c.data[from:][:size], '\n')
	} else if size > 0 {
		end = strings.IndexByte(c.text()[from:][:size], '\n')
	}
	if end < 0 {
		return size
	}
	return end + 1
}

// write puts more, which is not empty, at an offset, with zeros before it if that is past the end.
func (c *bytesContent) write(t *thread, at int, more string) error {
	if c.data == nil && at == c.len() {
		return c.append(t, more)
	}
	if err := c.makeWritable(t); err != nil {
		return err
	}
	overlap := min(max(len(c.data)-at, 0), len(more))
	data, err := extend(t, c.data, max(at-len(c.data), 0), len(more)-overlap)
	if err != nil {
		return err
	}
	copy(data[at:], more[:overlap])
	c.data = append(data, more[overlap:]...)
	return nil
}

func (c *bytesContent) append(t *thread, more string) error {
	if text := c.text(); c.appended == nil || len(more) > c.appended.Cap()-len(text) {
		size := max(len(text)+len(more), len(text)+len(text)/2, 64)
		if err := t.Charge(size); err != nil {
			return err
		}
		c.appended = new(strings.Builder)
		c.appended.Grow(size)
		c.appended.WriteString(text)
	}
	c.appended.WriteString(more)
	c.value = nil
	return nil
}

// truncate cuts the content to a smaller size.
func (c *bytesContent) truncate(t *thread, size int) error {
	if c.data != nil {
		c.value, c.data = nil, shrink(c.data, size)
		return nil
	}
	if err := t.Charge(size); err != nil {
		return err
	}
	kept := c.text()[:size]
	c.set(nil)
	if size > 0 {
		c.data = []byte(kept)
	}
	return nil
}
