// Command exporter is the demo's sidecar: it offers the counter's total as a
// Prometheus metric to whoever knows the token that was granted to it alone.
package main

import (
	"crypto/subtle"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"time"
)

func main() {
	// Like many real exporters it reads its credential once, so a rotation has to restart it.
	token := os.Getenv("TOKEN")
	if token == "" {
		log.Fatal("TOKEN is not set")
	}
	http.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) != 1 {
			http.Error(w, "wrong token", http.StatusUnauthorized)
			return
		}
		count, err := fetchCount()
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		_, _ = fmt.Fprintf(w, "counter_visits_total %s", count)
	})
	log.Print("serving metrics on port 9100")
	log.Fatal(http.ListenAndServe(":9100", nil))
}

func fetchCount() ([]byte, error) {
	client := http.Client{Timeout: 5 * time.Second}
	response, err := client.Get("http://127.0.0.1:8080/count")
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the counter answered %s", response.Status)
	}
	return io.ReadAll(response.Body)
}
