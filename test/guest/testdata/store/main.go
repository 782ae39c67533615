// Command store is the guest's database. It keeps its files in /data, and stops only for SIGUSR1.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

func main() {
	signal.Ignore(syscall.SIGTERM)
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGUSR1)
	must(add("runs", "started", os.O_SYNC))

	http.Handle("/files/", http.StripPrefix("/files", http.FileServer(http.Dir("/data"))))
	handle("/ready", func(io.Writer, *http.Request) error { return nil })
	for path, flags := range map[string]int{"/synced": os.O_SYNC, "/unsynced": 0} {
		handle(path+"/{file...}", func(_ io.Writer, r *http.Request) error { return add(r.PathValue("file"), r.FormValue("entry"), flags) })
	}
	handle("/eat", func(io.Writer, *http.Request) error {
		runtime.KeepAlive(bytes.Repeat([]byte{1}, 256<<20))
		return nil
	})
	handle("/fetch", func(w io.Writer, r *http.Request) error {
		client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: 20 * time.Second}
		answer, err := client.Get(r.FormValue("url"))
		if err != nil {
			return err
		}
		_, err = io.Copy(w, answer.Body)
		return errors.Join(err, answer.Body.Close())
	})
	go func() { log.Fatal(http.ListenAndServe(":8080", nil)) }()

	<-stop
	// This line survives only if the stop is waited for, and the file system is then unmounted.
	time.Sleep(3 * time.Second)
	must(add("runs", "stopped", 0))
}

func handle(pattern string, handler func(io.Writer, *http.Request) error) {
	http.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		if err := handler(w, r); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
}

// add appends a line. The padding makes the file take new blocks all the time.
func add(name, entry string, flags int) error {
	file, err := os.OpenFile("/data/"+name, os.O_WRONLY|os.O_APPEND|os.O_CREATE|flags, 0o644)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "\n%-1000s\n", entry)
	return errors.Join(err, file.Close())
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
