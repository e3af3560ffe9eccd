// Package archivewriter writes the bytes of zip, gzip, bzip2 and xz files, for the
// modules zipfile, gzip, bz2, lzma and tarfile.
//
// An archive is unreadable without its ending: a zip's directory, or a gzip's
// checksum. CPython writes that when the object is dropped, and here nothing
// happens then. So a writer is always ready to write an ending for what it has
// been given so far, does so before the file is seen (see [vfs.Ending]), and takes
// it back if more comes. Two things must hold for that:
//
//   - Writing the ending needs no Python code, no step and no disk quota that was
//     not reserved, because a limit may have ended the script.
//   - Wherever a method can fail or be stopped, the writer's state describes a sound archive.
//
// A file object written in Python cannot be watched. Its archive is finished once
// a memory walk shows that it was dropped, by the end of the call.
package archivewriter

import (
	"github.com/sandboa/sandboa/internal/py/lib/io"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/lifetime"
	"github.com/sandboa/sandboa/internal/py/support/osfile"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

type (
	thread = object.Thread
	value  = object.Value
)

var writerType = object.NewType("_archive_writer.Writer", nil, 0)

var (
	nameFinish     = object.StaticStr("finish")
	nameTakeWriter = object.StaticStr("_take_writer")
)

func init() {
	writerType.Define(defineWriter).Define(defineGzip).Define(defineZip).Define(defineStreams)
	object.RegisterModule(&object.ModuleSpec{Name: "_archive_writer", Define: func(d *object.ModuleDef) {
		d.Func("create(file, appends, /)", create)
		d.Func("show(file, to_writer, /)", func(t *thread, a []value) (value, error) {
			file, look := a[0], vfs.Reading
			if a[1].Is(object.True) {
				look = vfs.Final
			}
			return object.None, io.Show(t, file, look)
		})
	}})
}

// create returns a writer, and the token that its owner must keep.
func create(t *thread, a []value) (value, error) {
	file, appends := a[0], a[1].Is(object.True)
	w := &writer{t: t, file: file, appends: appends, owner: lifetime.NewToken(t)}
	t.Note(writerSize)
	result := t.NewTuple(object.Ref(w), object.Ref(w.owner))
	t.Keep(result)
	// A stream of the library that has this method finishes the writer before it closes itself.
	takeWriter, err := t.OptionalAttr(file, nameTakeWriter)
	if err == nil && takeWriter.Present() {
		w.file, err = t.Call(takeWriter, object.Ref(w))
	}
	if err == nil {
		w.sink, err = io.SinkOf(t, w.file)
	}
	if err != nil || w.sink != nil {
		return result, err
	}
	w.sink = &objectSink{t: t, file: w.file}
	finish, err := t.GetAttr(object.Ref(w), nameFinish)
	if err != nil {
		return value{}, err
	}
	return result, w.owner.OnDrop(t, finish)
}

// method adapts a method of writer. A file object's write method could call it again, which is refused.
func method(fn func(w *writer, a []value) (value, error)) object.Func {
	return func(t *thread, a []value) (value, error) {
		w := object.Self[*writer](a[0])
		if w.busy {
			return value{}, object.RuntimeErrorf("reentrant call inside an archive that is being written")
		}
		w.busy = true
		result, err := fn(w, a[1:])
		w.busy = false
		return result, osfile.Error(t, err)
	}
}

func defineWriter(d *object.TypeDef) {
	d.Method("write(self, data, /)", method(func(w *writer, a []value) (value, error) {
		data, err := w.t.BytesOf(a[0])
		if err != nil {
			return value{}, err
		}
		return object.Int(len(data)), w.write(data)
	}))
	d.Method("flush(self, forget, /)", method(func(w *writer, a []value) (value, error) {
		forget := a[0].Is(object.True)
		return object.None, w.flush(forget)
	}))
	d.Method("finish(self, /)", method(func(w *writer, _ []value) (value, error) { return object.None, w.finish() }))
}
