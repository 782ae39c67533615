package eviction

import (
	"time"

	"k8s.io/apimachinery/pkg/types"
)

// sampleInterval bounds the size of a history.
const sampleInterval = 5 * time.Second

// hostUID stands in a sample for all that is not a pod.
const hostUID types.UID = "host"

// history holds what pods used of one resource, oldest first, as far back as the longest lookback.
type history []sample

type sample struct {
	at   time.Time
	used map[types.UID]int64
}

func (h history) with(latest sample) history {
	for len(h) > 1 && latest.at.Sub(h[1].at) >= lookbacks[len(lookbacks)-1] {
		h = h[1:]
	}
	if len(h) > 0 && latest.at.Sub(h[len(h)-1].at) < sampleInterval {
		return h
	}
	return append(h, latest)
}

// gained is how much a pod has grown within each lookback. What it held when the history began is no growth.
func (h history) gained(pod types.UID, used int64, now time.Time) (gained [len(lookbacks)]int64) {
	for i, lookback := range lookbacks {
		for j, past := range h {
			if j == 0 || now.Sub(past.at) >= lookback {
				gained[i] = used - past.used[pod]
			}
		}
	}
	return gained
}
