package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
)

const (
	writePeriod = 20 * time.Millisecond
	// readPatience outlasts a moment in which the Service has no leader.
	readPatience = 10 * time.Second
)

// A Service chooses a pod for each connection, so one that was kept would stay with the old leader.
var counterClient = &http.Client{
	Timeout:   2 * time.Second,
	Transport: &http.Transport{DisableKeepAlives: true, DialContext: (&net.Dialer{Timeout: 250 * time.Millisecond}).DialContext},
}

// trial is what a client saw of the counter.
type trial struct {
	url string
	// begun is closed at the first acknowledgement.
	begun chan struct{}

	acknowledged []string
	// leaders has an entry for each run of acknowledgements from one instance.
	leaders    []string
	longestGap time.Duration
}

func (t *trial) write(ctx context.Context) {
	ticker := time.NewTicker(writePeriod)
	defer ticker.Stop()
	var last time.Time
	for ; ctx.Err() == nil; <-ticker.C {
		name := rand.Text()
		answer, err := send(counterClient, http.MethodPost, t.url, name)
		// A failure counts too, or an outage that lasts until the end would be missed.
		if !last.IsZero() {
			t.longestGap = max(t.longestGap, time.Since(last))
		}
		if err != nil {
			continue
		}
		if last.IsZero() {
			close(t.begun)
		}
		last, t.acknowledged = time.Now(), append(t.acknowledged, name)
		if leader, _, _ := strings.Cut(answer, ":"); len(t.leaders) == 0 || leader != t.leaders[len(t.leaders)-1] {
			t.leaders = append(t.leaders, leader)
		}
	}
}

// countLost looks for each acknowledged write in the present leader.
func (t *trial) countLost() (lost int, err error) {
	list, err := send(counterClient, http.MethodGet, t.url, "")
	for began := time.Now(); err != nil; list, err = send(counterClient, http.MethodGet, t.url, "") {
		if time.Since(began) > readPatience {
			return 0, err
		}
		time.Sleep(writePeriod)
	}
	stored := map[string]bool{}
	for name := range strings.SplitSeq(list, "\n") {
		stored[name] = true
	}
	for _, name := range t.acknowledged {
		if !stored[name] {
			lost++
		}
	}
	return lost, nil
}

func (t *trial) report(lost int) string {
	return fmt.Sprintf(`Writes acknowledged:          %d
Writes lost:                  %d
Changes of leader:            %d (%s)
Longest time without writes:  %d ms
`, len(t.acknowledged), lost, max(len(t.leaders)-1, 0), strings.Join(t.leaders, " to "), t.longestGap.Milliseconds())
}

// send returns the body of a refusal too.
func send(client *http.Client, method, url, body string) (string, error) {
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s answered %s", url, response.Status)
	}
	return string(answer), err
}
