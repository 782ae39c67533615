package image

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"sync"
	"time"
)

const (
	// A pull waits out this many short delays for a request. Beyond that it fails, so that the pod shows why.
	maxWaits = 2
	maxWait  = 30 * time.Second
	// maxHold keeps a mistaken header from stopping pulls for good.
	maxHold = time.Hour
)

// retryAfter returns how long a response asks its client to stay away, if at all.
func retryAfter(resp *http.Response, now time.Time) time.Duration {
	if resp.StatusCode != http.StatusTooManyRequests && resp.StatusCode != http.StatusServiceUnavailable {
		return 0
	}
	value := resp.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil || errors.Is(err, strconv.ErrRange) {
		return min(time.Duration(seconds)*time.Second, maxHold)
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	// This machine's clock may differ from the server's.
	if sent, err := http.ParseTime(resp.Header.Get("Date")); err == nil {
		now = sent
	}
	return min(max(until.Sub(now), 0), maxHold)
}

// hold is a registry's request to be left alone.
type hold struct {
	status int
	until  time.Time
}

func (h hold) Error() string {
	return fmt.Sprintf("the registry answered %d %s, and asked for no request before %s", h.status, http.StatusText(h.status), h.until.UTC().Format(time.RFC3339))
}

// holdKey has the login because quotas do, and the repository so that one image does not stop all others.
type holdKey struct{ repository, login string }

// holds outlast a pull, since the node would try again sooner than many registries allow.
type holds struct {
	mu    sync.Mutex
	byKey map[holdKey]hold
}

func (h *holds) get(key holdKey) hold {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.byKey[key]
}

func (h *holds) add(key holdKey, added hold) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.byKey == nil {
		h.byKey = map[holdKey]hold{}
	}
	maps.DeleteFunc(h.byKey, func(_ holdKey, old hold) bool { return time.Now().After(old.until) })
	if added.until.After(h.byKey[key].until) {
		h.byKey[key] = added
	}
}

// patientTransport honours Retry-After, which go-containerregistry's own retries ignore.
type patientTransport struct {
	next  http.RoundTripper
	holds *holds
	key   holdKey
}

func (t patientTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	for waits := 0; ; waits++ {
		if err := t.holds.get(t.key).await(req.Context()); err != nil {
			return nil, err
		}
		resp, err := t.next.RoundTrip(req)
		if err != nil {
			return nil, err
		}
		delay := retryAfter(resp, time.Now())
		if delay == 0 {
			return resp, nil
		}
		_ = resp.Body.Close()
		held := hold{status: resp.StatusCode, until: time.Now().Add(delay)}
		t.holds.add(t.key, held)
		// A body cannot be sent twice.
		if waits == maxWaits || req.Body != nil {
			return nil, held
		}
	}
}

// await returns once the hold is over, or fails at once if that is far off.
func (h hold) await(ctx context.Context) error {
	switch left := time.Until(h.until); {
	case left <= 0:
		return nil
	case left > maxWait:
		return h
	default:
		select {
		case <-time.After(left):
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
