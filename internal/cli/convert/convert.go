// Package convert turns a StatefulSet or Deployment, with its Services and budget, into a Workload. It does no I/O.
//
// It works on copies, and clears each field as it carries it over. Whatever is left at the end is
// reported, so a field that this package has never heard of cannot go missing unnoticed. It then renders
// the Workload, and reports whatever else differs from the objects that the original gives.
package convert

import (
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

// The kinds that are converted.
const (
	KindStatefulSet = "StatefulSet"
	KindDeployment  = "Deployment"
	KindService     = "Service"
	KindBudget      = "PodDisruptionBudget"
)

// Source names an object of the Workload's namespace.
type Source struct{ Kind, Name string }

func (s Source) String() string { return s.Kind + "/" + s.Name }

// Note is one difference between the original and the Workload.
type Note struct {
	Source Source
	// Field is empty if the note is about the whole object.
	Field string
	// Lost is set if the original asks for something that the Workload will not do.
	Lost    bool
	Message string
}

func (n Note) String() string {
	verdict, subject := "note", n.Source.String()
	if n.Lost {
		verdict = "lost"
	}
	if n.Field != "" {
		subject += " " + n.Field
	}
	return fmt.Sprintf("%s: %s: %s", verdict, subject, n.Message)
}

// RelatedObjects are the other objects of a namespace. Those that have nothing to do with the pods are ignored.
type RelatedObjects struct {
	Services []corev1.Service
	Budgets  []policyv1.PodDisruptionBudget
	Accounts []corev1.ServiceAccount
}

// Result is a Workload, and an account of how it differs.
type Result struct {
	Workload *v1alpha1.Workload
	// Replaced are the objects that the Workload stands in for.
	Replaced []Source
	// Kept are Services that select the pods under a name that no Workload derives. They go on working as they are.
	Kept  []string
	Notes []Note
}

type converter struct {
	Result
	spec    *v1alpha1.WorkloadSpec
	source  Source
	related RelatedObjects
	// mainName is what the main container was called.
	mainName string
	// explained holds the fields that a note accounts for, with all below them.
	explained map[sourceField]bool
}

type sourceField struct {
	Source
	field string
}

// StatefulSet converts a StatefulSet. The pods and claims keep their names.
func StatefulSet(original *appsv1.StatefulSet, related RelatedObjects) Result {
	set := original.DeepCopy()
	set.TypeMeta, set.Status = metav1.TypeMeta{}, appsv1.StatefulSetStatus{}
	c := begin(KindStatefulSet, &set.ObjectMeta, related)
	c.spec.Replicas = take(&set.Spec.Replicas)
	c.spec.Pod.StatefulSetLabels = true
	c.claims(&set.Spec)
	c.statefulSetRollout(&set.Spec)
	headless := take(&set.Spec.ServiceName)
	c.revisionLabel(&set.Spec.Template.Spec, appsv1.StatefulSetRevisionLabel)
	c.podAndRelated(&set.Spec.Template, headless)
	return c.finish(set, controller{original.Spec.Selector, &original.Spec.Template, &original.Spec})
}

// Deployment converts a Deployment. Its pods get stable names.
func Deployment(original *appsv1.Deployment, related RelatedObjects) Result {
	deployment := original.DeepCopy()
	deployment.TypeMeta, deployment.Status, deployment.Spec.Selector = metav1.TypeMeta{}, appsv1.DeploymentStatus{}, nil
	c := begin(KindDeployment, &deployment.ObjectMeta, related)
	c.spec.Replicas = take(&deployment.Spec.Replicas)
	c.deploymentRollout(&deployment.Spec)
	c.note(c.source, podPath+".hostname", "the pods are named %s-0 and so on, and keep their names", c.Workload.Name)
	c.revisionLabel(&deployment.Spec.Template.Spec, appsv1.DefaultDeploymentUniqueLabelKey)
	c.podAndRelated(&deployment.Spec.Template, "")
	return c.finish(deployment, controller{selector: original.Spec.Selector, template: &original.Spec.Template})
}

func begin(kind string, meta *metav1.ObjectMeta, related RelatedObjects) *converter {
	workload := &v1alpha1.Workload{Spec: v1alpha1.WorkloadSpec{Pod: &v1alpha1.Pod{}, Rollout: &v1alpha1.Rollout{}, Service: &v1alpha1.Service{}}}
	workload.SetGroupVersionKind(v1alpha1.WorkloadKind)
	workload.Name, workload.Namespace = meta.Name, meta.Namespace
	clearBookkeeping(meta)
	workload.Labels, workload.Annotations = take(&meta.Labels), take(&meta.Annotations)
	source := Source{kind, workload.Name}
	return &converter{Result: Result{Workload: workload, Replaced: []Source{source}}, spec: &workload.Spec, source: source, related: related}
}

func (c *converter) podAndRelated(template *corev1.PodTemplateSpec, headless string) {
	c.spec.Pod.Labels, c.spec.Pod.Annotations = take(&template.Labels), take(&template.Annotations)
	// Controllers name the pods themselves.
	template.Name, template.Namespace, template.CreationTimestamp = "", "", metav1.Time{}
	services := c.selectingServices()
	c.declareTargets(&template.Spec, services)
	c.pod(&template.Spec)
	c.services(services, headless)
	c.budget()
}

func (c *converter) finish(rest metav1.Object, original controller) Result {
	c.reportRest(c.source, rest)
	c.spec.Pod, c.spec.Rollout, c.spec.Service = unlessEmpty(c.spec.Pod), unlessEmpty(c.spec.Rollout), unlessEmpty(c.spec.Service)
	c.compare(original)
	return c.Result
}

// clearBookkeeping removes an object's identity, and what the cluster and kubectl wrote on it.
func clearBookkeeping(meta *metav1.ObjectMeta) {
	meta.Name, meta.Namespace, meta.UID, meta.ResourceVersion = "", "", "", ""
	meta.Generation, meta.CreationTimestamp, meta.ManagedFields = 0, metav1.Time{}, nil
	delete(meta.Annotations, corev1.LastAppliedConfigAnnotation)
	delete(meta.Annotations, "deployment.kubernetes.io/revision")
}

// addNote adds a note that accounts for no difference in the objects.
func (c *converter) addNote(source Source, field, format string, args ...any) {
	c.Notes = append(c.Notes, Note{source, field, false, fmt.Sprintf(format, args...)})
}

func (c *converter) note(source Source, field, format string, args ...any) {
	c.addNote(source, field, format, args...)
	c.explain(source, field)
}

func (c *converter) lose(source Source, field, format string, args ...any) {
	c.Notes = append(c.Notes, Note{source, field, true, fmt.Sprintf(format, args...)})
	c.explain(source, field)
}

func (c *converter) explain(source Source, field string) {
	if c.explained == nil {
		c.explained = map[sourceField]bool{}
	}
	c.explained[sourceField{source, field}] = true
}

func (c *converter) explains(source Source, field string) bool {
	for ; field != ""; field = field[:max(0, strings.LastIndexAny(field, ".["))] {
		if c.explained[sourceField{source, field}] {
			return true
		}
	}
	return false
}
