package podstatus

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"
)

func TestTheGapBetweenImagesIsReportedOnlyIfItLasts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "n", Name: "p"}}
		client := fake.NewSimpleClientset(pod)
		reporter := NewReporter(client)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		go reporter.Run(ctx)

		for _, step := range []struct {
			message string
			between bool
			wait    time.Duration
			want    string
		}{
			{"first image", false, 0, "first image"},
			{"short gap", true, startHold - 1, "first image"},
			{"second image", false, 0, "second image"},
			{"long gap", true, startHold - 1, "second image"},
			{"still pulling", true, 1, "still pulling"},
			{"the pull failed", true, 0, "the pull failed"},
		} {
			reporter.Submit(Report{Pod: pod, Status: corev1.PodStatus{Phase: corev1.PodRunning, Message: step.message}, BetweenImages: step.between})
			time.Sleep(step.wait)
			synctest.Wait()
			stored, err := client.CoreV1().Pods("n").Get(ctx, "p", metav1.GetOptions{})
			if err != nil || stored.Status.Message != step.want {
				t.Fatalf("after %q, the status is %q, not %q: %v", step.message, stored.Status.Message, step.want, err)
			}
		}
	})
}

func TestAStartThatGoesWellIsReportedLaterThanOneThatDoesNot(t *testing.T) {
	for starting, hold := range map[bool]time.Duration{false: startHold, true: busyHold} {
		synctest.Test(t, func(t *testing.T) {
			pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "n", Name: "p"}}
			client := fake.NewSimpleClientset(pod)
			reporter := NewReporter(client)
			go reporter.Run(t.Context())
			reporter.Submit(Report{Pod: pod, Status: corev1.PodStatus{Phase: corev1.PodPending}, Starting: starting})
			for writes, wait := range []time.Duration{hold - 1, 1} {
				time.Sleep(wait)
				synctest.Wait()
				if got := len(client.Actions()); got != writes {
					t.Errorf("starting: %t; %d writes, want %d", starting, got, writes)
				}
			}
		})
	}
}
