// Command writer is the demo's client. "writer URL" records a visit every 20 ms, and is ready once one is acknowledged.
//
// "writer finish", run beside it, stops the writes and prints what was measured. It exits with 1 if one was lost.
package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"
	"sync"
	"time"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: writer URL | finish")
	}
	if os.Args[1] != "finish" {
		log.Fatal(http.ListenAndServe(":8080", start(os.Args[1])))
	}
	report, err := finish("http://127.0.0.1:8080")
	if fmt.Print(report); err != nil {
		log.Fatal(err)
	}
}

// start writes to the counter until the handler is asked to finish.
func start(counter string) http.Handler {
	ctx, stop := context.WithCancel(context.Background())
	t := &trial{url: counter + "/visits", begun: make(chan struct{})}
	var writing sync.WaitGroup
	writing.Go(func() { t.write(ctx) })

	mux := http.NewServeMux()
	mux.HandleFunc("GET /ready", func(w http.ResponseWriter, _ *http.Request) {
		select {
		case <-t.begun:
		default:
			http.Error(w, "no write has been acknowledged", http.StatusServiceUnavailable)
		}
	})
	mux.HandleFunc("POST /finish", func(w http.ResponseWriter, _ *http.Request) {
		stop()
		writing.Wait()
		lost, err := t.countLost()
		if err != nil {
			http.Error(w, "cannot read the writes back: "+err.Error(), http.StatusBadGateway)
			return
		}
		if lost > 0 {
			w.WriteHeader(http.StatusInternalServerError)
		}
		_, _ = fmt.Fprint(w, t.report(lost))
	})
	return mux
}

func finish(writer string) (report string, err error) {
	return send(&http.Client{Timeout: time.Minute}, http.MethodPost, writer+"/finish", "")
}
