package observe

import (
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/workload/grant"
)

// Memo spares a pass from reading again the objects that have not changed since the pass before.
// It changes no step and no status. It is for one Workload, whose passes do not overlap.
type Memo struct {
	inputs  memoInputs
	pods    byVersion[parsedPod]
	claims  byVersion[Claim]
	secrets byVersion[metadata]
}

// memoInputs are what an entry may depend on, besides its own object.
type memoInputs struct {
	workload   types.UID
	generation int64
	contents   grant.Contents
	prepared   map[grant.PreparedFor]grant.Source
	// authorityExpired is all that the time changes of a grant before it is due for renewal.
	authorityExpired map[string]bool
	// services holds the versions of all, as certificates name only those that the Workload owns.
	services map[string]string
}

// memoFor drops what the snapshot has outdated. If that has no Memo, the result remembers nothing.
func memoFor(s *State) *Memo {
	m := s.Memo
	if m == nil {
		return &Memo{}
	}
	inputs := memoInputs{s.Workload.UID, s.Workload.Generation, s.Contents, s.Resolver.Prepared, expiredAuthorities(s), make(map[string]string, len(s.Service))}
	for name, service := range s.Service {
		inputs.services[name] = service.ResourceVersion
	}
	// The slack keeps each pass from having to look for the objects that have gone.
	overgrown := len(m.pods)+len(m.claims)+len(m.secrets) > 2*(len(s.Pods)+len(s.Claims)+len(s.Secrets))
	if overgrown || !reflect.DeepEqual(inputs, m.inputs) {
		*m = Memo{inputs, byVersion[parsedPod]{}, byVersion[Claim]{}, byVersion[metadata]{}}
	}
	return m
}

func expiredAuthorities(s *State) map[string]bool {
	expired := map[string]bool{}
	for name, class := range s.Classes {
		expired[name] = class.Trust != nil && !s.Now.Before(class.Trust.Current.Expiry())
	}
	return expired
}

// byVersion holds what was derived from the last version of each object. A nil one holds nothing.
type byVersion[V any] map[types.UID]*versioned[V]

type versioned[V any] struct {
	version string
	value   V
}

func (known byVersion[V]) get(object *metav1.ObjectMeta, derive func() V) *V {
	entry := known[object.UID]
	if entry == nil || entry.version != object.ResourceVersion {
		entry = &versioned[V]{object.ResourceVersion, derive()}
		if known != nil && object.ResourceVersion != "" {
			known[object.UID] = entry
		}
	}
	return &entry.value
}

// resolvedGrants are those of one version of a pod.
type resolvedGrants struct {
	grants []GrantState
	// secrets are the versions that the grants' Secrets had at the time.
	secrets []secretVersion
}

type secretVersion struct{ name, version string }

// of reuses only grants with nothing to write, since what is issued depends on the moment.
func (r *resolvedGrants) of(s *State, pod *Pod) []GrantState {
	current := pod.Template != nil && len(r.grants) > 0
	for i := 0; i < len(r.grants) && current; i++ {
		g := &r.grants[i]
		g.Secret = s.Secret[r.secrets[i].name]
		current = g.Secret != nil && g.Secret.ResourceVersion == r.secrets[i].version && !g.Stale &&
			(!g.Desired.Exists() || !g.Stored.Expires() || !s.Clock.Reached(g.Stored.RenewAt()))
	}
	if current {
		return r.grants
	}
	*r = resolvedGrants{grants: s.GrantsOf(pod, pod.Template)}
	for i := range r.grants {
		var seen secretVersion
		if secret := r.grants[i].Secret; secret != nil {
			seen = secretVersion{secret.Name, secret.ResourceVersion}
		}
		r.secrets = append(r.secrets, seen)
	}
	return r.grants
}
