package workload

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/source"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/observe"
)

const (
	// workloadIndex finds a Workload's budgets without a scan of the namespace, and the others its placeholders and its Jobs' pods.
	workloadIndex    = "workload"
	placeholderIndex = "placeholder-for"
	jobPodIndex      = "job-of"
)

// reader is where a snapshot is taken from.
type reader struct {
	client.Reader
	labelled lister
	// budgets together select those that matter.
	budgets []client.ListOption
	fresh   bool
}

// cached leaves out other Workloads' budgets, or a pass would cost more with each Workload in the namespace.
func (r *Reconciler) cached(workload string) reader {
	return reader{r.client, r.listCached, []client.ListOption{client.MatchingFields{workloadIndex: workload}, client.MatchingFields{workloadIndex: ""}}, false}
}

func (r *Reconciler) listCached(ctx context.Context, s *observe.Snapshot) error {
	if r.inventory == nil {
		return listByLabel(r.client)(ctx, s)
	}
	r.inventory.fill(s, r.memories.get(s.Workload), r.memoFrom, r.clock.Now())
	return nil
}

func (r *Reconciler) fresh() reader {
	return reader{r.live, listByLabel(r.live), []client.ListOption{&client.ListOptions{}}, true}
}

func (r reader) workload(ctx context.Context, name types.NamespacedName) (*v1alpha1.Workload, error) {
	workload := &v1alpha1.Workload{}
	if err := r.Get(ctx, name, workload); apierrors.IsNotFound(err) || err == nil && workload.DeletionTimestamp != nil {
		return nil, errGone
	} else if err != nil {
		return nil, fmt.Errorf("reading the Workload: %w", err)
	}
	return workload, nil
}

func (r reader) disruptionBudgets(ctx context.Context, namespace string) (budgets []*policyv1.PodDisruptionBudget, err error) {
	for _, selected := range r.budgets {
		var found policyv1.PodDisruptionBudgetList
		if err := r.List(ctx, &found, client.InNamespace(namespace), selected, client.UnsafeDisableDeepCopy); err != nil {
			return nil, fmt.Errorf("listing disruption budgets: %w", err)
		}
		budgets = append(budgets, observe.Pointers(found.Items)...)
	}
	return budgets, nil
}

func (r reader) jobPods(ctx context.Context, s *observe.Snapshot) error {
	if s.Workload.Spec.Backup == nil && len(s.Jobs) == 0 {
		return nil
	}
	var of client.ListOption = client.MatchingFields{jobPodIndex: s.Workload.Name}
	if r.fresh {
		of = client.MatchingLabels{v1alpha1.LabelJobOf: s.Workload.Name}
	}
	var pods corev1.PodList
	err := r.List(ctx, &pods, client.InNamespace(s.Workload.Namespace), of, client.UnsafeDisableDeepCopy)
	s.JobPods = observe.Pointers(pods.Items)
	return err
}

// observe takes a snapshot that shares memory with the cache.
func (r *Reconciler) observe(ctx context.Context, name types.NamespacedName, from reader) (*observe.Snapshot, error) {
	workload, err := from.workload(ctx, name)
	if err != nil {
		return nil, err
	}
	// Budgets come before pods: a disruption that the pods do not show yet then fails our write to the budget.
	budgets, err := from.disruptionBudgets(ctx, name.Namespace)
	if err != nil {
		return nil, err
	}
	snapshot := &observe.Snapshot{Workload: workload, Budgets: budgets, ClusterDomain: r.domain}
	if err := from.labelled(ctx, snapshot); err != nil {
		return nil, fmt.Errorf("listing the Workload's objects: %w", err)
	}
	// The scheduler's verdict is as good a moment later, so placeholders always come from the cache.
	var placeholders corev1.PodList
	if err := r.client.List(ctx, &placeholders, client.InNamespace(name.Namespace), client.MatchingFields{placeholderIndex: name.Name}, client.UnsafeDisableDeepCopy); err != nil {
		return nil, fmt.Errorf("listing the Workload's placeholders: %w", err)
	}
	snapshot.Pods = append(snapshot.Pods, observe.Pointers(placeholders.Items)...)
	if err := from.jobPods(ctx, snapshot); err != nil {
		return nil, fmt.Errorf("listing the pods of the Workload's Jobs: %w", err)
	}

	// A memo would keep all that a full read returns, beside the cache's copies.
	if len(snapshot.Pods) >= r.memoFrom && !from.fresh && snapshot.Parked == nil {
		snapshot.Memo = &r.memories.get(workload).memo
	}
	snapshot.Catalog = observe.NewCatalog(snapshot)
	if err := r.readSources(ctx, snapshot); err != nil {
		return nil, err
	}
	claimsFrom := r.names
	if from.fresh {
		claimsFrom = r.live
	}
	if err := r.readExtraClaims(ctx, snapshot, claimsFrom); err != nil {
		return nil, err
	}
	snapshot.Now = r.clock.Now()
	r.nodes.fill(ctx, snapshot, from.fresh)
	snapshot.Commands, snapshot.Answers = r.commands.Runs(name, snapshot.Pods), r.prober.Answers(name)
	snapshot.Since, snapshot.Now = r.since(), r.clock.Now()
	return snapshot, nil
}

func (r *Reconciler) readSources(ctx context.Context, s *observe.Snapshot) error {
	view := r.sources.View(client.ObjectKeyFromObject(s.Workload), r.clock.Now())
	s.Sources, s.Classes = map[grant.SourceRef]grant.Source{}, map[string]grant.Class{}
	for ref := range s.Catalog.Sources().Insert(s.Catalog.ProjectedSources()...) {
		if ref.Kind == grant.SourceClass {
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
	for _, claim := range s.Catalog.ExtraClaims() {
		view.Follow(source.Claim, types.NamespacedName{Namespace: s.Workload.Namespace, Name: claim})
	}
	view.Done()
	return nil
}

// readExtraClaims adds those of pod.extraVolumes that are being deleted, with nothing but their names.
func (r *Reconciler) readExtraClaims(ctx context.Context, s *observe.Snapshot, from client.Reader) error {
	for _, claim := range s.Catalog.ExtraClaims() {
		seen := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: string(source.Claim)}}
		if err := from.Get(ctx, types.NamespacedName{Namespace: s.Workload.Namespace, Name: claim}, seen); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("reading claim %s: %w", claim, err)
		}
		if seen.DeletionTimestamp != nil {
			s.Claims = append(s.Claims, &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: claim, DeletionTimestamp: seen.DeletionTimestamp}})
		}
	}
	return nil
}
