package diff

import (
	"slices"

	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

const lacksName = "its pod certificate lacks the name of Service %s"

// UncertifiedService finds a Service that came after the pod's certificate. Nothing but a new pod makes a kubelet ask again before that is due.
func UncertifiedService(s *observe.State, c Change) Change {
	// A new pod would not get the name of a Service that is not the Workload's own either.
	return uncertified(s, c, s.Resolver.OwnsService)
}

// UpcomingService also finds one that is yet to be made. It is for forecasts.
func UpcomingService(s *observe.State, c Change) Change {
	return uncertified(s, c, func(string) bool { return true })
}

func uncertified(s *observe.State, c Change, counts func(service string) bool) Change {
	pod := c.Instance.Pod
	if len(pod.Record.Certified) == 0 || c.Kind == Remove {
		return c
	}
	for _, service := range render.ServicesOf(render.PodCertificateHosts(s.Workload, pod.Spec.Subdomain, pod.Instance)) {
		if !slices.Contains(pod.Record.Certified, service) && counts(service) {
			c.replace(lacksName, service)
			return c
		}
	}
	// A renewal drops the name of a Service that is gone at the time.
	for _, certificate := range record.PodCertificates(pod.Pod) {
		if service := s.UnnamedService(pod, certificate, counts); service != "" && !certificate.RenewedEarly() {
			c.replace(lacksName, service)
			return c
		}
	}
	return c
}
