package adopt

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
)

const (
	// recordSuffix follows the StatefulSet's name in that of the ConfigMap that holds the plan.
	recordSuffix = ".podstead-adoption"
	recordKey    = "plan.json"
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

	client client.Client
	// set is what the plan was made from. It is nil if Resumed.
	set *appsv1.StatefulSet
	// manifests are the originals, which are stored beside the plan. They are nil if Resumed.
	manifests map[string]string
	// handedOver is set if an earlier run has made the Workload.
	handedOver bool
}

// Prepare changes nothing. While the StatefulSet stands it plans afresh; after that, it reads the stored plan.
func Prepare(ctx context.Context, cluster client.Client, name client.ObjectKey, acceptLosses bool) (*Adoption, error) {
	a := &Adoption{client: client.NewNamespacedClient(cluster, name.Namespace), Progress: func(string) {}}
	set := &appsv1.StatefulSet{}
	setExists, err := a.find(ctx, name.Name, set)
	if err != nil {
		return a, err
	}
	workloadExists, err := a.find(ctx, name.Name, &v1alpha1.Workload{})
	if err != nil {
		return a, err
	}
	stored, err := a.storedPlan(ctx, name.Name)
	if err != nil {
		return a, err
	}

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

func (a *Adoption) find(ctx context.Context, name string, into client.Object) (bool, error) {
	err := a.client.Get(ctx, client.ObjectKey{Name: name}, into)
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return err == nil, err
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

// storedPlan is nil if no adoption is under way.
func (a *Adoption) storedPlan(ctx context.Context, name string) (*Plan, error) {
	record := &corev1.ConfigMap{}
	if found, err := a.find(ctx, name+recordSuffix, record); !found {
		return nil, err
	}
	plan := &Plan{}
	if err := json.Unmarshal([]byte(record.Data[recordKey]), plan); err != nil || plan.Workload == nil || plan.Workload.Name != name {
		return nil, errors.Join(fmt.Errorf("ConfigMap %s does not hold the plan of this adoption; if the StatefulSet still stands, delete the ConfigMap", record.Name), err)
	}
	return plan, nil
}

func (a *Adoption) storePlan(ctx context.Context) error {
	text, err := json.Marshal(a.Plan)
	if err != nil {
		return err
	}
	record := &corev1.ConfigMap{}
	data := map[string]string{recordKey: string(text)}
	maps.Copy(data, a.manifests)
	if found, err := a.find(ctx, a.Workload.Name+recordSuffix, record); err != nil {
		return err
	} else if found {
		return edit(ctx, a, record.Name, func(record *corev1.ConfigMap) { record.Data = data })
	}
	return a.client.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: a.Workload.Name + recordSuffix}, Data: data})
}
