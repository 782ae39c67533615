package adopt

import (
	"context"
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
)

// ErrAdopted says that there is nothing left to do.
var ErrAdopted = errors.New("it is a Workload already")

// Adoption is a plan, and the means to carry it out.
type Adoption struct {
	// Plan is set even if the adoption is refused, for its notes.
	*Plan
	// Resumed is set if an earlier run has deleted the StatefulSet.
	Resumed bool
	// Progress is told what the operator waits for, whenever that changes.
	Progress func(string)

	namespace
	// set is what the plan was made from. It is nil if Resumed.
	set *appsv1.StatefulSet
	// manifests are the originals, which are stored beside the plan. They are nil if Resumed.
	manifests map[string]string
	// handedOver is set if an earlier run has made the Workload.
	handedOver bool
}

// Prepare changes nothing. While the StatefulSet stands it plans afresh; after that, it reads the stored plan.
func Prepare(ctx context.Context, cluster client.Client, name client.ObjectKey, acceptLosses bool) (*Adoption, error) {
	a := &Adoption{namespace: namespace{client.NewNamespacedClient(cluster, name.Namespace)}, Progress: func(string) {}}
	set := &appsv1.StatefulSet{}
	setExists, err := a.find(ctx, name.Name, set)
	if err != nil {
		return a, err
	}
	workloadExists, err := a.find(ctx, name.Name, &v1alpha1.Workload{})
	if err != nil {
		return a, err
	}
	record, err := a.readRecord(ctx, name.Name)
	if err != nil {
		return a, err
	} else if record.undoing {
		return a, errUndoing
	}
	stored := record.plan

	sameSet := stored != nil && stored.SetUID == set.UID
	switch {
	case stored != nil && !setExists, sameSet && set.DeletionTimestamp != nil:
		a.Plan, a.Resumed, a.handedOver = stored, true, workloadExists && !setExists
		return a, nil
	case !setExists && workloadExists:
		return a, ErrAdopted
	case !setExists:
		return a, fmt.Errorf("namespace %s has no such StatefulSet", name.Namespace)
	case workloadExists:
		return a, errors.New("a Workload has that name already; if it has taken over, delete the StatefulSet with --cascade=orphan")
	case set.DeletionTimestamp != nil:
		return a, errors.New("it is being deleted")
	case sameSet && !deletesClaims(set):
		set.Spec.PersistentVolumeClaimRetentionPolicy = stored.Retention
	}

	observed, err := a.observe(ctx, set)
	if err != nil {
		return a, err
	}
	a.set = set
	if a.Plan, err = Decide(observed, acceptLosses); err != nil {
		return a, err
	}
	if a.manifests, err = a.originals(observed); err != nil {
		return a, err
	}
	if err := a.client.Create(ctx, a.Workload.DeepCopy(), client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict)); err != nil {
		return a, fmt.Errorf("the cluster would refuse the Workload: %w", err)
	}
	return a, nil
}

func (a *Adoption) observe(ctx context.Context, set *appsv1.StatefulSet) (Observed, error) {
	var (
		pods      corev1.PodList
		claims    corev1.PersistentVolumeClaimList
		services  corev1.ServiceList
		accounts  corev1.ServiceAccountList
		budgets   policyv1.PodDisruptionBudgetList
		revisions appsv1.ControllerRevisionList
	)
	for _, list := range []client.ObjectList{&pods, &claims, &services, &accounts, &budgets, &revisions} {
		if err := a.client.List(ctx, list); err != nil {
			return Observed{}, err
		}
	}
	observed := Observed{Set: set, Pods: pods.Items, Claims: claims.Items, Revisions: revisions.Items}
	observed.Services, observed.Accounts, observed.Budgets = services.Items, accounts.Items, budgets.Items
	return observed, nil
}
