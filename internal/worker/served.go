package worker

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/wire"
	"github.com/sandboa/sandboa/python"
)

const (
	// flushAfter is how long output may wait for more.
	flushAfter = 5 * time.Millisecond
	// A report must fit in a frame even if every character needs an escape.
	maxValueChars, maxTextChars = 8 << 20, 512 << 10
	maxArgumentBytes            = protocol.MaxFrameBytes - 4<<20
)

// served is one of a worker's sessions.
type served struct {
	server  *server
	id      uint32
	session *python.Session
	failure error // of opening it
	timeout time.Duration

	// lock is never held while a frame is sent, since the goroutine that reads the host's needs it.
	lock     sync.Mutex
	stop     context.CancelCauseFunc
	waiting  map[uint32]chan protocol.Frame // the calls that the host is making
	lastCall uint32
	unread   int // bytes of output that the host has not yet written
	wasRead  chan struct{}
	parts    [][]byte // of the checkpoint that is arriving
	// journaled takes the host's answer to the one use of the journal that can be under way.
	journaled chan protocol.Frame

	// order is held while frames are sent, so that output, calls and the report keep theirs.
	order    sync.Mutex
	pending  []protocol.Frame // of output
	buffered int
	flusher  *time.Timer
}

func (s *server) open(id uint32, payload []byte) *served {
	session := &served{server: s, id: id}
	var o opening
	session.failure = json.Unmarshal(payload, &o)
	if session.failure == nil && !bytes.Equal(o.Limits, s.lastLimits.text) {
		s.lastLimits = encodedLimits{text: o.Limits}
		session.failure = json.Unmarshal(o.Limits, &s.lastLimits.limits)
	}
	if session.failure != nil {
		return session
	}
	limits := s.lastLimits.limits
	// The host keeps the time, since it alone knows when a person is being waited for.
	session.timeout, limits.Timeout, limits.MemoryPool = limits.Timeout, -1, s.memory
	session.session, session.failure = python.NewSession(python.Options{
		Workspace: o.Workspace, Mounts: o.Mounts, PythonPath: o.PythonPath, Limits: limits, DiskUsed: o.Used.Bytes, FilesUsed: o.Used.Files,
	})
	return session
}

// take acts on one of the host's frames, and does not block.
func (s *served) take(f protocol.Frame) {
	s.lock.Lock()
	defer s.lock.Unlock()
	switch f.Kind {
	case protocol.FrameRun:
		var ctx context.Context
		ctx, s.stop = context.WithCancelCause(context.Background())
		s.unread, s.journaled = 0, nil
		s.server.start(func() { s.run(ctx, f) })
	case protocol.FramePart:
		s.parts = append(s.parts, f.Payload)
	case protocol.FrameSave, protocol.FrameLoad:
		var ctx context.Context
		ctx, s.stop = context.WithCancelCause(context.Background())
		sealed := s.parts
		s.parts = nil
		s.server.start(func() { s.saveOrLoad(ctx, f, sealed) })
	case protocol.FrameInterrupt:
		if string(f.Payload) == interruptTimeout {
			s.stop(protocol.Timeout(s.timeout))
		}
		s.stop(context.Canceled)
	case protocol.FrameResult, protocol.FrameFailure:
		if answer := s.waiting[f.ID]; answer != nil {
			delete(s.waiting, f.ID)
			answer <- f
		}
	case protocol.FrameJournaled:
		if s.journaled != nil {
			s.journaled <- f
			s.journaled = nil
		}
	case protocol.FrameWritten:
		s.unread -= int(f.ID)
		if s.wasRead != nil {
			close(s.wasRead)
			s.wasRead = nil
		}
	}
}

func (s *served) run(ctx context.Context, f protocol.Frame) {
	s.server.begin()
	sent, result, err := s.execute(ctx, f.Payload)
	s.server.end()
	// What was held has been within the memory limit, and the host takes it without a window.
	var last []protocol.Frame
	for kind, text := range map[byte]string{protocol.FrameStdout: result.Stdout, protocol.FrameStderr: result.Stderr} {
		for ; text != ""; text = text[min(len(text), outputWindow):] {
			s.sendInOrder(protocol.Frame{Kind: kind, Payload: []byte(text[:min(len(text), outputWindow)])})
		}
	}
	for _, image := range result.Images {
		last = append(last, protocol.Frame{Kind: protocol.FrameImage, Payload: image.Data})
	}
	report := reportOf(&result, err)
	report.HasExitWork = s.session != nil && s.session.HasExitWork()
	switch {
	case result.JSON == nil:
	case len(result.JSON) > sent.MaxValueBytes:
		report.NotData = fmt.Sprintf("its JSON is %d bytes, over the limit of %d", len(result.JSON), sent.MaxValueBytes)
	default:
		last = append(last, protocol.Frame{Kind: protocol.FrameValue, Payload: result.JSON})
	}
	payload, _ := json.Marshal(report) // it has only strings, numbers and switches
	s.sendInOrder(append(last, protocol.Frame{Kind: protocol.FrameDone, ID: f.ID, Payload: payload})...)
}

func (s *served) execute(ctx context.Context, payload []byte) (*wire.Request, python.Result, error) {
	sent, code, err := wire.ParseRequest(payload)
	if err == nil {
		err = s.failure
	}
	if err != nil {
		return sent, python.Result{}, err
	}
	request := python.Request{Code: string(code), Filename: sent.Filename, Args: sent.Args, DiscardValue: sent.DiscardValue, DiscardJSON: sent.DiscardJSON}
	request.Last = sent.Last
	if !sent.HoldStdout {
		request.Stdout = output{s, ctx, protocol.FrameStdout}
	}
	if !sent.HoldStderr {
		request.Stderr = output{s, ctx, protocol.FrameStderr}
	}
	if sent.HasJournal {
		request.Journal = &hostsJournal{served: s, ownsWorkspace: sent.OwnsWorkspace}
	}
	if len(sent.Inputs) > 0 {
		request.Inputs = map[string]any{}
	}
	for _, input := range sent.Inputs {
		request.Inputs[input.Name] = json.RawMessage(input.Data)
		if input.IsBytes {
			request.Inputs[input.Name] = input.Data
		}
	}
	for _, f := range sent.Functions {
		request.Functions = append(request.Functions, python.Function{
			Name: f.Name, Signature: f.Signature, Doc: f.Doc, Params: f.Params, Schema: json.RawMessage(f.Schema), ExtraKeywords: f.ExtraKeywords,
			CallNumbered: func(ctx context.Context, number uint64, arguments json.RawMessage) (json.RawMessage, error) {
				return s.call(ctx, f.Name, number, arguments)
			},
		})
	}
	result, err := s.session.Run(ctx, request)
	return sent, result, err
}

func reportOf(result *python.Result, err error) wire.Report {
	report := wire.Report{
		Value: wire.Clip(result.Value, maxValueChars), NotData: wire.Clip(result.NotData, maxTextChars),
		ExitCode: result.ExitCode, Exited: result.Exited, Reset: result.Reset, Deferred: result.Deferred,
	}
	if e := result.Error; e != nil {
		report.Error = &python.Exception{Type: wire.Clip(e.Type, maxTextChars), Message: wire.Clip(e.Message, maxTextChars), Traceback: wire.Clip(e.Traceback, maxTextChars), Syntax: e.Syntax}
	}
	for _, warning := range result.Warnings[:min(len(result.Warnings), 100)] {
		report.Warnings = append(report.Warnings, wire.Clip(warning, 2000))
	}
	if divergence, ok := errors.AsType[*python.Divergence](err); ok {
		report.Failure, report.Diverged = divergence.Where, true
	} else if err != nil {
		report.Failure = err.Error()
	}
	return report
}

// call has the host make a call.
func (s *served) call(ctx context.Context, name string, number uint64, arguments json.RawMessage) (json.RawMessage, error) {
	if len(arguments) > maxArgumentBytes {
		return nil, &python.CallError{Kind: python.WrongArguments, Message: fmt.Sprintf("the arguments are over %d bytes", maxArgumentBytes)}
	}
	answer := make(chan protocol.Frame, 1)
	s.lock.Lock()
	s.lastCall++
	id := s.lastCall
	if s.waiting == nil {
		s.waiting = map[uint32]chan protocol.Frame{}
	}
	s.waiting[id] = answer
	s.lock.Unlock()

	header := name + " " + strconv.FormatUint(number, 10) + "\n"
	payload := append(append(make([]byte, 0, len(header)+len(arguments)), header...), arguments...)
	s.sendWhile(ctx, protocol.Frame{Kind: protocol.FrameCall, ID: id, Payload: payload})
	select {
	case f := <-answer:
		if f.Kind == protocol.FrameFailure {
			return nil, &python.CallError{Kind: python.ErrorKind(f.Payload[0]), Message: string(f.Payload[1:])}
		}
		return f.Payload, nil
	case <-ctx.Done():
		s.lock.Lock()
		delete(s.waiting, id)
		s.lock.Unlock()
		s.sendInOrder(protocol.Frame{Kind: protocol.FrameCancel, ID: id})
		return nil, context.Cause(ctx)
	}
}

// sendWhile sends a frame unless ctx has ended. A script's calls end before its report is sent, so none can follow it.
func (s *served) sendWhile(ctx context.Context, f protocol.Frame) {
	s.order.Lock()
	defer s.order.Unlock()
	if ctx.Err() == nil {
		s.flush(f)
	}
}

func (s *served) sendInOrder(frames ...protocol.Frame) {
	s.order.Lock()
	defer s.order.Unlock()
	s.flush(frames...)
}

// flush sends the output that is pending, and then some frames. The caller holds order.
func (s *served) flush(frames ...protocol.Frame) {
	if len(s.pending) > 0 {
		s.flusher.Stop()
		frames = append(s.pending, frames...)
		s.pending, s.buffered = nil, 0
	}
	if len(frames) > 0 {
		s.server.send(s.id, frames...)
	}
}

// close tells the host when it is done, if the host waits for that.
func (s *served) close(awaited bool) {
	var failure []byte
	s.server.begin() // it finishes what the script left open
	if s.session != nil {
		if err := s.session.Close(); err != nil {
			failure = []byte(err.Error())
		}
	}
	s.server.end()
	if awaited {
		s.sendInOrder(protocol.Frame{Kind: protocol.FrameClosed, Payload: failure})
	}
}

// output gathers small writes, since a frame for each would slow a script that prints much.
type output struct {
	*served
	ctx  context.Context
	kind byte
}

func (o output) Write(text []byte) (int, error) {
	if !o.awaitRoom(len(text)) {
		return len(text), nil // the script is being stopped, which an error would let it catch
	}
	o.order.Lock()
	defer o.order.Unlock()
	last := len(o.pending) - 1
	switch {
	case last >= 0 && o.pending[last].Kind == o.kind:
		o.pending[last].Payload = append(o.pending[last].Payload, text...)
	default:
		o.pending = append(o.pending, protocol.Frame{Kind: o.kind, Payload: append([]byte(nil), text...)})
	}
	o.buffered += len(text)
	switch {
	case last >= 0:
	case o.flusher == nil:
		o.flusher = time.AfterFunc(flushAfter, func() { o.sendInOrder() })
	default:
		o.flusher.Reset(flushAfter)
	}
	if o.buffered >= outputPiece {
		o.flush()
	}
	return len(text), nil
}

// awaitRoom counts output against the window, once it has room. It reports false if the script is stopped first.
func (o output) awaitRoom(size int) bool {
	o.lock.Lock()
	defer o.lock.Unlock()
	for o.unread >= outputWindow {
		wasRead := make(chan struct{})
		o.wasRead = wasRead
		o.lock.Unlock()
		select {
		case <-wasRead:
			o.lock.Lock()
		case <-o.ctx.Done():
			o.lock.Lock()
			return false
		}
	}
	o.unread += size
	return true
}
