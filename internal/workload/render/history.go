package render

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/podstead/podstead/api/v1alpha1"
)

// annotationRevisions lists the template=revision pairs of a ControllerRevision. With it, a
// pod's revision is found without decoding the history or hashing it again.
const annotationRevisions = v1alpha1.Prefix + "revisions"

// HistoryName is the name of the ControllerRevision that holds exactly these templates.
func HistoryName(workload *v1alpha1.Workload, templates map[string]*Template) string {
	return workload.Name + "-" + shortHash(workload.Name, revisionList(templates))
}

// History records the part of the spec that the templates come from. The caller numbers it.
func History(workload *v1alpha1.Workload, templates map[string]*Template) *appsv1.ControllerRevision {
	spec := workload.Spec.DeepCopy()
	spec.Replicas, spec.Ordinals, spec.OfflineInstances = nil, nil, nil
	spec.Restarts, spec.Rollout, spec.VolumeRetention = nil, nil, nil
	spec.Replication, spec.Switchovers, spec.Rebuilds = nil, nil, nil
	spec.Backup, spec.Backups, spec.RestoreFrom = nil, nil, ""
	if spec.Service != nil {
		spec.Service = &v1alpha1.Service{HeadlessName: spec.Service.HeadlessName}
	}
	if spec.Pod != nil {
		spec.Pod.DisruptionBudget = nil
	}
	for i := range spec.Instances {
		spec.Instances[i].Replicas, spec.Instances[i].Ordinals = nil, nil
	}

	history := &appsv1.ControllerRevision{ObjectMeta: ownedMeta(workload, HistoryName(workload, templates))}
	history.Annotations = map[string]string{annotationRevisions: revisionList(templates)}
	// Through a map, to sort the keys as any patch will. Otherwise the API server would see the
	// immutable data change, and refuse even the garbage collector's patches.
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(spec)
	utilruntime.Must(err)
	history.Data.Raw, err = json.Marshal(fields)
	utilruntime.Must(err)
	return history
}

func revisionList(templates map[string]*Template) string {
	var pairs []string
	for _, name := range sortedKeys(templates) {
		pairs = append(pairs, name+"="+templates[name].Revision)
	}
	return strings.Join(pairs, ",")
}

// RevisionsIn maps the revisions that a ControllerRevision holds to their templates' names.
func RevisionsIn(history *appsv1.ControllerRevision) map[string]string {
	revisions := map[string]string{}
	for pair := range strings.SplitSeq(history.Annotations[annotationRevisions], ",") {
		if template, revision, ok := strings.Cut(pair, "="); ok {
			revisions[revision] = template
		}
	}
	return revisions
}

// SpecIn is the part of a spec that History recorded.
func SpecIn(history *appsv1.ControllerRevision) (*v1alpha1.WorkloadSpec, error) {
	var spec v1alpha1.WorkloadSpec
	if err := json.Unmarshal(history.Data.Raw, &spec); err != nil {
		return nil, fmt.Errorf("decoding ControllerRevision %s: %w", history.Name, err)
	}
	return &spec, nil
}

// TemplatesIn restores the templates that a ControllerRevision holds.
func TemplatesIn(history *appsv1.ControllerRevision) ([]*Template, error) {
	spec, err := SpecIn(history)
	if err != nil {
		return nil, err
	}
	templates := withoutRevisions(spec)
	var restored []*Template
	for revision, name := range RevisionsIn(history) {
		if template, ok := templates[name]; ok {
			template.Revision = revision
			restored = append(restored, template)
		}
	}
	slices.SortFunc(restored, func(a, b *Template) int { return strings.Compare(a.Name, b.Name) })
	return restored, nil
}
