package check

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	kindPod      = "Pod"
	kindService  = "Service"
	kindClaim    = "PersistentVolumeClaim"
	kindBudget   = "PodDisruptionBudget"
	kindNodePort = "node port"
	kindAddress  = "cluster IP"
)

// name is something that only one object can have.
type name struct{ kind, namespace, name string }

func nodePortName(port int32) name { return name{kind: kindNodePort, name: strconv.Itoa(int(port))} }

// holder has a name.
type holder struct {
	// workload has no name if the holder belongs to none.
	workload    types.NamespacedName
	description string
	// subject is set if the holder is being checked too.
	subject *subject
}

// checkDuplicates reports each later definition of an object, and leaves it out of the checks that follow.
func checkDuplicates(subjects []*subject, namespace string) {
	first := map[name]*subject{}
	for _, s := range subjects {
		object := s.document.Object
		if !s.ours || object.GetName() == "" {
			continue
		}
		key := name{object.GetKind(), cmp.Or(object.GetNamespace(), namespace), object.GetName()}
		if key.kind == v1alpha1.SecretClassKind.Kind {
			key.namespace = ""
		}
		if earlier := first[key]; earlier != nil {
			s.report(CodeDuplicateObject, "metadata.name", "this %s would overwrite the one at %s; rename or remove one", key.kind, earlier.position())
			s.workload = nil
		} else {
			first[key] = s
		}
	}
}

func (s *subject) position() string {
	if s.nameLine == 0 {
		s.nameLine = s.document.LineOf("metadata.name")
	}
	return fmt.Sprintf("%s:%d", s.document.File, s.nameLine)
}

// checkNames reports one name for each pair of holders, as Workloads that share one usually share many.
func checkNames(subjects []*subject, n relatedObjects) {
	subjects = slices.DeleteFunc(slices.Clone(subjects), func(s *subject) bool { return s.workload == nil })
	given := sets.New[types.NamespacedName]()
	for _, s := range subjects {
		given.Insert(s.key())
	}
	derived := map[name]holder{}
	for key, live := range n.workloads {
		if !given.Has(key) {
			other := holder{workload: key, description: "one of Workload " + key.Name + " in the cluster"}
			for wanted := range derivedNames(live, render.Templates(&live.Spec), instance.FromStatus(live).Set) {
				derived[wanted] = other
			}
		}
	}

	for _, s := range subjects {
		reported := sets.New[types.NamespacedName]()
		for wanted, path := range derivedNames(s.workload.Workload, s.workload.Templates, s.workload.Instances) {
			other, clash := derived[wanted]
			if !clash {
				derived[wanted] = holder{workload: s.key(), subject: s}
				other, clash = n.taken[wanted]
				clash = clash && other.workload != s.key()
			}
			if clash && !reported.Has(other.workload) {
				reported.Insert(other.workload)
				s.reportConflict(wanted, path, other)
			}
		}
	}
}

func (s *subject) reportConflict(wanted name, path string, other holder) {
	fix := "rename one of them"
	switch {
	case wanted.kind == kindNodePort, wanted.kind == kindAddress:
		fix = "choose another"
	case other.workload.Name == "":
		fix = `rename or delete one, or take over a StatefulSet's objects with "podstead adopt"`
	}
	if other.subject == s {
		other.description = "another of this Workload"
	} else if other.subject != nil {
		other.description = fmt.Sprintf("one of Workload %s (%s)", other.workload.Name, other.subject.position())
	}
	s.report(CodeNameConflict, path, "the %s %s would clash with %s; %s", wanted.kind, wanted.name, other.description, fix)
}

// derivedNames yields each name with the field that decides it. Those of Secrets follow from the pods'.
func derivedNames(workload *v1alpha1.Workload, templates map[string]*render.Template, instances instance.Set) iter.Seq2[name, string] {
	return func(yield func(name, string) bool) {
		more := true
		add := func(kind, called, path string) { more = more && yield(name{kind, workload.Namespace, called}, path) }
		for _, of := range slices.Concat(instances.Wanted, instances.Offline) {
			template := cmp.Or(templates[of.Template], templates[""])
			path := "metadata.name"
			if of.Template != "" {
				path = templatePath(of.Template) + ".name"
			}
			add(kindPod, of.Name, path)
			for _, volume := range template.Volumes {
				add(kindClaim, render.ClaimName(volume.Name, of), "spec.volumes["+string(volume.Name)+"].name")
			}
		}
		settings := orZero(workload.Spec.Service)
		for _, service := range render.Services(workload, instances.Wanted) {
			switch service.Name {
			case settings.HeadlessName:
				add(kindService, service.Name, "spec.service.headlessName")
			case render.LeaderName(workload.Name), render.FollowersName(workload.Name):
				add(kindService, service.Name, "spec.replication.leader")
			default:
				add(kindService, service.Name, "metadata.name")
			}
		}
		if render.Budget(workload) != nil {
			add(kindBudget, workload.Name, "spec.pod.disruptionBudget")
		}
		if budget := render.LeaderBudget(workload); budget != nil {
			add(kindBudget, budget.Name, "spec.replication.switchover")
		}
		if settings.ClusterIP != "" && render.HasMainService(workload) {
			more = more && yield(name{kind: kindAddress, name: settings.ClusterIP}, "spec.service.clusterIP")
		}
		// One Service may use a node port for both TCP and UDP.
		ports := sets.New[int32](0)
		for i, port := range settings.Ports {
			if !ports.Has(port.NodePort) && render.HasMainService(workload) {
				ports.Insert(port.NodePort)
				more = more && yield(nodePortName(port.NodePort), fmt.Sprintf("spec.service.ports[%d].nodePort", i))
			}
		}
	}
}
