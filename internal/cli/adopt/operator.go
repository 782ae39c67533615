package adopt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/convert"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	// operatorTimeout outlasts a change of leader.
	operatorTimeout = time.Minute
	cleanUpTimeout  = 10 * time.Second
)

// ErrNoOperator says that no operator was seen to act.
var ErrNoOperator = errors.New("no operator has acted in the namespace")

// probeName is the same in every run, so that one finds what a killed one left.
func probeName(set types.UID) string {
	return "adopt-probe-" + string(set)
}

// probe is a Workload with no instances. It has the real one's labels and image, which a policy may ask for.
func (p *Plan) probe() *v1alpha1.Workload {
	adopted := p.Workload
	return &v1alpha1.Workload{
		ObjectMeta: metav1.ObjectMeta{
			Name: probeName(p.SetUID), Labels: adopted.Labels,
			OwnerReferences: []metav1.OwnerReference{{APIVersion: appsv1.SchemeGroupVersion.String(), Kind: convert.KindStatefulSet, Name: adopted.Name, UID: p.SetUID}},
		},
		Spec: v1alpha1.WorkloadSpec{Replicas: new(int32(0)), Container: v1alpha1.Container{Image: adopted.Spec.Image, Memory: adopted.Spec.Memory, CPU: adopted.Spec.CPU}},
	}
}

// checkOperator has the operator do something. Its Deployment and Lease would not show that it works, or may write in this namespace.
func (a *Adoption) checkOperator(ctx context.Context) (err error) {
	probe := a.probe().DeepCopy()
	if err := a.client.Delete(ctx, probe, client.DryRunAll); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("%w: the check needs the right to delete a Workload: %w", ErrNoOperator, err)
	}
	// The status of an earlier run's probe proves nothing about now.
	if err := a.removeProbe(ctx, a.SetUID); err != nil {
		return err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
		defer cancel()
		if left := a.removeProbe(ctx, a.SetUID); left != nil {
			err = errors.Join(err, fmt.Errorf("could not delete Workload %s: %w", probe.Name, left))
		}
	}()
	if err := a.client.Create(ctx, probe); err != nil {
		return fmt.Errorf("%w: the cluster refused a Workload to check with: %w", ErrNoOperator, err)
	}

	err = wait.PollUntilContextTimeout(ctx, pollInterval, operatorTimeout, true, func(ctx context.Context) (bool, error) {
		var history appsv1.ControllerRevisionList
		if err := a.client.Get(ctx, client.ObjectKeyFromObject(probe), probe); err != nil || probe.Status.ObservedGeneration != probe.Generation {
			return false, err
		}
		err := a.client.List(ctx, &history, client.MatchingLabels(render.Selector(probe)))
		return slices.ContainsFunc(history.Items, func(made appsv1.ControllerRevision) bool { return metav1.IsControlledBy(&made, probe) }), err
	})
	switch ready := meta.FindStatusCondition(probe.Status.Conditions, v1alpha1.ConditionReady); {
	case err == nil:
		return nil
	case errors.Is(err, context.Canceled):
		return err
	case ready != nil && wait.Interrupted(err):
		return fmt.Errorf("%w: one runs, but reports that %s", ErrNoOperator, ready.Message)
	case wait.Interrupted(err):
		return fmt.Errorf(`%w: install one (see "podstead manifests"), or find in its log why it does not`, ErrNoOperator)
	}
	return fmt.Errorf("%w: %w", ErrNoOperator, err)
}

// removeProbe leaves what the operator made for the probe to the garbage collector.
func (n namespace) removeProbe(ctx context.Context, set types.UID) error {
	probe := &v1alpha1.Workload{}
	if found, err := n.find(ctx, probeName(set), probe); !found {
		return err
	}
	return n.remove(ctx, Reference{probe.Name, probe.UID}, probe)
}
