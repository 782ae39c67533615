package volume

import (
	"cmp"
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
)

const readTimeout = 10 * time.Second

// The Node authorizer may hear of a pod after the node does. Until then it forbids what the pod
// refers to. The waits add up to 1.3 seconds.
var authorizerBackoff = wait.Backoff{Duration: 5 * time.Millisecond, Factor: 2, Steps: 9}

// Secret reads from the API server, never a cache, so it reflects every change made before the call.
func (m *Manager) Secret(ctx context.Context, namespace, name string) (*corev1.Secret, error) {
	return get(ctx, m.config.Client.CoreV1().Secrets(namespace).Get, name)
}

// ConfigMap reads from the API server, never a cache, so it reflects every change made before the call.
func (m *Manager) ConfigMap(ctx context.Context, namespace, name string) (*corev1.ConfigMap, error) {
	return get(ctx, m.config.Client.CoreV1().ConfigMaps(namespace).Get, name)
}

// PullSecrets returns those of a pod's pull secrets that can be read, and why the others,
// which the image may not need, cannot.
func (m *Manager) PullSecrets(ctx context.Context, pod *corev1.Pod) (secrets []corev1.Secret, failures error) {
	for _, ref := range pod.Spec.ImagePullSecrets {
		if ref.Name == "" {
			continue
		}
		secret, err := m.Secret(ctx, pod.Namespace, ref.Name)
		if err != nil {
			failures = errors.Join(failures, err)
			continue
		}
		secrets = append(secrets, *secret)
	}
	return secrets, failures
}

func get[T any](ctx context.Context, get func(context.Context, string, metav1.GetOptions) (*T, error), name string) (*T, error) {
	return onceAuthorized(ctx, func(ctx context.Context) (*T, error) { return get(ctx, name, metav1.GetOptions{}) })
}

func onceAuthorized[T any](ctx context.Context, request func(context.Context) (*T, error)) (*T, error) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	var object *T
	var err error
	interrupted := wait.ExponentialBackoffWithContext(ctx, authorizerBackoff, func(ctx context.Context) (bool, error) {
		object, err = request(ctx)
		return !apierrors.IsForbidden(err), nil
	})
	if err := cmp.Or(err, interrupted); err != nil {
		return nil, err
	}
	return object, nil
}
