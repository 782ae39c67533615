package model

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/api/v1alpha1"
)

// Sync gives the node and each controller one turn.
func (c *Cluster) Sync() {
	for _, pod := range All[corev1.Pod](c.Objects) {
		c.SyncPod(pod)
	}
	c.SyncJobs()
	c.CollectGarbage()
	c.SyncBudgets()
	c.SyncEndpoints()
}

// Every lists all that is stored.
func (c *Cluster) Every() (objects []Object) {
	for _, kind := range slices.Sorted(maps.Keys(c.Objects)) {
		objects = append(objects, c.Objects[kind]...)
	}
	return objects
}

// owner is nil if it is gone, even if another has its name.
func (c *Cluster) owner(of Object, reference metav1.OwnerReference) Object {
	for _, namespace := range []string{of.GetNamespace(), ""} {
		if found := c.Get(reference.Kind, namespace, reference.Name); found != nil && found.GetUID() == reference.UID {
			return found
		}
	}
	return nil
}

// CollectGarbage deletes what has lost all its owners, and lets deleted claims go that no pod uses.
func (c *Cluster) CollectGarbage() {
	for _, object := range c.Every() {
		owners := object.GetOwnerReferences()
		if object.GetDeletionTimestamp() != nil ||
			len(owners) > 0 && !slices.ContainsFunc(owners, func(o metav1.OwnerReference) bool { return c.owner(object, o) != nil }) {
			c.delete(object)
		}
	}
}

// Purge removes an object at once, whatever runs in it or uses it.
func (c *Cluster) Purge(object Object) {
	c.remove(object)
}

// Orphan is what `kubectl delete --cascade=orphan` does before the owner goes.
func (c *Cluster) Orphan(owner Object) {
	refers := func(o metav1.OwnerReference) bool { return o.UID == owner.GetUID() }
	for _, object := range c.Every() {
		if owners := object.GetOwnerReferences(); slices.ContainsFunc(owners, refers) {
			orphan := shallowCopy(object)
			orphan.SetOwnerReferences(slices.DeleteFunc(slices.Clone(owners), refers))
			c.Put(orphan)
		}
	}
}

// SliceController is the manager of the slices that SyncEndpoints keeps.
const SliceController = "endpointslice-controller.k8s.io"

// SyncEndpoints keeps a slice for each Workload's main Service, and no other.
func (c *Cluster) SyncEndpoints() {
	for _, service := range All[corev1.Service](c.Objects) {
		if service.Spec.Selector[v1alpha1.LabelRouted] == "" {
			continue
		}
		slice := &discoveryv1.EndpointSlice{AddressType: discoveryv1.AddressTypeIPv4, ObjectMeta: metav1.ObjectMeta{
			Namespace: service.Namespace, Name: service.Name + "-" + string(service.UID),
			Labels:          map[string]string{discoveryv1.LabelServiceName: service.Name, discoveryv1.LabelManagedBy: SliceController},
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(service, corev1.SchemeGroupVersion.WithKind("Service"))},
		}}
		maps.Copy(slice.Labels, service.Labels)
		for _, pod := range All[corev1.Pod](c.Objects) {
			if selects(service, service.Spec.Selector, pod) && pod.DeletionTimestamp == nil && !ended(pod) &&
				(Ready(pod) || service.Spec.PublishNotReadyAddresses && pod.Spec.NodeName != "") {
				slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{TargetRef: &corev1.ObjectReference{Name: pod.Name, UID: pod.UID}})
			}
		}
		if live := Find[discoveryv1.EndpointSlice](c.Objects, slice.Namespace, slice.Name); live != nil {
			if slices.Equal(targets(live), targets(slice)) {
				continue
			}
			slice.UID, slice.CreationTimestamp = live.UID, live.CreationTimestamp
		}
		c.Put(slice)
	}
}

func targets(slice *discoveryv1.EndpointSlice) (uids []types.UID) {
	for _, endpoint := range slice.Endpoints {
		uids = append(uids, endpoint.TargetRef.UID)
	}
	return uids
}

// InService lists the pods that some slice sends requests to.
func (c *Cluster) InService() (names []string) {
	for _, slice := range All[discoveryv1.EndpointSlice](c.Objects) {
		for _, endpoint := range slice.Endpoints {
			names = append(names, endpoint.TargetRef.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
