package adopt

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const pollInterval = 250 * time.Millisecond

// The status of a pod or a Workload changes many times a second during a rollout, and each change is a conflict.
var editBackoff = wait.Backoff{Steps: 30, Duration: 10 * time.Millisecond, Factor: 1.1, Jitter: 1}

// namespace reads and writes the objects of one namespace.
type namespace struct {
	client client.Client
}

func (n namespace) find(ctx context.Context, name string, into client.Object) (bool, error) {
	err := n.client.Get(ctx, client.ObjectKey{Name: name}, into)
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return err == nil, err
}

// edit changes an object as it is now. One that has gone needs no change.
func edit[T any, P interface {
	*T
	client.Object
}](ctx context.Context, n namespace, name string, change func(P)) error {
	return retry.RetryOnConflict(editBackoff, func() error {
		before := P(new(T))
		if found, err := n.find(ctx, name, before); !found {
			return err
		}
		after := before.DeepCopyObject().(P)
		if change(after); equality.Semantic.DeepEqual(before, after) {
			return nil
		}
		return client.IgnoreNotFound(n.client.Patch(ctx, after, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})))
	})
}

func (n namespace) remove(ctx context.Context, target Reference, object client.Object, options ...client.DeleteOption) error {
	if found, err := n.find(ctx, target.Name, object); !found || object.GetUID() != target.UID || object.GetDeletionTimestamp() != nil {
		return err
	}
	return client.IgnoreNotFound(n.client.Delete(ctx, object, append(options, client.Preconditions{UID: &target.UID})...))
}

func poll(ctx context.Context, done wait.ConditionWithContextFunc) error {
	return wait.PollUntilContextCancel(ctx, pollInterval, true, done)
}
