// Package replication plans the probes and commands of spec.replication. It knows no database, and never decides who leads.
package replication

import (
	"cmp"
	"net"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

// How often pods are asked.
const (
	leaderPeriod   = time.Second
	followerPeriod = 10 * time.Second
	// handoverPeriod is for the first moments of a switchover or an election, and electionPeriod for the minute after.
	handoverPeriod = 100 * time.Millisecond
	handoverTime   = 10 * time.Second
	electionPeriod = 500 * time.Millisecond
	electionTime   = time.Minute
)

// Probes are those to keep running. busy is set while something waits to act on their answers.
func Probes(s *observe.State, busy bool) (probes []plan.Probe) {
	r := &s.Replication
	if r.Leader == nil {
		return nil
	}
	period, candidate := periodOf(s, busy), r.Candidate()
	for _, pod := range r.Probed {
		own := period
		switch {
		case candidate != "" && pod.Name != candidate && !s.Leads(pod):
			// An exec costs its node tens of milliseconds, which the two that matter need.
			own = leaderPeriod
		case s.Leads(pod) || pod.Role.Lagging:
			own = min(period, leaderPeriod)
		}
		probes = append(probes, probe(s, pod, plan.AskLeader, r.Leader, own))
		if r.CaughtUp != nil && !s.Leads(pod) {
			probes = append(probes, probe(s, pod, plan.AskCaughtUp, r.CaughtUp, max(own, leaderPeriod)))
		}
	}
	return probes
}

func periodOf(s *observe.State, busy bool) time.Duration {
	r := &s.Replication
	if !r.Confirmed || r.Leading.Role.Leads.Slow {
		switch changed := lastChange(s); {
		case !s.Clock.Reached(changed.Add(handoverTime)):
			return handoverPeriod
		case !s.Clock.Reached(changed.Add(electionTime)):
			return electionPeriod
		}
		return leaderPeriod
	}
	switch under := r.Leading.Role.Record.Switchover; {
	case under.Attempting():
		return handoverPeriod
	case busy || under != nil || !s.Clock.Reached(r.Leading.Role.Record.Since.Add(handoverTime)):
		return leaderPeriod
	}
	return followerPeriod
}

func probe(s *observe.State, pod *observe.Pod, question plan.Question, spec *v1alpha1.RoleProbe, period time.Duration) plan.Probe {
	probe := plan.Probe{ProbeID: pod.ProbeID(question), Of: pod.Pod, Period: period}
	if get := spec.HTTPGet; get != nil {
		// The operator is privileged, so the spec has no say in the host.
		host := net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(int(render.PortNumber(&pod.Spec, get.Port))))
		probe.URL = strings.ToLower(string(cmp.Or(get.Scheme, corev1.URISchemeHTTP))) + "://" + host + "/" + strings.TrimPrefix(get.Path, "/")
	} else if spec.Exec != nil {
		probe.Container, probe.Argv = cmp.Or(s.Replication.Container, v1alpha1.MainContainer), render.Expand(spec.Exec.Command, nil)
	}
	return probe
}
