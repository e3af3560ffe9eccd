// Refunds is an HTTP service whose scripts wait for a manager's approval, for as long as it takes. Stop it and start it again between the two calls.
//
//	go run ./examples/refunds
//	curl -X POST localhost:8080/claims/ada              # refunds a small order, and answers with the call that waits
//	curl -X POST localhost:8080/claims/ada/approve/ID   # finishes the script
//
// It checks nobody's identity, and so listens only on loopback.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/sandboa/sandboa/store"
	_ "github.com/sandboa/sandboa/store/postgres"
	_ "github.com/sandboa/sandboa/store/sqlite"
)

func main() {
	port := flag.Int("port", 8080, "the port to listen on, on loopback")
	location := flag.String("store", "refunds.db", "where the sessions are kept: a file, or a postgres:// URL")
	flag.Parse()
	sessions, err := store.Open(context.Background(), *location)
	if err != nil {
		log.Fatal(err)
	}
	pay := func(order int, key string) { log.Printf("paid order %d, with the idempotency key %s", order, key) }
	server := &http.Server{Addr: fmt.Sprint("127.0.0.1:", *port), Handler: newService(sessions, pay), ReadTimeout: 30 * time.Second}
	log.Printf("listening on http://%s", server.Addr)
	log.Fatal(server.ListenAndServe()) // nothing needs closing: the store has all that has happened
}
