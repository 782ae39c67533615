// Command counter is the demo's stateful service: it counts visits in a file on its volume.
package main

import (
	"fmt"
	"log"
	"net/http"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	instance, err := os.Hostname()
	if err != nil {
		log.Fatal(err)
	}
	// Each visit appends a byte, so the count is the file's size and no crash can corrupt it.
	visits, err := os.OpenFile("/data/visits", os.O_CREATE|os.O_WRONLY|os.O_APPEND|os.O_SYNC, 0o640)
	if err != nil {
		log.Fatal(err)
	}
	reply := func(w http.ResponseWriter, prefix string) {
		info, err := visits.Stat()
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		_, _ = fmt.Fprintf(w, "%s%d\n", prefix, info.Size())
	}
	http.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		if _, err := visits.WriteString("."); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		reply(w, instance+": visit ")
	})
	http.HandleFunc("GET /count", func(w http.ResponseWriter, _ *http.Request) { reply(w, "") })

	go func() { log.Fatal(http.ListenAndServe(":8080", nil)) }()
	log.Printf("%s counts visits on port 8080", instance)
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM)
	<-stop
}
