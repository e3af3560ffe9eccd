// Service is an HTTP service with one Python session for each user. A user sends
// text, a script counts its words, and the answer streams the script's events and then its result.
//
//	go run ./examples/service
//	token=$(curl -s -X POST localhost:8080/session)
//	curl -N -H "Authorization: Bearer $token" --data-binary 'the cat saw the other cat' localhost:8080/count
//	curl -X DELETE -H "Authorization: Bearer $token" localhost:8080/session
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"
)

func main() {
	port := flag.Int("port", 8080, "the port to listen on, on loopback")
	flag.Parse()
	if err := run(*port); err != nil {
		log.Fatal(err)
	}
}

func run(port int) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return err
	}
	log.Printf("listening on http://%s", listener.Addr())

	users := &users{limit: 100, idleTimeout: 15 * time.Minute}
	defer users.closeAll()
	server := &http.Server{
		Handler:     newHandler(users),
		BaseContext: func(net.Listener) context.Context { return ctx }, // a signal stops the scripts too
		ReadTimeout: 30 * time.Second,
		// Events are sent as they happen, so a client that stops reading would hold up its script.
		WriteTimeout: time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	return errors.Join(server.Shutdown(grace), server.Close())
}
