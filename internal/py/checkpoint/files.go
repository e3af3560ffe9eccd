package checkpoint

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

// saveTemporaryFiles writes /tmp, each directory before what is in it. A file is held in memory for a moment when it is loaded.
func (s *saver) saveTemporaryFiles() {
	files := s.t.Host.Files()
	if !files.Writable(vfs.Temporary) {
		return
	}
	room := int64(sizeLimit(s.t) / 4)
	for directories := []string{vfs.Temporary}; len(directories) > 0 && s.err == nil; directories = directories[1:] {
		entries, err := files.List(&s.t.Budget, directories[0])
		s.noteFile(directories[0], err)
		slices.SortFunc(entries, func(a, b vfs.Entry) int { return strings.Compare(a.Name, b.Name) })
		for _, entry := range entries {
			name := directories[0] + "/" + entry.Name
			s.noteFile(name, s.saveFile(files, name, &room))
			if entry.Type.IsDir() {
				directories = append(directories, name)
			}
		}
	}
	s.newSection()
}

func (s *saver) noteFile(name string, err error) {
	if stop := s.t.Halted(); stop != nil {
		s.err = stop
	} else if err != nil {
		s.omit("the file "+name, err.Error())
	}
}

func (s *saver) saveFile(files *vfs.View, name string, room *int64) error {
	info, err := files.Stat(name, false)
	content := object.None
	switch {
	case err != nil:
		return err
	case info.Mode.IsDir():
	case !info.Mode.IsRegular():
		return errors.New("it is not a regular file")
	case info.Size > *room:
		return errors.New("the temporary files are too large for the session's memory limit")
	default:
		file, err := files.Open(name, 0)
		if err != nil {
			return err
		}
		data := make([]byte, info.Size)
		_, err = io.ReadFull(fileReader{file}, data)
		if err := cmp.Or(err, file.Close()); err != nil {
			return err
		}
		content, *room = s.t.NewBytes(string(data)), *room-info.Size
	}
	if info.Size >= largeBytes {
		s.newSection()
		defer s.newSection()
	}
	s.add(name, entryFile, s.t.NewBytes(strings.TrimPrefix(name, vfs.Temporary+"/")), object.Int(int(info.Mode.Perm())), object.Int64(info.Modified.UnixNano()), content)
	return nil
}

// fileReader ends with io.EOF, where a file gives no bytes.
type fileReader struct{ file *vfs.File }

func (r fileReader) Read(p []byte) (int, error) {
	n, err := r.file.Read(p)
	if n == 0 && err == nil {
		err = io.EOF
	}
	return n, err
}

// loadFile makes one temporary file or directory. A directory gets its mode and time later, once it has been filled.
func (l *loader) loadFile(a []value) (name string, err error) {
	if !object.Fits(a, object.BytesType, object.IntType, object.IntType, nil) {
		return "a temporary file", object.ErrRecipe
	}
	relative, mode, modified := object.Self[*object.Bytes](a[0]).String(), fs.FileMode(a[1].SmallInt()).Perm(), time.Unix(0, a[2].SmallInt())
	full := path.Join(vfs.Temporary, relative)
	if name = "the file " + full; !strings.HasPrefix(full, vfs.Temporary+"/") {
		return name, object.ErrRecipe
	}
	finish := func() error { return cmp.Or(l.files.SetTimes(full, modified, modified), l.files.Chmod(full, mode)) }
	content, isFile := a[3].Object().(*object.Bytes)
	if !isFile {
		l.finishDirectories = append(l.finishDirectories, finish)
		return name, l.files.Mkdir(full)
	}
	file, err := l.files.Open(full, vfs.WriteOnly|vfs.Create|vfs.Exclusive)
	if err != nil {
		return name, err
	}
	if err := cmp.Or(file.Write(content.String()), file.Close()); err != nil {
		_ = l.files.Remove(full) // half a file would pass for the whole
		return name, err
	}
	return name, finish()
}
