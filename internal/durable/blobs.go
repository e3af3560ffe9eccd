package durable

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"

	"github.com/sandboa/sandboa/store"
)

// maxUnwritten bounds the memory of blobs that wait for the head's commit. Nothing refers to one that is written early, so a crash only leaves it to be tidied.
const maxUnwritten = 32 << 20

// blobs are bytes that are stored under their digest, so that what has not changed is not written again.
type blobs struct {
	lease          store.Lease
	stored         map[string]bool // nil until it is listed
	unwritten      []store.Entry
	unwrittenBytes int
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// putBlob returns the name of data, which it may keep.
func (t *Turn) putBlob(data []byte) (string, error) {
	b := &t.blobs
	if b.stored == nil {
		keys, err := b.lease.Keys(t.stopped, blobPrefix)
		if err != nil {
			t.stop(t.session.about(err))
			return "", err
		}
		b.stored = make(map[string]bool, len(keys))
		for _, key := range keys {
			b.stored[key] = true
		}
	}
	name := digest(data)
	if key := blobPrefix + name; !b.stored[key] {
		b.stored[key] = true
		b.unwritten, b.unwrittenBytes = append(b.unwritten, store.Entry{Key: key, Value: data}), b.unwrittenBytes+len(data)
	}
	if b.unwrittenBytes > maxUnwritten {
		return name, t.commit(store.Change{Put: b.take()})
	}
	return name, nil
}

func (b *blobs) take() []store.Entry {
	entries := b.unwritten
	b.unwritten, b.unwrittenBytes = nil, 0
	return entries
}

func (get getter) blob(ctx context.Context, name string) ([]byte, error) {
	data, err := get.required(ctx, blobPrefix+name)
	if err == nil && digest(data) != name {
		return nil, damaged(blobPrefix+name, errors.New("its content has changed"))
	}
	return data, err
}
