package osfile

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

// mostDescriptors bounds the numbers that dup and dup2 give out.
const mostDescriptors = 1 << 16

// Duplicate is dup: another number for the same file, with the same position.
func (d *Descriptor) Duplicate(t *object.Thread) (*Descriptor, error) {
	tb := object.State[table](t)
	if tb.firstFree >= mostDescriptors {
		return nil, Errno(t, vfs.EMFILE)
	}
	t.Note(128)
	t.Owe(systemCallSteps + (len(tb.files)-tb.firstFree)/16)
	twin := new(Descriptor)
	twin.share(d)
	return tb.add(twin), nil
}

// DuplicateAs is dup2. A file object that has the number goes on with the new file, and so do sys.stdout and sys.stderr.
func (d *Descriptor) DuplicateAs(t *object.Thread, number int) error {
	if number < 0 || number >= mostDescriptors {
		return Errno(t, vfs.EBADF)
	}
	tb := object.State[table](t)
	if slot := number - standardStreams; slot >= 0 {
		if missing := slot + 1 - len(tb.files); missing > 0 {
			if err := t.Charge(64 * missing); err != nil {
				return err
			}
			tb.files = append(tb.files, make([]*Descriptor, missing)...)
		}
		if tb.files[slot] == nil {
			tb.files[slot] = &Descriptor{Number: number}
		}
	}
	target, err := DescriptorOf(t, object.Int(number))
	if err != nil || target == d {
		return err
	}
	t.Owe(systemCallSteps)
	err = target.release()
	target.share(d)
	return Error(t, err)
}

func (d *Descriptor) share(source *Descriptor) {
	if source.sharers == nil {
		source.sharers = new(1)
	}
	*source.sharers++
	d.file, d.stream, d.sharers = source.file, source.stream, source.sharers
}

// release closes the file, unless another descriptor has it.
func (d *Descriptor) release() error {
	if d.sharers != nil {
		*d.sharers--
	}
	if d.file == nil || d.sharers != nil && *d.sharers > 0 {
		return nil
	}
	return d.file.Close()
}

// WriteStandard writes valid UTF-8 to a standard stream, or to what dup2 has put in its place.
func WriteStandard(t *object.Thread, stream object.Stream, text string) error {
	if d := object.State[table](t).standard[stream]; d != nil && d.sharers != nil {
		return d.Write(t, text)
	}
	return t.Host.Write(stream, text)
}
