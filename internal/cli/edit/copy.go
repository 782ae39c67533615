package edit

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// Copy is a new Workload that restores one of its origin's backups.
type Copy struct {
	*v1alpha1.Workload
	// Changes are how it differs, apart from its name and the origin's requests.
	Changes []string
	// Hazards are the ways in which it could harm its origin. Only a person can remove them.
	Hazards []string
}

// NewCopy keeps the origin's grants, as the data comes back with the passwords that it had. services are those of the namespace.
func NewCopy(origin *v1alpha1.Workload, name, from string, services []corev1.Service) (Copy, error) {
	if len(render.BackupOf(origin).Restore) == 0 {
		return Copy{}, fmt.Errorf("%s has no command for a restore; set spec.backup.restore", origin.Name)
	}
	if name == origin.Name {
		return Copy{}, fmt.Errorf("a restore never writes over the data of %s; give --as another name", name)
	}
	// With the origin's labels and annotations, a GitOps tool would take it for its own, and prune it.
	c := Copy{Workload: &v1alpha1.Workload{ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: origin.Namespace}, Spec: *origin.Spec.DeepCopy()}}
	c.SetGroupVersionKind(v1alpha1.WorkloadKind)
	spec := &c.Spec
	spec.RestoreFrom, spec.Backup.Suspend = from, nil
	spec.Restarts, spec.Switchovers, spec.Rebuilds, spec.Backups, spec.OfflineInstances = nil, nil, nil, nil, nil
	if ptr.Deref(spec.Replicas, 1) == 0 {
		spec.Replicas, c.Changes = new(int32(1)), append(c.Changes, "it has one instance, where "+origin.Name+" has none")
	}
	c.leaveAddresses()
	c.renameSelectors(origin.Name)
	c.findPeers(origin)
	c.findSharedVolumes(origin.Name)
	return c, c.findServices(services)
}

// leaveAddresses keeps the copy from taking an address or a DNS record by which clients reach the origin.
func (c *Copy) leaveAddresses() {
	service := c.Spec.Service
	if service == nil {
		return
	}
	before := service.DeepCopy()
	service.Type, service.ClusterIP, service.ExternalTrafficPolicy, service.Annotations, service.HeadlessName = "", "", "", nil, ""
	for i := range service.Ports {
		service.Ports[i].NodePort = 0
	}
	if service.Headless != nil {
		service.Headless.Annotations = nil
	}
	if c.Spec.Service = unlessEmpty(*service); !equality.Semantic.DeepEqual(before, service) {
		c.Changes = append(c.Changes, "its Services have the default type, names and addresses, and no annotations")
	}
}

// renameSelectors has rules that spread the origin's instances spread the copy's.
func (c *Copy) renameSelectors(origin string) {
	pod := ptr.Deref(c.Spec.Pod, v1alpha1.Pod{})
	var selectors []*metav1.LabelSelector
	for _, constraint := range pod.TopologySpreadConstraints {
		selectors = append(selectors, constraint.LabelSelector)
	}
	for _, term := range render.PodAffinityTerms(pod.Affinity) {
		selectors = append(selectors, term.LabelSelector)
	}
	for _, selector := range slices.DeleteFunc(selectors, func(s *metav1.LabelSelector) bool { return s == nil }) {
		if selector.MatchLabels[v1alpha1.LabelWorkload] == origin {
			selector.MatchLabels[v1alpha1.LabelWorkload] = c.Name
		}
		for _, rule := range selector.MatchExpressions {
			if i := slices.Index(rule.Values, origin); i >= 0 && rule.Key == v1alpha1.LabelWorkload {
				rule.Values[i] = c.Name
			}
		}
	}
}

// findPeers looks for the origin's host names, by which the copy could join it or write to it.
func (c *Copy) findPeers(origin *v1alpha1.Workload) {
	name := regexp.QuoteMeta(origin.Name)
	headless := regexp.QuoteMeta(render.Templates(&origin.Spec)[""].Headless(origin))
	if headless == name {
		// A word such as postgres is a host only with a dot beside it.
		headless = `[\w-]+\.` + name
	}
	namespace := regexp.QuoteMeta(origin.Namespace)
	host := regexp.MustCompile(`(?:^|[^\w-])(` + headless + `|` + name + `-(?:leader|followers|\d+)|` + name + `\.` + namespace + `)(?:$|[^\w-])`)
	var search func(at *field.Path, value any)
	search = func(at *field.Path, value any) {
		switch value := value.(type) {
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				if !slices.Contains(namesOfObjects, key) {
					search(at.Child(key), value[key])
				}
			}
		case []any:
			for i, item := range value {
				search(at.Index(i), item)
			}
		case string:
			if match := host.FindStringSubmatch(value); match != nil {
				c.Hazards = append(c.Hazards, fmt.Sprintf("%s names %s, a host of %s, which the copy could then join or write to; "+
					"derive the name from the pod's label %s", at, match[1], origin.Name, v1alpha1.LabelWorkload))
			}
		}
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&c.Spec)
	utilruntime.Must(err)
	search(field.NewPath("spec"), fields)
}

// namesOfObjects are the fields whose text may look like a host, and is never one.
var namesOfObjects = []string{"name", "image", "secret", "configMap", "secretClass", "serviceAccount", "serviceAccountName", "extraVolumes", "restoreFrom"}

func (c *Copy) findSharedVolumes(origin string) {
	template := render.Templates(&c.Spec)[""]
	mounts := slices.Clone(template.Pod.ExtraVolumeMounts)
	for _, container := range template.Containers() {
		mounts = append(mounts, container.VolumeMounts...)
	}
	for _, volume := range template.Pod.ExtraVolumes {
		claim := volume.PersistentVolumeClaim
		writes := slices.ContainsFunc(mounts, func(mount corev1.VolumeMount) bool { return mount.Name == volume.Name && !mount.ReadOnly })
		if writes && (claim != nil && !claim.ReadOnly || volume.HostPath != nil || volume.NFS != nil && !volume.NFS.ReadOnly) {
			c.Hazards = append(c.Hazards, fmt.Sprintf("its instances would write to %s in pod.extraVolumes, as those of %s do; give them another, or mount it readOnly", volume.Name, origin))
		}
	}
}

// findServices looks for one that would send the origin's clients to the copy.
func (c *Copy) findServices(services []corev1.Service) error {
	set, problem := instance.Assign(c.Workload, instance.Past{})
	if problem != nil {
		return problem
	}
	templates := render.Templates(&c.Spec)
	for _, own := range render.Services(c.Workload, set.Wanted) {
		if slices.ContainsFunc(services, func(other corev1.Service) bool {
			return other.Name == own.Name && other.Labels[v1alpha1.LabelWorkload] != c.Name
		}) {
			return fmt.Errorf("the copy needs the name of Service %s, which exists; give --as another name", own.Name)
		}
	}
	for _, service := range services {
		selects := func(of instance.Instance) bool {
			return labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(render.PodLabels(c.Workload, templates[of.Template], of)))
		}
		if len(service.Spec.Selector) > 0 && service.Spec.Selector[v1alpha1.LabelWorkload] != c.Name && slices.ContainsFunc(set.Wanted, selects) {
			c.Hazards = append(c.Hazards, fmt.Sprintf("Service %s would send its clients to the copy too; change the copy's pod.labels", service.Name))
		}
	}
	return nil
}
