package certificates

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/podstead/podstead/internal/shared/message"
)

// The manager works in the background and announces nothing. So it is asked right after each
// change to a pod's requests, and then ever less often.
const (
	firstPoll   = 2 * time.Millisecond
	waitingPoll = 5 * time.Second
	idlePoll    = time.Minute
)

// The kubelet never asks again after a refusal, so that one bad moment of a signer lets a running pod's certificate expire.
var refusalBackoff = wait.Backoff{Duration: 10 * time.Second, Factor: 2, Cap: 5 * time.Minute, Steps: math.MaxInt}

// follow drives the manager for one pod until ctx ends.
func (i *Issuer) follow(ctx context.Context, p *trackedPod) {
	var askAgainAt time.Time
	for delay, backoff := firstPoll, refusalBackoff; ; {
		i.mu.Lock()
		pod, sources := p.pod, maps.Clone(p.sources)
		i.mu.Unlock()
		if ctx.Err() != nil {
			i.manager.ForgetPod(ctx, pod)
			return
		}

		refused, settled := false, true
		for key, s := range sources {
			answer := i.collect(ctx, p, pod, key, s)
			refused, settled = refused || answer.refusal != nil, settled && answer.settled()
		}
		switch now := i.clock.Now(); {
		case settled:
			backoff = refusalBackoff
		case !refused:
		case askAgainAt.IsZero():
			askAgainAt = now.Add(backoff.Step())
		case !now.Before(askAgainAt):
			// It can forget only a whole pod, so the pod's other certificates are renewed early.
			i.manager.ForgetPod(ctx, pod)
			askAgainAt = time.Time{}
		}
		i.manager.TrackPod(ctx, pod)

		if delay = min(2*delay, idlePoll); !settled {
			delay = min(delay, waitingPoll)
		}
		timer := i.clock.NewTimer(delay)
		select {
		case <-ctx.Done():
		case <-timer.C():
		case <-p.poked:
			delay = firstPoll
		}
		timer.Stop()
	}
}

// collect takes over what the manager has for one source.
func (i *Issuer) collect(ctx context.Context, p *trackedPod, pod *corev1.Pod, key sourceKey, s *source) answer {
	privateKey, chain, err := i.manager.GetPodCertificateCredentialBundle(ctx, pod.Namespace, pod.Name, string(pod.UID), key.volume, key.index)
	i.mu.Lock()
	defer i.mu.Unlock()
	a := answer{credential: Credential{privateKey, chain}, refusal: refusalIn(err, s.signer), obstacle: i.obstacle(p, s)}
	if a.credential.empty() {
		a.obstacle = cmp.Or(i.watchErr(), a.obstacle)
	}
	var renewed bool
	var w *warning
	s.state, renewed, w = s.after(a, i.clock.Now())
	if !a.credential.empty() || a.refusal != nil {
		s.markAnswered()
	}
	if renewed {
		s.changed()
	}
	if w != nil && ctx.Err() == nil {
		i.warn(pod, w.reason, "Volume %q: %s", key.volume, w.message)
	}
	return a
}

func (i *Issuer) watchErr() error { return cmp.Or(i.requests.err(), i.nodes.err()) }

// obstacle says what keeps a request for the source's signer from being made or answered, if anything does.
// It is called with i.mu held.
func (i *Issuer) obstacle(p *trackedPod, s *source) error {
	last := p.attempts[s.signer]
	if p.accountErr != nil {
		return fmt.Errorf("reading the pod's service account: %w", p.accountErr)
	}
	if last.err != nil {
		return fmt.Errorf("creating a PodCertificateRequest for signer %q: %w", s.signer, last.err)
	}
	request, err := requestInformer{informer: i.requests}.Lister().PodCertificateRequests(p.pod.Namespace).Get(last.name)
	if err == nil && len(request.Status.Conditions) == 0 {
		return fmt.Errorf("signer %q "+message.NodeUnanswered+" %s: check the signerName, and that its controller runs", s.signer, last.name)
	}
	return nil
}
