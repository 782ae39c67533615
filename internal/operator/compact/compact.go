// Package compact shrinks objects on their way into the cache. Most of a pod is the same as in its
// siblings, and nothing may change what is cached, so they can share it.
package compact

import (
	"crypto/sha256"
	"reflect"
	"slices"
	"unique"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/lru"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// poolSize can be small, as siblings come together, both in a list and in time.
const poolSize = 2048

// Pool holds the parts that were lately seen.
type Pool struct{ parts *lru.Cache }

// NewPool returns an empty one.
func NewPool() Pool { return Pool{lru.New(poolSize)} }

// Pod drops what no plan reads: variables and sound volumes, which name the instance, and two conditions.
// Patches hold only differences, so they remove none of it.
func (p Pool) Pod(pod *corev1.Pod) {
	p.Meta(&pod.ObjectMeta)
	spec := pod.Spec
	spec.Hostname, spec.NodeName, spec.Volumes = "", "", nil
	for _, volume := range pod.Spec.Volumes {
		if observe.HasEmptyProjection(volume) {
			spec.Volumes = append(spec.Volumes, volume)
		}
	}
	spec.Containers, spec.InitContainers = p.containers(spec.Containers), p.containers(spec.InitContainers)
	spec = *share(p, &spec)
	spec.Hostname, spec.NodeName = pod.Spec.Hostname, pod.Spec.NodeName
	pod.Spec = spec

	pod.Annotations = p.annotations(pod.Annotations)

	status := &pod.Status
	conditions := slices.DeleteFunc(status.Conditions, func(c corev1.PodCondition) bool {
		unread := c.Type == corev1.PodInitialized || c.Type == corev1.ContainersReady
		return unread && !slices.Contains(pod.Spec.ReadinessGates, corev1.PodReadinessGate{ConditionType: c.Type})
	})
	status.Conditions = slices.Grow([]corev1.PodCondition(nil), len(conditions))
	for _, c := range conditions {
		c.Type, c.Status, c.Reason = intern(c.Type), intern(c.Status), intern(c.Reason)
		status.Conditions = append(status.Conditions, c)
	}
	status.Resources, status.AllocatedResources = p.requirements(status.Resources), p.resources(status.AllocatedResources)
	for _, containers := range [][]corev1.ContainerStatus{status.InitContainerStatuses, status.ContainerStatuses} {
		for i := range containers {
			c := &containers[i]
			same := share(p, &corev1.ContainerStatus{
				Name: c.Name, Image: c.Image, ImageID: c.ImageID, VolumeMounts: c.VolumeMounts, User: c.User,
			})
			c.Name, c.Image, c.ImageID, c.VolumeMounts, c.User = same.Name, same.Image, same.ImageID, same.VolumeMounts, same.User
			c.Resources, c.AllocatedResources = p.requirements(c.Resources), p.resources(c.AllocatedResources)
		}
	}
}

func (p Pool) containers(containers []corev1.Container) []corev1.Container {
	bare := slices.Clone(containers)
	for i := range bare {
		bare[i].Env, bare[i].Resources = nil, *p.requirements(&bare[i].Resources)
	}
	return bare
}

// Node returns what plans read of one, which is a small part.
func (p Pool) Node(node *corev1.Node) *corev1.Node {
	kept := observe.NodeEssentials(node)
	same := share(p, &corev1.Node{Spec: kept.Spec, Status: corev1.NodeStatus{Images: kept.Status.Images}})
	kept.Labels, kept.Spec = internAll(kept.Labels), same.Spec
	kept.Status.Images, kept.Status.Allocatable = same.Status.Images, p.resources(kept.Status.Allocatable)
	return kept
}

// Claim loses nothing but its managed fields.
func (p Pool) Claim(claim *corev1.PersistentVolumeClaim) {
	p.Meta(&claim.ObjectMeta)
	same := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Annotations: claim.Annotations}, Spec: claim.Spec, Status: claim.Status}
	same.Spec.VolumeName = ""
	same, volume := share(p, same), claim.Spec.VolumeName
	claim.Annotations, claim.Spec, claim.Status = same.Annotations, same.Spec, same.Status
	claim.Spec.VolumeName = volume
}

// Secret loses nothing but its managed fields.
func (p Pool) Secret(secret *corev1.Secret) {
	p.Meta(&secret.ObjectMeta)
	secret.Annotations = p.annotations(secret.Annotations)
	// What expires was issued for one instance.
	if !record.VersionOf(secret).Expires() {
		secret.Data = share(p, &corev1.Secret{Data: secret.Data}).Data
	}
}

// Slice keeps, of one that Kubernetes manages, only which pods the main or the leader's Service lists, and whether they are ready.
func (p Pool) Slice(slice *discoveryv1.EndpointSlice) {
	p.Meta(&slice.ObjectMeta)
	if slice.Labels[discoveryv1.LabelManagedBy] == observe.ManualEndpointManager {
		return
	}
	endpoints := slice.Endpoints
	service, workload := slice.Labels[discoveryv1.LabelServiceName], slice.Labels[v1alpha1.LabelWorkload]
	if slice.Endpoints = nil; service != workload && service != render.LeaderName(workload) {
		return
	}
	slice.Endpoints = slices.Grow(slice.Endpoints, len(endpoints))
	for _, endpoint := range endpoints {
		if endpoint.TargetRef != nil {
			slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{
				TargetRef: &corev1.ObjectReference{UID: endpoint.TargetRef.UID}, Conditions: discoveryv1.EndpointConditions{Ready: endpoint.Conditions.Ready},
			})
		}
	}
}

// Meta loses nothing but its managed fields.
func (p Pool) Meta(meta *metav1.ObjectMeta) {
	same := share(p, &metav1.ObjectMeta{Namespace: meta.Namespace, OwnerReferences: meta.OwnerReferences, Finalizers: meta.Finalizers})
	meta.Namespace, meta.OwnerReferences, meta.Finalizers, meta.ManagedFields = same.Namespace, same.OwnerReferences, same.Finalizers, nil
	meta.Labels = internAll(meta.Labels)
}

// annotations are the same in the objects that one reconcile has made.
func (p Pool) annotations(all map[string]string) map[string]string {
	return share(p, &metav1.ObjectMeta{Annotations: internAll(all)}).Annotations
}

func intern[S ~string](text S) S { return S(unique.Make(string(text)).Value()) }

func internAll(entries map[string]string) map[string]string {
	if entries == nil {
		return nil
	}
	interned := make(map[string]string, len(entries))
	for key, value := range entries {
		interned[intern(key)] = intern(value)
	}
	return interned
}

// requirements shares each list by itself, as a spec and a status repeat it, and the least map of quantities takes 600 bytes.
func (p Pool) requirements(all *corev1.ResourceRequirements) *corev1.ResourceRequirements {
	if all == nil {
		return nil
	}
	return share(p, &corev1.ResourceRequirements{Requests: p.resources(all.Requests), Limits: p.resources(all.Limits), Claims: all.Claims})
}

func (p Pool) resources(list corev1.ResourceList) corev1.ResourceList {
	if list == nil {
		return nil
	}
	return share(p, &corev1.ResourceRequirements{Requests: list}).Requests
}

// share returns an equal part from the pool or, if there is none, adds this one.
func share[T any, P interface {
	*T
	Marshal() ([]byte, error)
}](pool Pool, part P) P {
	if part == nil {
		return nil
	}
	encoded, err := part.Marshal()
	if err != nil {
		return part
	}
	key := struct {
		kind reflect.Type
		sum  [sha256.Size]byte
	}{reflect.TypeFor[T](), sha256.Sum256(encoded)}
	if found, ok := pool.parts.Get(key); ok {
		return found.(P)
	}
	pool.parts.Add(key, part)
	return part
}
