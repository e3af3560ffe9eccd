// Package signals lets the program do one last thing before a signal ends it,
// without taking a signal from a command that handles it.
package signals

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

var (
	lock sync.Mutex
	// A signal goes to its fallback only while no command has a claim on it.
	claims    = map[os.Signal]int{}
	fallbacks = map[os.Signal]chan os.Signal{}
)

// NotifyContext is [signal.NotifyContext]. Commands must use this one, or [BeforeDeath] would end the program under them.
func NotifyContext(parent context.Context, signals ...os.Signal) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(parent, signals...)
	claim(signals, +1)
	return ctx, sync.OnceFunc(func() {
		claim(signals, -1)
		stop()
	})
}

func claim(signals []os.Signal, change int) {
	lock.Lock()
	defer lock.Unlock()
	for _, s := range signals {
		claims[s] += change
		switch fallback := fallbacks[s]; {
		case fallback == nil:
		case claims[s] == 0:
			signal.Notify(fallback, s)
		default:
			signal.Stop(fallback)
		}
	}
}

// BeforeDeath runs last when a signal that no command handles is about to end the program.
// The signal then has its usual effect. A broken pipe becomes an error of the write, which commands report.
func BeforeDeath(last func()) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // as a signal, it does not say whether stdout or some socket broke
	for _, s := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if signal.Ignored(s) { // as under nohup
			continue
		}
		fallback := make(chan os.Signal, 1)
		lock.Lock()
		fallbacks[s] = fallback
		lock.Unlock()
		claim([]os.Signal{s}, 0)
		go func() {
			<-fallback
			lock.Lock() // for good: no command may claim the signal now
			signal.Reset(s)
			last()
			die(s)
		}()
	}
}

func die(s syscall.Signal) {
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
		time.Sleep(time.Second) // delivery takes a moment
	}
	os.Exit(128 + int(s)) // Windows cannot send it
}
