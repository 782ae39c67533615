package podevent

import (
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/record"
)

type instantSink struct{ record.EventSink }

func (instantSink) Create(event *corev1.Event) (*corev1.Event, error) { return event, nil }

func TestEventsWaitForStartsButNotForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sink := &Sink{EventSink: instantSink{}}
		expect := func(when string, happened time.Time, want time.Duration) {
			t.Helper()
			_, err := sink.Create(&corev1.Event{LastTimestamp: metav1.NewTime(happened)})
			if waited := time.Since(happened); err != nil || waited != want {
				t.Errorf("%s, an event waited %s, want %s: %v", when, waited, want, err)
			}
		}
		expect("at rest", time.Now(), 0)
		time.AfterFunc(120*time.Millisecond, sink.Yield())
		expect("during a start", time.Now(), 120*time.Millisecond+settleTime)
		sink.Yield()
		together := time.Now()
		expect("during a start that hangs", together, longestWait)
		expect("behind that one", together, longestWait)
	})
}
