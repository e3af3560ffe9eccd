package worker

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sandboa/sandboa/internal/collector"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/python"
)

// watchEvery is how often a worker that is running scripts looks at its memory.
const watchEvery = 10 * time.Millisecond

func init() {
	if len(os.Args) != 2 || os.Args[1] != marker {
		return
	}
	if os.Getuid() != os.Geteuid() || os.Getgid() != os.Getegid() {
		exit(2, "a program that is setuid or setgid cannot be a worker")
	}
	signal.Ignore(os.Interrupt) // Ctrl-C on a terminal is for the host, which decides what it stops
	output := os.Stdout
	os.Stdout = os.Stderr
	// An init function is tied to the main thread, to which every switch would be slow.
	go func() {
		if err := serve(hostInput(), output); err != io.EOF {
			exit(2, err.Error())
		}
		os.Exit(0) // the host has closed the pipe, or has died
	}()
	select {}
}

func exit(status int, reason string) {
	fmt.Fprintln(os.Stderr, reason)
	os.Exit(status)
}

// server is a worker's own side.
type server struct {
	settings
	sender
	memory *python.MemoryPool // nil if there is no limit

	// Only the goroutine of serve uses these.
	sessions   map[uint32]*served
	lastLimits encodedLimits

	jobs  chan func()
	spare atomic.Int32 // the goroutines that wait for one

	stateLock sync.Mutex
	running   int
	watching  bool
	withheld  int64 // of the capacity, for the sessions of other processes

	reportLock sync.Mutex
	reported   int64
}

// serve handles the host's frames, and never waits for a script.
func serve(input io.Reader, output io.Writer) error {
	reader := bufio.NewReaderSize(input, 64<<10)
	s := &server{sender: sender{to: output}, sessions: map[uint32]*served{}, jobs: make(chan func())}
	first, err := protocol.ReadHostFrame(reader)
	if err == nil {
		err = json.Unmarshal(first.Payload, &s.settings)
	}
	if err != nil {
		return err
	}
	collector.Tune()
	if s.HardLimit > 0 {
		debug.SetMemoryLimit(s.HardLimit / 4 * 3)
	}
	if s.Capacity > 0 {
		s.memory = python.NewMemoryPool(s.Capacity)
	}
	if _, err := io.WriteString(output, greeting); err != nil {
		return err
	}
	for session := uint32(0); ; {
		f, err := protocol.ReadHostFrame(reader)
		if err != nil {
			return err
		}
		switch f.Kind {
		case protocol.FrameSession:
			session = f.ID
		case protocol.FrameWithhold:
			s.withhold(int64(binary.BigEndian.Uint64(f.Payload)))
		case protocol.FrameOpen:
			s.sessions[session] = s.open(session, f.Payload)
		case protocol.FrameClose:
			served := s.sessions[session]
			s.start(func() { served.close(f.ID == closeAwaited) })
			delete(s.sessions, session)
		default:
			if served := s.sessions[session]; served != nil { // an answer can come after the close
				served.take(f)
			}
		}
	}
}

// start runs a job on the goroutine that is waiting for one, whose stack has already grown, or else on a new one.
func (s *server) start(job func()) {
	select {
	case s.jobs <- job:
		return
	default:
	}
	go func() {
		const maxSpare = 2
		job()
		for s.spare.Add(1) <= maxSpare {
			job = <-s.jobs
			s.spare.Add(-1)
			job()
		}
		s.spare.Add(-1)
	}()
}

func (s *server) withhold(bytes int64) {
	s.stateLock.Lock()
	defer s.stateLock.Unlock()
	protocol.LedgerOf(s.memory).Adjust(bytes - s.withheld)
	s.withheld = bytes
}

// begin notes that a script is running, and end that it has stopped.
func (s *server) begin() {
	s.stateLock.Lock()
	defer s.stateLock.Unlock()
	s.running++
	if !s.watching {
		s.watching = true
		go s.watch()
	}
}

func (s *server) end() {
	s.stateLock.Lock()
	s.running--
	s.stateLock.Unlock()
	s.reportMemory()
}

// watch holds the hard limit where the kernel does not, and sooner where it does. An idle worker does not wake.
func (s *server) watch() {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for idle := 0; ; {
		time.Sleep(watchEvery)
		metrics.Read(samples)
		if held := samples[0].Value.Uint64() - samples[1].Value.Uint64(); s.HardLimit > 0 && held > uint64(s.HardLimit) {
			os.Exit(exitOutOfMemory)
		}
		s.reportMemory()
		s.stateLock.Lock()
		idle++
		if s.running > 0 {
			idle = 0
		}
		s.watching = idle < int(time.Second/watchEvery)
		watching := s.watching
		s.stateLock.Unlock()
		if !watching {
			debug.FreeOSMemory() // an idle process allocates nothing, so Go would keep the garbage for minutes
			return
		}
	}
}

func (s *server) reportMemory() {
	if s.memory == nil {
		return
	}
	s.reportLock.Lock() // reports keep their order
	defer s.reportLock.Unlock()
	s.stateLock.Lock()
	used := s.memory.Used() - s.withheld
	s.stateLock.Unlock()
	if used != s.reported {
		s.reported = used
		s.send(0, memoryFrame(protocol.FrameMemory, used))
	}
}

func memoryFrame(kind byte, bytes int64) protocol.Frame {
	return protocol.Frame{Kind: kind, Payload: binary.BigEndian.AppendUint64(nil, uint64(max(bytes, 0)))}
}
