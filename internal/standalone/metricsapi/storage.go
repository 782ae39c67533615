package metricsapi

import (
	"cmp"
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/warning"
	corelisters "k8s.io/client-go/listers/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/metrics/pkg/apis/metrics"
)

// podStorage is the resource pods, as rest.Getter and rest.Lister.
type podStorage struct {
	pods  corelisters.PodLister
	usage *collector
}

func (*podStorage) New() runtime.Object     { return &metrics.PodMetrics{} }
func (*podStorage) NewList() runtime.Object { return &metrics.PodMetricsList{} }
func (*podStorage) NamespaceScoped() bool   { return true }
func (*podStorage) Destroy()                {}

// GetSingularName is empty, so that clients go by the kind, and "pod" has one meaning.
func (*podStorage) GetSingularName() string { return "" }

func (s *podStorage) Get(ctx context.Context, name string, _ *metav1.GetOptions) (runtime.Object, error) {
	pod, err := s.pods.Pods(request.NamespaceValue(ctx)).Get(name)
	if err != nil {
		return nil, err
	}
	items, failures := s.measure(ctx, []*corev1.Pod{pod})
	return only(items, failures, "pods", name)
}

func (s *podStorage) List(ctx context.Context, options *internalversion.ListOptions) (runtime.Object, error) {
	pods, err := selected(s.pods.Pods(request.NamespaceValue(ctx)).List, options)
	if err != nil {
		return nil, err
	}
	items, failures := s.measure(ctx, pods)
	return &metrics.PodMetricsList{Items: items}, warnOrFail(ctx, len(items), failures)
}

func (s *podStorage) measure(ctx context.Context, pods []*corev1.Pod) (items []metrics.PodMetrics, failures []error) {
	pods = slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return pod.Spec.NodeName == "" || podutil.IsPodTerminal(pod) })
	nodes := sets.New[string]()
	for _, pod := range pods {
		nodes.Insert(pod.Spec.NodeName)
	}
	byNode := s.usage.collect(ctx, nodes)
	for _, pod := range pods {
		// A node speaks only for the pods that are bound to it.
		if item, measured := podMetrics(pod, byNode[pod.Spec.NodeName].subjects); measured {
			items = append(items, item)
		}
	}
	return items, failuresOf(byNode)
}

// podMetrics gives none while a running container has no rate: an autoscaler would take the rest for the whole.
func podMetrics(pod *corev1.Pod, subjects map[subject]usage) (_ metrics.PodMetrics, measured bool) {
	item := metrics.PodMetrics{ObjectMeta: metaOf(pod)}
	for container := range podutil.ContainerIter(&pod.Spec, podutil.AllContainers) {
		u, running := subjects[subject{types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name}, container.Name}]
		if !running {
			continue
		} else if u.rate.Window == 0 {
			return item, false
		}
		item.Containers = append(item.Containers, metrics.ContainerMetrics{Name: container.Name, Usage: u.resources()})
		item.Timestamp, item.Window.Duration = metav1.NewTime(u.cpu.At), max(item.Window.Duration, u.rate.Window.Round(time.Millisecond))
	}
	return item, len(item.Containers) > 0
}

// nodeStorage is the resource nodes.
type nodeStorage struct {
	nodes corelisters.NodeLister
	usage *collector
}

func (*nodeStorage) New() runtime.Object     { return &metrics.NodeMetrics{} }
func (*nodeStorage) NewList() runtime.Object { return &metrics.NodeMetricsList{} }
func (*nodeStorage) NamespaceScoped() bool   { return false }
func (*nodeStorage) Destroy()                {}
func (*nodeStorage) GetSingularName() string { return "" }

func (s *nodeStorage) Get(ctx context.Context, name string, _ *metav1.GetOptions) (runtime.Object, error) {
	node, err := s.nodes.Get(name)
	if err != nil {
		return nil, err
	}
	items, failures := s.measure(ctx, []*corev1.Node{node})
	return only(items, failures, "nodes", name)
}

func (s *nodeStorage) List(ctx context.Context, options *internalversion.ListOptions) (runtime.Object, error) {
	nodes, err := selected(s.nodes.List, options)
	if err != nil {
		return nil, err
	}
	items, failures := s.measure(ctx, nodes)
	return &metrics.NodeMetricsList{Items: items}, warnOrFail(ctx, len(items), failures)
}

func (s *nodeStorage) measure(ctx context.Context, nodes []*corev1.Node) (items []metrics.NodeMetrics, failures []error) {
	names := sets.New[string]()
	for _, node := range nodes {
		names.Insert(node.Name)
	}
	byNode := s.usage.collect(ctx, names)
	for _, node := range nodes {
		if u := byNode[node.Name].subjects[subject{}]; u.rate.Window > 0 {
			items = append(items, metrics.NodeMetrics{
				ObjectMeta: metaOf(node), Timestamp: metav1.NewTime(u.cpu.At), Window: metav1.Duration{Duration: u.rate.Window}, Usage: u.resources(),
			})
		}
	}
	return items, failuresOf(byNode)
}

func (u usage) resources() corev1.ResourceList {
	return corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewScaledQuantity(int64(u.rate.NanoCores), resource.Nano),
		corev1.ResourceMemory: *resource.NewQuantity(u.memory, resource.BinarySI),
	}
}

func metaOf(object metav1.Object) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: object.GetNamespace(), Name: object.GetName(), Labels: object.GetLabels(), CreationTimestamp: metav1.Now()}
}

// selected lists the objects that both selectors match, in order. The API server has refused any other field.
func selected[T metav1.Object](list func(labels.Selector) ([]T, error), options *internalversion.ListOptions) ([]T, error) {
	byLabel := options.LabelSelector
	if byLabel == nil {
		byLabel = labels.Everything()
	}
	objects, err := list(byLabel)
	objects = slices.DeleteFunc(objects, func(o T) bool {
		return options.FieldSelector != nil && !options.FieldSelector.Matches(fields.Set{"metadata.namespace": o.GetNamespace(), "metadata.name": o.GetName()})
	})
	slices.SortFunc(objects, func(a, b T) int {
		return cmp.Or(cmp.Compare(a.GetNamespace(), b.GetNamespace()), cmp.Compare(a.GetName(), b.GetName()))
	})
	return objects, err
}

func failuresOf(byNode map[string]nodeUsage) (failures []error) {
	for _, name := range sets.List(sets.KeySet(byNode)) {
		if err := byNode[name].err; err != nil {
			failures = append(failures, err)
		}
	}
	return failures
}

// warnOrFail fails a list only if nothing else would tell an autoscaler's status the cause.
func warnOrFail(ctx context.Context, items int, failures []error) error {
	if items == 0 && len(failures) > 0 {
		return apierrors.NewServiceUnavailable(failures[0].Error())
	}
	for _, err := range failures {
		warning.AddWarning(ctx, "", err.Error())
	}
	return nil
}

// only answers a Get.
func only[T any, P interface {
	*T
	runtime.Object
}](items []T, failures []error, resource, name string) (runtime.Object, error) {
	switch {
	case len(failures) > 0:
		return nil, apierrors.NewServiceUnavailable(failures[0].Error())
	case len(items) == 0:
		return nil, apierrors.NewNotFound(metrics.Resource(resource), name)
	}
	return P(&items[0]), nil
}
