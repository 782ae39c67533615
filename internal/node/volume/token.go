package volume

import (
	"context"
	"fmt"
	"slices"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

const maxTokenAge = 24 * time.Hour

// token is renewed when the kubelet would renew it. The kubelet's own token manager
// has to be polled, cannot be cancelled, and hides which errors are worth retrying.
type token struct {
	value   string
	renewAt time.Time
}

func (f *projection) tokenFile(ctx context.Context, source *corev1.ServiceAccountTokenProjection, pod *corev1.Pod) (payload, error) {
	current, ok := f.tokens[source.Path]
	if !ok || !f.manager.clock.Now().Before(current.renewAt) {
		var err error
		if current, err = f.manager.requestToken(ctx, source, pod); err != nil {
			return nil, fmt.Errorf("requesting a token for service account %q: %w", pod.Spec.ServiceAccountName, err)
		}
		f.tokens[source.Path] = current
	}
	return payload{source.Path: f.credentialFile([]byte(current.value), pod)}, nil
}

func (m *Manager) requestToken(ctx context.Context, source *corev1.ServiceAccountTokenProjection, pod *corev1.Pod) (token, error) {
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
		ExpirationSeconds: source.ExpirationSeconds,
		BoundObjectRef:    &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID},
	}}
	if source.Audience != "" {
		request.Spec.Audiences = []string{source.Audience}
	}
	issued, err := onceAuthorized(ctx, func(ctx context.Context) (*authenticationv1.TokenRequest, error) {
		return m.config.Client.CoreV1().ServiceAccounts(pod.Namespace).CreateToken(ctx, pod.Spec.ServiceAccountName, request, metav1.CreateOptions{})
	})
	if err != nil {
		return token{}, err
	}
	// The lifetime that was granted holds whatever the two clocks say.
	lifetime := time.Duration(ptr.Deref(issued.Spec.ExpirationSeconds, 3600)) * time.Second
	return token{value: issued.Status.Token, renewAt: m.clock.Now().Add(min(lifetime/5*4, maxTokenAge))}, nil
}

// untilRenewal returns the time until the first of the volume's tokens is due, if it has any.
func (f *projection) untilRenewal() (time.Duration, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var delays []time.Duration
	for _, t := range f.tokens {
		delays = append(delays, t.renewAt.Sub(f.manager.clock.Now()))
	}
	if len(delays) == 0 {
		return 0, false
	}
	return slices.Min(delays), true
}
