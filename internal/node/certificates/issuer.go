package certificates

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/kubernetes/pkg/kubelet/podcertificate"
	"k8s.io/utils/clock"
)

// patience is how long a new pod waits for its signer before that counts as a failure to mount.
const patience = 2 * time.Second

// Credential is a private key and its certificate chain, in PEM.
type Credential struct{ Key, Chain []byte }

func (c Credential) empty() bool { return len(c.Key)+len(c.Chain) == 0 }

// Issuer gets and renews the certificates of one node's pods. It keeps their keys in memory alone,
// and is safe for concurrent use.
type Issuer struct {
	ctx    context.Context
	client kubernetes.Interface
	clock  clock.WithTicker
	warn   Warn

	// mu is never held during a call to the manager, which calls back.
	mu   sync.Mutex
	pods map[types.UID]*trackedPod
	// These are set for the first pod.
	manager         *podcertificate.IssuingManager
	requests, nodes *informer
}

// Warn records a warning event.
type Warn func(pod *corev1.Pod, reason, format string, args ...any)

// trackedPod is guarded by the Issuer's lock.
type trackedPod struct {
	// pod has only the volumes that are tracked. It is replaced, never changed.
	pod     *corev1.Pod
	sources map[sourceKey]*source
	poked   chan struct{}
	stop    context.CancelFunc

	// accountErr is from the last read of the pod's service account, for whichever pod.
	accountErr error
	attempts   map[string]attempt // by signer
}

// attempt is the outcome of creating a PodCertificateRequest.
type attempt struct {
	name string
	err  error
}

type sourceKey struct {
	volume string
	index  int
}

// source is one podCertificate projection.
type source struct {
	signer  string
	changed func()
	// answered is closed by the first certificate or refusal, which Get awaits until patientUntil.
	answered     <-chan struct{}
	markAnswered func()
	patientUntil time.Time

	state
}

// NewIssuer returns an Issuer that works until ctx ends.
func NewIssuer(ctx context.Context, client kubernetes.Interface, clock clock.WithTicker, warn Warn) *Issuer {
	return &Issuer{ctx: ctx, client: client, clock: clock, warn: warn, pods: map[types.UID]*trackedPod{}}
}

// Track asks for the certificate of the projection at index in a volume, and renews it until Forget.
// held, if not empty, serves until the first is issued. changed is called after each, and must not block.
func (i *Issuer) Track(pod *corev1.Pod, volume *corev1.Volume, index int, held Credential, changed func()) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.manager == nil {
		i.startManager(pod.Spec.NodeName)
	}
	p := i.pods[pod.UID]
	if p == nil {
		ctx, stop := context.WithCancel(i.ctx)
		p = &trackedPod{
			pod:     &corev1.Pod{Spec: corev1.PodSpec{ServiceAccountName: pod.Spec.ServiceAccountName}},
			sources: map[sourceKey]*source{}, attempts: map[string]attempt{}, poked: make(chan struct{}, 1), stop: stop,
		}
		p.pod.Namespace, p.pod.Name, p.pod.UID = pod.Namespace, pod.Name, pod.UID
		i.pods[pod.UID] = p
		go i.follow(ctx, p)
	}
	if !p.tracks(volume.Name) {
		p.pod = p.pod.DeepCopy()
		p.pod.Spec.Volumes = append(p.pod.Spec.Volumes, *volume)
	}
	answered := make(chan struct{})
	p.sources[sourceKey{volume.Name, index}] = &source{
		signer: volume.Projected.Sources[index].PodCertificate.SignerName, changed: changed,
		answered: answered, markAnswered: sync.OnceFunc(func() { close(answered) }), patientUntil: time.Now().Add(patience),
		state: state{credential: held, expires: expiryOf(held)},
	}
	p.poke()
}

// Forget drops a pod's keys.
func (i *Issuer) Forget(uid types.UID) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if p := i.pods[uid]; p != nil {
		p.stop()
		delete(i.pods, uid)
	}
	// The failure may have been this pod's alone. Another's is soon met again.
	for _, p := range i.pods {
		p.accountErr = nil
	}
}

// Get returns the latest credential of a tracked projection, or why it has never had one.
func (i *Issuer) Get(ctx context.Context, uid types.UID, volume string, index int) (Credential, error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	p, key := i.pods[uid], sourceKey{volume, index}
	if p == nil || p.sources[key] == nil {
		return Credential{}, errors.New("the pod's certificates are no longer renewed")
	}
	s := p.sources[key]
	if s.credential.empty() {
		i.mu.Unlock()
		select {
		case <-ctx.Done():
		case <-s.answered:
		case <-time.After(time.Until(s.patientUntil)):
		}
		i.mu.Lock()
	}
	if s.credential.empty() {
		return Credential{}, cmp.Or(i.watchErr(), i.obstacle(p, s), s.refusal, fmt.Errorf("waiting for a certificate from signer %q", s.signer))
	}
	return s.credential, nil
}

func (i *Issuer) poke(uid types.UID) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if p := i.pods[uid]; p != nil {
		p.poke()
	}
}

func (p *trackedPod) poke() {
	select {
	case p.poked <- struct{}{}:
	default:
	}
}

func (p *trackedPod) tracks(volume string) bool {
	for key := range p.sources {
		if key.volume == volume {
			return true
		}
	}
	return false
}
