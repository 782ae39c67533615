package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// longPoll is how long a request for more of the journal waits for any.
	longPoll = 500 * time.Millisecond
	// maxLag is how long ago a follower that is caught up last had all that the leader had.
	maxLag     = 3 * longPoll
	retryDelay = 100 * time.Millisecond
	maxName    = 100
)

var client = http.Client{Timeout: 4 * longPoll}

// replica is one instance of the service.
type replica struct {
	*journal
	// founder is the first leader.
	founder string
	// urlOf finds an instance, and leaderURL whichever leads.
	urlOf     func(instance string) string
	leaderURL string

	copiedAt atomic.Pointer[time.Time]
}

// follow copies the leader's journal whenever this instance does not lead.
func (r *replica) follow(ctx context.Context) {
	for ctx.Err() == nil {
		var err error
		switch now := r.state(); {
		case now.leader == r.self:
			select {
			case <-now.grown:
			case <-ctx.Done():
			}
		case now.size == 0 && r.self == r.founder:
			// A founder that was rebuilt finds another leader, and must not begin a second journal.
			if r.copyFrom(ctx, r.leaderURL, 0) != nil {
				err = r.extend(0, []byte(leaderLine+r.self+"\n"))
			}
		default:
			err = r.copyFrom(ctx, r.urlOf(cmp.Or(now.leader, r.founder)), now.size)
		}
		if err != nil && ctx.Err() == nil {
			log.Print(err)
			time.Sleep(retryDelay)
		}
	}
}

func (r *replica) copyFrom(ctx context.Context, url string, offset int) error {
	lines, err := call(ctx, http.MethodGet, fmt.Sprintf("%s/journal?from=%d", url, offset))
	if err == nil && len(lines) > 0 {
		err = r.extend(offset, lines)
	}
	if err == nil {
		r.copiedAt.Store(new(time.Now()))
	}
	return err
}

func (r *replica) leads() bool {
	return r.state().leader == r.self
}

func (r *replica) caughtUp() bool {
	now, at := r.state(), r.copiedAt.Load()
	return now.size > 0 && now.leader != r.self && at != nil && time.Since(*at) < maxLag
}

// handOver is safe to repeat.
func (r *replica) handOver(ctx context.Context, candidate string) error {
	if r.state().leader == candidate {
		return nil
	}
	// There is no way back, so a candidate that is down would leave nobody to lead.
	if _, err := call(ctx, http.MethodGet, r.urlOf(candidate)+"/caught-up"); err != nil {
		return err
	}
	_, err := r.add(leaderLine, candidate)
	return err
}

func (r *replica) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /visits", r.serveVisit)
	mux.HandleFunc("GET /visits", func(w http.ResponseWriter, _ *http.Request) {
		for _, name := range r.visitors() {
			_, _ = fmt.Fprintln(w, name)
		}
	})
	mux.HandleFunc("GET /count", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, r.state().visits) })
	mux.HandleFunc("GET /journal", r.serveJournal)
	mux.HandleFunc("GET /leader", probe(r.leads))
	mux.HandleFunc("GET /caught-up", probe(r.caughtUp))
	return mux
}

func (r *replica) serveVisit(w http.ResponseWriter, request *http.Request) {
	name, err := io.ReadAll(http.MaxBytesReader(w, request.Body, maxName))
	if err != nil || len(name) == 0 || strings.Contains(string(name), "\n") {
		http.Error(w, fmt.Sprintf("send a name of 1 to %d bytes, on one line", maxName), http.StatusBadRequest)
		return
	}
	count, err := r.add(visitLine, string(name))
	if err != nil {
		http.Error(w, r.self+": "+err.Error(), http.StatusServiceUnavailable)
		return
	}
	_, _ = fmt.Fprintf(w, "%s: visit %d\n", r.self, count)
}

func (r *replica) serveJournal(w http.ResponseWriter, request *http.Request) {
	offset, err := strconv.Atoi(request.FormValue("from"))
	if err != nil || offset < 0 {
		http.Error(w, "from must be an offset in bytes", http.StatusBadRequest)
		return
	}
	ctx, cancel := context.WithTimeout(request.Context(), longPoll)
	defer cancel()
	_, _ = w.Write(r.after(ctx, offset))
}

func (r *replica) serveHandOver(w http.ResponseWriter, request *http.Request) {
	if err := r.handOver(request.Context(), request.FormValue("to")); err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
	}
}

func probe(holds func() bool) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if !holds() {
			http.Error(w, "no", http.StatusServiceUnavailable)
		}
	}
}

func call(ctx context.Context, method, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s answered %s: %s", url, response.Status, strings.TrimSpace(string(body)))
	}
	return body, err
}
