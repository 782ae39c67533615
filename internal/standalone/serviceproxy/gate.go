package serviceproxy

import (
	"sync"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	discoverylisters "k8s.io/client-go/listers/discovery/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/kubernetes/pkg/proxy"

	"github.com/podstead/podstead/internal/standalone/loadbalancer"
)

// withheldSuffix makes a name that no real Service can have.
const withheldSuffix = ".withheld"

// A gate stands between the informers and the proxier, and lets the host's address through only on the ports that
// a Service holds. The proxier sees its other ports as a second Service, with copies of the endpoints.
type gate struct {
	proxy.Provider
	slices discoverylisters.EndpointSliceLister

	mu         sync.Mutex
	assignment loadbalancer.Assignment
	affected   map[cache.ObjectName]*view
}

// A view is what the proxier has been told of a Service.
type view struct {
	service, shown, withheld *corev1.Service
	// copies is nil unless there is a withheld.
	copies map[string]*discoveryv1.EndpointSlice
}

// assign returns after a sync, if the proxier has begun to make them.
func (g *gate) assign(assignment loadbalancer.Assignment) {
	g.mu.Lock()
	g.assignment = assignment
	for _, v := range g.affected {
		g.show(v, v.service)
	}
	g.mu.Unlock()
	g.OnServiceSynced() // the one way to wait for a sync
}

func (g *gate) OnServiceAdd(service *corev1.Service)    { g.OnServiceUpdate(nil, service) }
func (g *gate) OnServiceDelete(service *corev1.Service) { g.OnServiceUpdate(service, nil) }

func (g *gate) OnServiceUpdate(before, after *corev1.Service) {
	g.mu.Lock()
	defer g.mu.Unlock()
	v := &view{shown: before}
	if before != nil {
		if known := g.affected[cache.MetaObjectToName(before)]; known != nil {
			v = known
		}
		delete(g.affected, cache.MetaObjectToName(before))
	}
	if after != nil && loadbalancer.Affects(after) {
		g.affected[cache.MetaObjectToName(after)] = v
	}
	g.show(v, after)
}

// show brings a view up to date with a Service, which is nil once it is deleted.
func (g *gate) show(v *view, service *corev1.Service) {
	shown, withheld := service, (*corev1.Service)(nil)
	if service != nil && loadbalancer.Affects(service) {
		shown, withheld = g.assignment.Split(service)
	}
	if withheld != nil {
		// As a LoadBalancer, it would open the health check's port a second time.
		withheld.Name, withheld.Spec.Type = service.Name+withheldSuffix, corev1.ServiceTypeNodePort
	}
	if withheld != nil && v.copies == nil {
		v.copies = map[string]*discoveryv1.EndpointSlice{}
		// A lister does not fail.
		slices, _ := g.slices.EndpointSlices(service.Namespace).List(labels.ValidatedSetSelector{discoveryv1.LabelServiceName: service.Name})
		for _, slice := range slices {
			g.copySlice(v, slice)
		}
	}
	g.Provider.OnServiceUpdate(v.shown, shown)
	g.Provider.OnServiceUpdate(v.withheld, withheld)
	if withheld == nil {
		for _, slice := range v.copies {
			g.Provider.OnEndpointSliceDelete(slice)
		}
		v.copies = nil
	}
	v.service, v.shown, v.withheld = service, shown, withheld
}

func (g *gate) copySlice(v *view, slice *discoveryv1.EndpointSlice) {
	slice = slice.DeepCopy()
	slice.Labels[discoveryv1.LabelServiceName] += withheldSuffix
	v.copies[slice.Name] = slice
	g.Provider.OnEndpointSliceAdd(slice)
}

// splitView returns the view of a slice's Service, if that has ports withheld.
func (g *gate) splitView(slice *discoveryv1.EndpointSlice) *view {
	if v := g.affected[cache.NewObjectName(slice.Namespace, slice.Labels[discoveryv1.LabelServiceName])]; v != nil && v.copies != nil {
		return v
	}
	return nil
}

func (g *gate) OnEndpointSliceAdd(slice *discoveryv1.EndpointSlice) {
	g.OnEndpointSliceUpdate(nil, slice)
}

func (g *gate) OnEndpointSliceUpdate(before, after *discoveryv1.EndpointSlice) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.Provider.OnEndpointSliceUpdate(before, after)
	if v := g.splitView(after); v != nil {
		g.copySlice(v, after)
	}
}

func (g *gate) OnEndpointSliceDelete(slice *discoveryv1.EndpointSlice) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.Provider.OnEndpointSliceDelete(slice)
	if v := g.splitView(slice); v != nil && v.copies[slice.Name] != nil {
		g.Provider.OnEndpointSliceDelete(v.copies[slice.Name])
		delete(v.copies, slice.Name)
	}
}
