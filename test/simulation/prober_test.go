package simulation

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/test/framework/model"
)

// These are the real prober's.
const (
	probeTimeout = 5 * time.Second
	probeSlow    = 400 * time.Millisecond
)

// prober does what probe.Prober does, on the simulated clock. It ends with its process of the operator.
type prober struct {
	o       *operator
	process int
	loops   []*probeLoop
}

type probeLoop struct {
	plan.Probe
	answer plan.Answer
	// began is when the last probe did, and asking is set until that has ended.
	began  time.Time
	asking bool
}

func (p *prober) Follow(_ context.Context, _ types.NamespacedName, probes []plan.Probe) {
	old := p.loops
	p.loops = nil
	for _, probe := range probes {
		l := &probeLoop{}
		if i := slices.IndexFunc(old, func(l *probeLoop) bool { return l.ProbeID == probe.ProbeID }); i >= 0 {
			l = old[i]
		}
		changed := l.Period != probe.Period
		if l.Probe, p.loops = probe, append(p.loops, l); changed {
			p.askWhenDue(l)
		}
	}
}

func (p *prober) Answers(types.NamespacedName) map[plan.ProbeID]plan.Answer {
	answers := map[plan.ProbeID]plan.Answer{}
	for _, l := range p.loops {
		answers[l.ProbeID] = l.answer
	}
	return answers
}

func (p *prober) allAnswered() bool {
	return !slices.ContainsFunc(p.loops, func(l *probeLoop) bool { return l.answer.Result == plan.NotAsked })
}

func (p *prober) after(l *probeLoop, delay time.Duration, do func()) {
	p.o.w.schedule("", byProber, delay, func() {
		if !p.o.crashed && p.o.process == p.process && slices.Contains(p.loops, l) {
			do()
		}
	})
}

func (p *prober) askWhenDue(l *probeLoop) {
	w := p.o.w
	p.after(l, max(l.began.Add(l.Period).Sub(w.now), 0), func() {
		if !l.asking && !w.now.Before(l.began.Add(l.Period)) {
			p.ask(l)
		}
	})
}

func (p *prober) ask(l *probeLoop) {
	w := p.o.w
	l.began, l.asking = w.now, true
	takes := w.upTo(40 * time.Millisecond)
	if w.database.cutOff(l.Of) {
		takes = probeTimeout
	} else if w.database.faulty() && w.chance(1) {
		takes = w.upTo(2 * time.Second)
	}
	if slow := max(probeSlow, 3*l.answer.At.Sub(l.answer.AskedAt)); takes > slow && l.answer.Result != plan.Unknown {
		p.after(l, slow, func() {
			l.answer.Slow = true
			p.o.wake()
		})
	}
	p.after(l, takes, func() {
		result, a := plan.Unknown, &l.answer
		if takes < probeTimeout {
			result = p.result(l.Probe)
		}
		if result != a.Result || a.Slow {
			p.o.wake()
		}
		if result != a.Result {
			w.say("%s of %s: %s", l.Question, l.Of.Name, map[plan.Result]string{plan.Yes: "yes", plan.No: "no", plan.Unknown: "unknown"}[result])
			if a.Result, a.Since, a.Detail = result, w.now, ""; result == plan.Unknown {
				a.Detail = "got no answer"
			}
		}
		a.AskedAt, a.At, a.Slow, l.asking = l.began, w.now, false, false
		p.askWhenDue(l)
	})
}

// result comes from whatever has the pod's name by now, as that of an exec does.
func (p *prober) result(probe plan.Probe) plan.Result {
	w := p.o.w
	pod, args := model.Find[corev1.Pod](w.Objects, namespace, probe.Of.Name), []string{map[plan.Question]string{plan.AskLeader: "leads", plan.AskCaughtUp: "caught-up"}[probe.Question]}
	container := probe.Of.Spec.Containers[0].Name
	if probe.URL == "" {
		container, args = probe.Container, probe.Argv[1:]
	}
	switch {
	case pod == nil || w.Running(pod, container) == nil || w.database.cutOff(pod):
		return plan.Unknown
	case w.database.Run(pod, args, nil) == nil:
		return plan.Yes
	}
	return plan.No
}
