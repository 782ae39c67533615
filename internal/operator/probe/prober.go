// Package probe repeats the probes of spec.replication in the background, and wakes a Workload only when an answer changes.
package probe

import (
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/podstead/podstead/internal/workload/plan"
)

const (
	timeout = 5 * time.Second
	// Kubernetes cannot kill a program that hangs, so each time in a row that one does, it gets twice as long before the next is started.
	maxPatience = 5 * time.Minute
	// A probe is slow after minSlow, or after slowFactor times as long as the last one took.
	minSlow    = 400 * time.Millisecond
	slowFactor = 3
)

// Prober keeps one goroutine for each probe.
type Prober struct {
	// Ask runs a probe once.
	Ask  func(ctx context.Context, probe plan.Probe) (result plan.Result, detail string)
	Wake func(workload types.NamespacedName)

	mu    sync.Mutex
	loops map[types.NamespacedName]map[plan.ProbeID]*loop
}

type loop struct {
	probe  plan.Probe
	answer plan.Answer
	stop   context.CancelFunc
	// sooner is signalled when the period gets shorter.
	sooner chan struct{}
}

// Follow makes these the Workload's probes. They end with the context of the call that started them.
func (p *Prober) Follow(ctx context.Context, workload types.NamespacedName, probes []plan.Probe) {
	p.mu.Lock()
	defer p.mu.Unlock()
	old, next := p.loops[workload], make(map[plan.ProbeID]*loop, len(probes))
	for _, probe := range probes {
		l := old[probe.ProbeID]
		if l == nil || !sameRequest(l.probe, probe) {
			running, stop := context.WithCancel(ctx)
			l = &loop{stop: stop, sooner: make(chan struct{}, 1)}
			go p.run(running, workload, l)
		} else if delete(old, probe.ProbeID); probe.Period < l.probe.Period {
			select {
			case l.sooner <- struct{}{}:
			default:
			}
		}
		l.probe, next[probe.ProbeID] = probe, l
	}
	for _, l := range old {
		l.stop()
	}
	if p.loops == nil {
		p.loops = map[types.NamespacedName]map[plan.ProbeID]*loop{}
	}
	if p.loops[workload] = next; len(next) == 0 {
		delete(p.loops, workload)
	}
}

func sameRequest(a, b plan.Probe) bool {
	return a.URL == b.URL && a.Container == b.Container && slices.Equal(a.Argv, b.Argv)
}

// Answers are those of a Workload's probes.
func (p *Prober) Answers(workload types.NamespacedName) map[plan.ProbeID]plan.Answer {
	p.mu.Lock()
	defer p.mu.Unlock()
	answers := make(map[plan.ProbeID]plan.Answer, len(p.loops[workload]))
	for id, l := range p.loops[workload] {
		answers[id] = l.answer
	}
	return answers
}

func (p *Prober) run(ctx context.Context, workload types.NamespacedName, l *loop) {
	current := func() plan.Probe {
		p.mu.Lock()
		defer p.mu.Unlock()
		return l.probe
	}
	for patience := timeout; ; {
		began, probe := time.Now(), current()
		if ended := p.once(ctx, workload, l, probe, patience); ended || probe.URL != "" {
			patience = timeout
		} else {
			patience = min(2*patience, maxPatience)
		}
		for due := false; !due; {
			select {
			case <-ctx.Done():
				return
			case <-l.sooner:
			case <-time.After(time.Until(began.Add(current().Period))):
				due = true
			}
		}
	}
}

func (p *Prober) once(ctx context.Context, workload types.NamespacedName, l *loop, probe plan.Probe, patience time.Duration) (ended bool) {
	update := func(edit func(*plan.Answer)) (now plan.Answer) {
		p.mu.Lock()
		before := l.answer
		edit(&l.answer)
		now = l.answer
		p.mu.Unlock()
		if now.Result != before.Result || now.Slow != before.Slow {
			p.Wake(workload)
		}
		return now
	}
	began, last := time.Now(), update(func(*plan.Answer) {})
	slow := time.AfterFunc(max(minSlow, slowFactor*last.At.Sub(last.AskedAt)), func() {
		update(func(a *plan.Answer) { a.Slow = a.At.Before(began) && a.Result != plan.Unknown })
	})
	defer slow.Stop()
	// Only the first of these counts: an answer that comes after the timeout could be about any moment since.
	var answered sync.Once
	answer := func(result plan.Result, detail string) {
		answered.Do(func() {
			update(func(a *plan.Answer) {
				if a.At = time.Now(); result != a.Result {
					// The first detail stays, since one with a port number in it would rewrite the status each time.
					a.Result, a.Since, a.Detail = result, a.At, detail
					log.FromContext(ctx).V(1).Info("A probe has a new answer", "pod", klog.KObj(probe.Of), "probe", probe.Question, "yes", result == plan.Yes, "detail", detail, "took", a.At.Sub(began))
				}
				a.AskedAt, a.Slow = began, false
			})
		})
	}
	giveUp := func() { answer(plan.Unknown, "got no answer within "+timeout.String()) }
	defer time.AfterFunc(timeout, giveUp).Stop()
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	switch result, detail := p.Ask(limited, probe); {
	case limited.Err() == nil:
		answer(result, detail)
	case ctx.Err() == nil:
		giveUp()
	}
	return limited.Err() == nil
}
