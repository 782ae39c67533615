package secretclass

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/source"
	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/workload/grant"
)

const (
	defaultMaxLifetime       = 360 * time.Hour
	defaultAuthorityLifetime = 8760 * time.Hour
)

var rsaBits = map[v1alpha1.KeyAlgorithm]int{v1alpha1.RSA2048: 2048, v1alpha1.RSA3072: 3072, v1alpha1.RSA4096: 4096}

// trustName names the Secret, in the operator's namespace, that holds a class's pki.Trust. It is apart
// from the authority's own Secret, so that the old signer is still at hand when that is replaced.
func trustName(class string) string { return "podstead-trust." + class }

func bundleName(class string) string { return class + "-trust" }

// MaxLifetime is the longest that a certificate of the class may have.
func MaxLifetime(settings *v1alpha1.AutoTLS) time.Duration {
	return ptr.Deref(settings.MaxLifetime, metav1.Duration{Duration: defaultMaxLifetime}).Duration
}

// Resolver reads classes for Workloads.
type Resolver struct {
	Classes client.Reader
	// Namespace is the operator's own.
	Namespace string

	mu sync.Mutex
	// parsed holds each class's trust as it was last read, since checking its keys would be most of a pass.
	parsed map[string]parsedTrust
}

type parsedTrust struct {
	data  map[string][]byte
	trust *pki.Trust
}

func (r *Resolver) parse(class string, data map[string][]byte) (*pki.Trust, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if last, known := r.parsed[class]; known && maps.EqualFunc(last.data, data, bytes.Equal) {
		return last.trust, nil
	}
	trust, err := pki.ParseTrust(data)
	if err != nil {
		return nil, err
	}
	if r.parsed == nil {
		r.parsed = map[string]parsedTrust{}
	}
	r.parsed[class] = parsedTrust{data, &trust}
	return &trust, nil
}

func (r *Resolver) forget(class string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.parsed, class)
}

// Resolve returns a class as it stands for one namespace, or nil if there is no such class.
func (r *Resolver) Resolve(ctx context.Context, view *source.View, name, namespace string) (*grant.Class, error) {
	class := &v1alpha1.SecretClass{}
	view.Follow(grant.SourceClass, types.NamespacedName{Name: name})
	if err := r.Classes.Get(ctx, types.NamespacedName{Name: name}, class); err != nil {
		r.forget(name)
		return nil, client.IgnoreNotFound(err)
	}
	asking, err := view.Metadata(ctx, source.Namespace, types.NamespacedName{Name: namespace})
	if err != nil {
		return nil, err
	}
	allowed, err := metav1.LabelSelectorAsSelector(class.Spec.AllowedNamespaces)
	if err != nil || asking == nil || !allowed.Matches(labels.Set(asking.Labels)) {
		return &grant.Class{Unusable: "its allowedNamespaces does not select namespace " + namespace}, nil
	}

	if search := class.Spec.K8sSearch; search != nil {
		candidates, err := view.Search(ctx, cmp.Or(search.Namespace, namespace), name)
		return &grant.Class{Candidates: candidates}, err
	}

	stored, err := view.Content(ctx, grant.SourceSecret, types.NamespacedName{Namespace: r.Namespace, Name: trustName(name)})
	if err != nil {
		return nil, err
	}
	if stored == nil {
		why := "it has no authority yet"
		if ready := meta.FindStatusCondition(class.Status.Conditions, v1alpha1.ConditionReady); ready != nil && ready.Status == metav1.ConditionFalse {
			why = ready.Message
		}
		return &grant.Class{Unusable: why}, nil
	}
	trust, err := r.parse(name, stored.Data)
	if err != nil {
		return &grant.Class{Unusable: fmt.Sprintf("Secret %s is damaged: %v", trustName(name), err)}, nil
	}
	settings := class.Spec.AutoTLS
	return &grant.Class{Trust: trust, RSABits: rsaBits[settings.KeyAlgorithm], MaxLifetime: MaxLifetime(settings)}, nil
}
