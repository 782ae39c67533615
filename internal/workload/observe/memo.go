package observe

import (
	"reflect"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// memoLifetime bounds how long a grant's state is reused, for what depends on nothing but the time.
const memoLifetime = time.Minute

// Memo spares a pass from parsing the records and resolving the grants of pods that have not changed since
// the pass before. It changes no result. It is for one Workload, whose passes do not overlap.
type Memo struct {
	inputs memoInputs
	pods   map[types.UID]*memoEntry
}

// memoInputs are what all grants depend on, besides their own pods and Secrets.
type memoInputs struct {
	workload   types.UID
	generation int64
	contents   grant.Contents
	// services holds the versions of all, as certificates name only those that the Workload owns.
	services map[string]string
}

type memoEntry struct {
	version  string
	record   *record.Pod
	optional []string
	marks    []expiry.Mark

	grants []GrantState
	// secrets are those of the grants, and grantsAt when they were resolved.
	secrets  []secretVersion
	grantsAt time.Time
}

type secretVersion struct{ name, version string }

// begin drops what the snapshot has outdated.
func (m *Memo) begin(s *State) {
	if m == nil {
		return
	}
	inputs := memoInputs{s.Workload.UID, s.Workload.Generation, s.Contents, make(map[string]string, len(s.Service))}
	for name, service := range s.Service {
		inputs.services[name] = service.ResourceVersion
	}
	// A slack keeps each pass from having to look for the pods that have gone.
	if len(m.pods) > 2*len(s.Pods) || m.pods == nil || !reflect.DeepEqual(inputs, m.inputs) {
		m.inputs, m.pods = inputs, make(map[types.UID]*memoEntry, len(s.Pods))
	}
}

func (m *Memo) entry(pod *corev1.Pod) *memoEntry {
	if m != nil && m.pods[pod.UID] != nil && m.pods[pod.UID].version == pod.ResourceVersion {
		return m.pods[pod.UID]
	}
	entry := &memoEntry{version: pod.ResourceVersion, record: new(record.Of(pod))}
	if names := pod.Annotations[render.AnnotationOptional]; names != "" {
		entry.optional = strings.Split(names, ",")
	}
	entry.marks, _ = expiry.Marks(pod.Annotations)
	if m != nil {
		m.pods[pod.UID] = entry
	}
	return entry
}

// grantsOf reuses only grants with nothing to write, since what is issued depends on the moment.
func (e *memoEntry) grantsOf(s *State, pod *Pod) []GrantState {
	current := pod.Template != nil && len(e.grants) > 0 && s.Now.Sub(e.grantsAt).Abs() < memoLifetime
	for i := 0; i < len(e.grants) && current; i++ {
		g := &e.grants[i]
		g.Secret = s.Secret[e.secrets[i].name]
		current = g.Secret != nil && g.Secret.ResourceVersion == e.secrets[i].version && !g.Stale && (!g.Stored.Expires() || !s.Clock.Reached(g.Stored.RenewAt()))
	}
	if current {
		return e.grants
	}
	e.grants, e.secrets, e.grantsAt = s.GrantsOf(pod, pod.Template), nil, s.Now
	for i := range e.grants {
		var seen secretVersion
		if secret := e.grants[i].Secret; secret != nil {
			seen = secretVersion{secret.Name, secret.ResourceVersion}
		}
		e.secrets = append(e.secrets, seen)
	}
	return e.grants
}
