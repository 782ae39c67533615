package databases

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	writePeriod = 20 * time.Millisecond
	// writeTimeout is also about what a write that gets no answer adds to the time without writes.
	writeTimeout = time.Second
	// shortestOutage is the least gap between two acknowledged writes that counts as time without writes.
	shortestOutage = 100 * time.Millisecond
)

// session is a connection to one server.
type session interface {
	// write returns nil only if the database has acknowledged the number.
	write(ctx context.Context, n int) error
	// read returns the numbers that this very server has.
	read(ctx context.Context) ([]string, error)
	close()
}

// route gives the address for a new connection.
type route func(context.Context) (ip string, err error)

// inTurn goes to the next address each time.
func inTurn(ips ...string) route {
	turn := -1
	return func(context.Context) (string, error) {
		turn++
		return ips[turn%len(ips)], nil
	}
}

// writer writes rising numbers, and connects anew after any failure.
type writer struct {
	dial func(ctx context.Context, ip string) (session, error)
	next int

	mu            sync.Mutex
	acknowledged  []int
	last          time.Time
	withoutWrites time.Duration
	failures      int
	lastFailure   error
}

func (w *writer) start(ctx context.Context, to route) (stop func()) {
	w.last, w.withoutWrites, w.failures = time.Time{}, 0, 0
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		var open session
		for tick := time.Tick(writePeriod); ctx.Err() == nil; <-tick {
			open = w.writeNext(context.WithoutCancel(ctx), open, to)
		}
		if open != nil {
			open.close()
		}
	})
	return func() { cancel(); running.Wait() }
}

func (w *writer) writeNext(ctx context.Context, open session, to route) session {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	var err error
	if open == nil {
		var ip string
		if ip, err = to(ctx); err == nil {
			open, err = w.dial(ctx, ip)
		}
	}
	if err == nil {
		w.next++
		if err = open.write(ctx, w.next); err != nil {
			open.close()
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil {
		w.failures, w.lastFailure = w.failures+1, err
		return nil
	}
	if gap := time.Since(w.last); !w.last.IsZero() && gap >= shortestOutage {
		w.withoutWrites += gap
	}
	w.acknowledged, w.last = append(w.acknowledged, w.next), time.Now()
	return open
}

// excuseLast stops expecting the writes of the last second.
func (w *writer) excuseLast() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.acknowledged = w.acknowledged[:max(len(w.acknowledged)-int(time.Second/writePeriod), 0)]
}

// soFar returns the writes that have been acknowledged.
func (w *writer) soFar() []int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.acknowledged)
}

func (f *fixture) awaitWrites() {
	f.t.Helper()
	w, since := f.writer, time.Now()
	f.Eventually("a write to "+f.name, func(context.Context) error {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.last.Before(since) {
			return fmt.Errorf("the last failure was: %w", w.lastFailure)
		}
		return nil
	})
}

// expectEveryWrite looks in each instance, and also for the writes of earlier scenarios.
func (f *fixture) expectEveryWrite() {
	f.t.Helper()
	for _, instance := range f.instances() {
		ip := f.ip(instance)
		f.Eventually(instance+" to have every acknowledged write", func(ctx context.Context) error {
			open, err := f.db.dial(ctx, ip)
			if err != nil {
				return err
			}
			defer open.close()
			stored, err := open.read(ctx)
			if err != nil {
				return err
			}
			slices.Sort(stored)
			lost := slices.DeleteFunc(slices.Clone(f.writer.acknowledged), func(n int) bool {
				_, found := slices.BinarySearch(stored, fmt.Sprint(n))
				return found
			})
			if len(lost) > 0 {
				return fmt.Errorf("it lacks %d, from %d to %d", len(lost), lost[0], lost[len(lost)-1])
			}
			return nil
		})
	}
}
