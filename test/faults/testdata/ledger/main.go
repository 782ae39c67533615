// Command ledger is a small database, run as `ledger CONTAINER PORT`. It tells $RECORDER of its start.
// POST /entries stores a line and answers once that is on the disk; GET /files/PATH reads any file.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

func main() {
	stopping, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	container, port, instance := os.Args[1], os.Args[2], os.Getenv("INSTANCE")
	version, _ := os.ReadFile("/version")
	key, _ := os.ReadFile("/key/value")
	has := fmt.Sprintf("image=%s setting=%s secret=%s%s", version, os.Getenv("SETTING"), os.Getenv("PASSWORD"), key)
	if container == "main" && !lock("/data") {
		has += ", while another run has its volume"
	}
	answer, err := http.PostForm(os.Getenv("RECORDER"), url.Values{"who": {instance + "/" + container}, "pod": {os.Getenv("POD")}, "has": {has}})
	if err != nil {
		log.Fatal(err)
	}
	_ = answer.Body.Close()

	http.Handle("GET /files/", http.StripPrefix("/files", http.FileServer(http.Dir("/"))))
	http.HandleFunc("POST /entries", func(w http.ResponseWriter, r *http.Request) {
		if err := store(r.FormValue("entry")); err != nil {
			http.Error(w, err.Error(), http.StatusInsufficientStorage)
			return
		}
		log.Print("stored an entry")
		_, _ = io.WriteString(w, instance)
	})
	server := &http.Server{Addr: ":" + port}
	go func() { log.Print(server.ListenAndServe()) }()
	<-stopping.Done()
	timeout, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_ = server.Shutdown(timeout)
}

// lock holds a directory until the process ends.
func lock(dir string) bool {
	fd, err := syscall.Open(dir, syscall.O_RDONLY, 0)
	return err == nil && syscall.Flock(fd, syscall.LOCK_EX|syscall.LOCK_NB) == nil
}

var storing sync.Mutex

func store(entry string) error {
	storing.Lock()
	defer storing.Unlock()
	file, err := os.OpenFile("/data/entries", os.O_WRONLY|os.O_APPEND|os.O_CREATE|os.O_SYNC, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	// The first line break ends whatever a failed write left. The padding makes each write need more of the disk.
	_, err = fmt.Fprintf(file, "\n%-1000s\n", entry)
	return err
}
