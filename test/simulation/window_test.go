package simulation

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

var windows = []v1alpha1.Window{{From: "00:01", To: "00:02"}, {From: "01:03", To: "01:04", TimeZone: "Europe/Berlin"}, {From: "00:06", To: "23:00"}}

func inWindow(at time.Time) bool {
	minute := int(at.Sub(epoch).Minutes())
	return minute == 1 || minute == 3 || minute >= 6
}

// rotateAsWindowCloses has the database told of a password too late for every instance to get it in the window.
func (s *scenario) rotateAsWindowCloses() {
	if s.budgetAllowsNothing() {
		return
	}
	closes := epoch.Add(4 * time.Minute)
	s.operator.crash(closes.Sub(s.now) - 15*time.Second)
	s.runFor(closes.Sub(s.now) - 2*time.Second - s.upTo(2*time.Second))
	s.setSource(v1alpha1.MainContainer, "")
	s.runFor(closes.Sub(s.now))
	if !s.runUntil(110*time.Second, func() bool { return !slices.ContainsFunc(s.pods(), s.lacksPassword) }) {
		s.checker.fail(keepsToWindows, "the database has a password that waits for the next window to reach the instances, and the status says %s", describe(s.workload()))
	}
}

// lacksPassword is true unless main, and the copy that it would restart with, have what the database has been told.
func (s *scenario) lacksPassword(pod *corev1.Pod) bool {
	running, copied := s.Running(pod, v1alpha1.MainContainer), model.Find[corev1.Secret](s.Objects, namespace, pod.Name+".main.g")
	return running == nil || copied != nil && string(copied.Data[sourceKey]) != s.database.Password ||
		slices.ContainsFunc(credentialsIn(running.Files), func(has credential) bool { return has.text != s.database.Password })
}

func (c *checker) outsideWindows() bool {
	return len(c.spec().Rollout.Windows) > 0 && !inWindow(c.operator.began) && !inWindow(c.now)
}

func (c *checker) checkWindow(pod *corev1.Pod) {
	switch {
	case !c.outsideWindows():
		c.note(heldForWindow, len(c.spec().Rollout.Windows) > 0 && c.now.Second() < 2)
	case c.lacksPassword(pod):
		c.reached[passwordAfterWindow] = true
	default:
		c.fail(keepsToWindows, "the operator took %s outside every window", pod.Name)
	}
}
