package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/overview"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/input"
	"github.com/podstead/podstead/internal/workload/rollout"
)

// sourceEdit is what applying a Secret or ConfigMap would do to it.
type sourceEdit struct {
	overview.SourceDiff
	// live is nil if there is none, or it cannot be read. If the state is Unknown, applied is only what the file says.
	live, applied client.Object
}

func (e sourceEdit) ref() grant.SourceRef {
	return grant.SourceRef{Kind: grant.SourceKind(e.Kind), Name: e.Name}
}

// matters is true if a container might get other content.
func (e sourceEdit) matters() bool {
	return e.State != overview.Unchanged && e.State != overview.Refused
}

// classes are those that hand the Secret out, or would.
func (e sourceEdit) classes() (classes []string) {
	for _, object := range []client.Object{e.live, e.applied} {
		if object != nil && e.ref().Kind == grant.SourceSecret && object.GetLabels()[v1alpha1.LabelClass] != "" {
			classes = append(classes, object.GetLabels()[v1alpha1.LabelClass])
		}
	}
	return slices.Compact(classes)
}

func (d *differ) sourceEdit(ctx context.Context, document input.Document) (sourceEdit, error) {
	object := document.Object
	e := sourceEdit{SourceDiff: overview.SourceDiff{Kind: object.GetKind(), Namespace: object.GetNamespace(), Name: object.GetName()}}
	if e.applied = newSource(e.ref().Kind); document.Decode(e.applied) != nil {
		// The decoder's own error may quote a value.
		e.State, e.Refusal = overview.Refused, document.Errorf("", "every value must be a string, and base64 in a Secret's data or a ConfigMap's binaryData").Error()
		return e, nil
	}
	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(object.GroupVersionKind())
	switch err := d.Get(ctx, client.ObjectKeyFromObject(object), stored); {
	case apierrors.IsNotFound(err):
		var refused *apierrors.StatusError
		// Any other failure says nothing of the document: the user may not create it, or the file also holds its namespace.
		if err := d.dryRunClient().Create(ctx, forApplying(object)); errors.As(err, &refused) && (apierrors.IsInvalid(err) || apierrors.IsBadRequest(err)) {
			e.State, e.Refusal = overview.Refused, document.Errorf("", "%s", withoutValues(refused.Status())).Error()
			return e, nil
		}
		e.State, e.Keys = overview.New, slices.Sorted(maps.Keys(contentOf(e.applied).Data))
		return e, nil
	case apierrors.IsForbidden(err):
		e.State = overview.Unknown
		return e, nil
	case err != nil:
		return e, err
	}
	e.live = newSource(e.ref().Kind)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, e.live); err != nil {
		return e, err
	}

	wanted, before := forApplying(object), contentOf(e.live).Data
	var refused *apierrors.StatusError
	switch err := applyOver(ctx, d.dryRunClient(), stored, wanted, d.method); {
	case err == nil:
		e.applied = newSource(e.ref().Kind)
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(wanted.Object, e.applied); err != nil {
			return e, err
		}
	case apierrors.IsForbidden(err), errors.Is(err, errManyManagers):
		// Only what becomes of a key that the file leaves out depends on how it is applied.
		if !sets.KeySet(contentOf(e.applied).Data).IsSuperset(sets.KeySet(before)) {
			e.State = overview.Unknown
			return e, nil
		}
	case errors.As(err, &refused):
		e.State, e.Refusal = overview.Refused, document.Errorf("", "%s", withoutValues(refused.Status())).Error()
		return e, nil
	default:
		return e, err
	}
	e.State, e.Keys = overview.Unchanged, grant.ChangedKeys(before, contentOf(e.applied).Data)
	if len(e.Keys) > 0 || !maps.Equal(classLabels(e.live), classLabels(e.applied)) {
		e.State = overview.Changed
	}
	return e, nil
}

// classLabels include those that decide which pods a class gives a Secret to.
func classLabels(object client.Object) map[string]string {
	labels := maps.Clone(object.GetLabels())
	maps.DeleteFunc(labels, func(key, _ string) bool { return !strings.HasPrefix(key, v1alpha1.Prefix) })
	return labels
}

// withoutValues words the API server's refusal, whose own message may quote the whole object.
func withoutValues(status metav1.Status) string {
	var causes []string
	if status.Details != nil {
		for _, cause := range status.Details.Causes {
			if cause.Type == metav1.CauseTypeForbidden || cause.Type == metav1.CauseTypeFieldValueRequired {
				causes = append(causes, cause.Field+": "+cause.Message)
			}
		}
	}
	if len(causes) > 0 {
		return strings.Join(causes, "; ")
	}
	return fmt.Sprintf(`the API server answers %d, in words that may hold a value; "kubectl apply --dry-run=server" prints them`, status.Code)
}

// editsFor gathers what the file does to the sources that a namespace's grants can draw on.
func (d *differ) editsFor(ctx context.Context, namespace string) (rollout.SourceEdits, error) {
	if edits, known := d.edits[namespace]; known {
		return edits, nil
	}
	edits := rollout.SourceEdits{Unknown: sets.New[grant.SourceRef]()}
	for _, contents := range []*grant.Contents{&edits.Before, &edits.After} {
		*contents = grant.Contents{Sources: map[grant.SourceRef]grant.Source{}, Classes: map[string]grant.Class{}}
	}
	byClass := map[string][]sourceEdit{}
	for _, e := range d.sources {
		if !e.matters() {
			continue
		}
		for _, class := range e.classes() {
			byClass[class] = append(byClass[class], e)
		}
		switch {
		case e.Namespace != namespace:
		case e.State == overview.Unknown:
			edits.Unknown.Insert(e.ref())
		default:
			if edits.After.Sources[e.ref()] = contentOf(e.applied); e.live != nil {
				edits.Before.Sources[e.ref()] = contentOf(e.live)
			}
		}
	}
	for class, secrets := range byClass {
		if err := d.editClass(ctx, edits, class, namespace, secrets); apierrors.IsForbidden(err) {
			edits.Unknown.Insert(grant.SourceRef{Kind: grant.SourceClass, Name: class})
		} else if err != nil {
			return edits, err
		}
	}
	d.edits[namespace] = edits
	return edits, nil
}

func (d *differ) editClass(ctx context.Context, edits rollout.SourceEdits, class, namespace string, secrets []sourceEdit) error {
	searched, err := d.searchNamespace(ctx, class, namespace)
	if secrets = slices.DeleteFunc(secrets, func(e sourceEdit) bool { return e.Namespace != searched }); len(secrets) == 0 {
		return err
	}
	if slices.ContainsFunc(secrets, func(e sourceEdit) bool { return e.State == overview.Unknown }) {
		edits.Unknown.Insert(grant.SourceRef{Kind: grant.SourceClass, Name: class})
		return nil
	}
	before, err := d.candidates(ctx, class, searched)
	if err != nil {
		return err
	}
	after := map[string]grant.Candidate{}
	for _, candidate := range before {
		after[candidate.Name] = candidate
	}
	for _, e := range secrets {
		if delete(after, e.Name); e.applied.GetLabels()[v1alpha1.LabelClass] == class {
			after[e.Name] = candidateOf(e.applied)
		}
	}
	edits.Before.Classes[class], edits.After.Classes[class] = grant.Class{Candidates: before}, grant.Class{Candidates: slices.Collect(maps.Values(after))}
	return nil
}

// warnOfRestartsOnChange names the pods, a Workload's or not, that follow sources without a grant.
func (d *differ) warnOfRestartsOnChange(ctx context.Context) error {
	namespaces := sets.New[string]()
	for _, e := range d.sources {
		if e.matters() && e.applied.GetLabels()[v1alpha1.LabelIgnoreChanges] != "true" {
			namespaces.Insert(e.Namespace)
		}
	}
	for _, namespace := range sets.List(namespaces) {
		var pods corev1.PodList
		// A user who may not list pods is told so where the namespace's Workloads are read.
		if err := d.List(ctx, &pods, client.InNamespace(namespace), client.MatchingLabels{v1alpha1.LabelRestartOnChange: "true"}); err != nil && !apierrors.IsForbidden(err) {
			return err
		}
		var names []string
		for i := range pods.Items {
			names = append(names, pods.Items[i].Name)
		}
		if len(names) > 0 {
			d.warn("these pods of namespace %s are labelled %s, and are evicted if they read a changed key without a grant: %s", namespace, v1alpha1.LabelRestartOnChange, overview.Fields(names))
		}
	}
	return nil
}

// reach is the namespaces whose Workloads may draw on what the file changes. It may hold metav1.NamespaceAll.
func (d *differ) reach(ctx context.Context) (sets.Set[string], error) {
	namespaces, classes := sets.New[string](), sets.New[string]()
	for _, e := range d.sources {
		if e.matters() {
			namespaces.Insert(e.Namespace)
			classes.Insert(e.classes()...)
		}
	}
	for _, name := range sets.List(classes) {
		class := &v1alpha1.SecretClass{}
		switch err := d.Get(ctx, client.ObjectKey{Name: name}, class); {
		case apierrors.IsForbidden(err):
			d.warn("Workloads of other namespaces are left out, though SecretClass %s may serve them: %v", name, err)
		case client.IgnoreNotFound(err) != nil:
			return nil, err
		case class.Spec.K8sSearch != nil && namespaces.Has(class.Spec.K8sSearch.Namespace):
			namespaces.Insert(metav1.NamespaceAll)
		}
	}
	return namespaces, nil
}
