package workload

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/source"
	"github.com/podstead/podstead/internal/workload/rollout"
)

const (
	// workloadIndex finds cached objects by their Workload label without a scan of the namespace, and placeholderIndex its placeholders.
	workloadIndex    = "workload"
	placeholderIndex = "placeholder-for"
)

// vantage is where a snapshot is taken from.
type vantage struct {
	client.Reader
	// labelled selects the Workload's objects. The budgets that matter are what all of budgets select.
	labelled client.ListOption
	budgets  []client.ListOption
	fresh    bool
}

// cached leaves out other Workloads' budgets, or a pass would cost more with each Workload in the namespace.
func (r *Reconciler) cached(workload string) vantage {
	labelled := client.MatchingFields{workloadIndex: workload}
	return vantage{r.client, labelled, []client.ListOption{labelled, client.MatchingFields{workloadIndex: ""}}, false}
}

func (r *Reconciler) fresh(workload string) vantage {
	return vantage{r.live, client.MatchingLabels{v1alpha1.LabelWorkload: workload}, []client.ListOption{&client.ListOptions{}}, true}
}

// observe takes a snapshot that shares memory with the cache.
func (r *Reconciler) observe(ctx context.Context, name types.NamespacedName, reader vantage) (*rollout.Snapshot, error) {
	workload := &v1alpha1.Workload{}
	if err := reader.Get(ctx, name, workload); apierrors.IsNotFound(err) || err == nil && workload.DeletionTimestamp != nil {
		return nil, errGone
	} else if err != nil {
		return nil, fmt.Errorf("reading the Workload: %w", err)
	}

	var (
		pods     corev1.PodList
		claims   corev1.PersistentVolumeClaimList
		services corev1.ServiceList
		slices   discoveryv1.EndpointSliceList
		secrets  corev1.SecretList
		history  appsv1.ControllerRevisionList
		budgets  []policyv1.PodDisruptionBudget
	)
	// Budgets come before pods: a disruption that the pods do not show yet then fails our write to the budget.
	for _, selected := range reader.budgets {
		var found policyv1.PodDisruptionBudgetList
		if err := reader.List(ctx, &found, client.InNamespace(name.Namespace), selected, client.UnsafeDisableDeepCopy); err != nil {
			return nil, fmt.Errorf("listing disruption budgets: %w", err)
		}
		budgets = append(budgets, found.Items...)
	}
	for _, list := range []client.ObjectList{&history, &services, &slices, &secrets, &claims, &pods} {
		if err := reader.List(ctx, list, client.InNamespace(name.Namespace), reader.labelled, client.UnsafeDisableDeepCopy); err != nil {
			return nil, fmt.Errorf("listing the Workload's objects: %w", err)
		}
	}
	// The scheduler's verdict is as good a moment later, so placeholders always come from the cache.
	var placeholders corev1.PodList
	if err := r.client.List(ctx, &placeholders, client.InNamespace(name.Namespace), client.MatchingFields{placeholderIndex: name.Name}, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing the Workload's placeholders: %w", err)
	}

	snapshot := &rollout.Snapshot{
		Workload: workload, Pods: append(pods.Items, placeholders.Items...), Claims: claims.Items, Services: services.Items,
		Slices: slices.Items, Secrets: secrets.Items, History: history.Items, Budgets: budgets, ClusterDomain: r.domain,
	}
	snapshot.Catalog = rollout.NewCatalog(snapshot)
	view := r.sources.View(name, r.clock.Now())
	if err := r.readSources(ctx, view, snapshot); err != nil {
		return nil, err
	}
	if err := r.readExtraClaims(ctx, view, snapshot, reader.fresh); err != nil {
		return nil, err
	}
	view.Done()
	snapshot.Now = r.clock.Now()
	r.nodes.fill(ctx, snapshot, reader.fresh)
	snapshot.Commands = r.commands.Runs(name, snapshot.Pods)
	snapshot.Since, snapshot.Now = r.since(), r.clock.Now()
	return snapshot, nil
}

func (r *Reconciler) readSources(ctx context.Context, view *source.View, s *rollout.Snapshot) error {
	s.Sources, s.Classes = map[rollout.SourceRef]rollout.Source{}, map[string]rollout.Class{}
	for ref := range s.Catalog.Sources() {
		if ref.Kind == rollout.SourceClass {
			if class, err := r.classes.Resolve(ctx, view, ref.Name, s.Workload.Namespace); err != nil {
				return err
			} else if class != nil {
				s.Classes[ref.Name] = *class
			}
		} else if content, err := view.Content(ctx, ref.Kind, types.NamespacedName{Namespace: s.Workload.Namespace, Name: ref.Name}); err != nil {
			return err
		} else if content != nil {
			s.Sources[ref] = *content
		}
	}
	return nil
}

// readExtraClaims adds those of pod.extraVolumes that are being deleted, with nothing but their names.
func (r *Reconciler) readExtraClaims(ctx context.Context, view *source.View, s *rollout.Snapshot, fresh bool) error {
	for _, claim := range s.Catalog.ExtraClaims() {
		name := types.NamespacedName{Namespace: s.Workload.Namespace, Name: claim}
		seen, err := view.Metadata(ctx, source.Claim, name)
		if seen != nil && fresh {
			err = client.IgnoreNotFound(r.live.Get(ctx, name, seen))
		}
		if err != nil {
			return fmt.Errorf("reading claim %s: %w", claim, err)
		}
		if seen != nil && seen.DeletionTimestamp != nil {
			s.Claims = append(s.Claims, corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: claim, DeletionTimestamp: seen.DeletionTimestamp}})
		}
	}
	return nil
}
