package protocol

import (
	"bytes"
	"runtime"
	"testing"
)

// A frame's reader takes time in proportion to what it allocates, so one bound serves for both.
func FuzzFrames(f *testing.F) {
	f.Add(Frame{FrameCall, 7, []byte("f\n{}")}.Append(Frame{FrameStdout, 0, bytes.Repeat([]byte("x"), 100_000)}.Append(nil)))
	f.Add([]byte("o\x00\x00\x00\x00\x03\xff\xff\xffshort"))
	f.Add([]byte("o\x00\x00\x00\x00\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		var before, after runtime.MemStats
		var frames []Frame
		runtime.ReadMemStats(&before)
		for reader := bytes.NewReader(stream); ; {
			frame, err := ReadWorkerFrame(reader)
			if err != nil {
				break
			}
			frames = append(frames, frame)
		}
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > uint64(1<<20+32*len(stream)) {
			t.Errorf("%d bytes took %d of memory", len(stream), allocated)
		}
		var written []byte
		for _, frame := range frames {
			written = frame.Append(written)
		}
		if !bytes.HasPrefix(stream, written) {
			t.Error("the frames are not those that were sent")
		}
	})
}
