package metricsapi

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta/table"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	quota "k8s.io/apiserver/pkg/quota/v1"
	"k8s.io/metrics/pkg/apis/metrics"
)

func (*podStorage) ConvertToTable(_ context.Context, object, _ runtime.Object) (*metav1.Table, error) {
	return toTable(object, func(item runtime.Object) (sum corev1.ResourceList, window metav1.Duration) {
		pod := item.(*metrics.PodMetrics)
		for _, container := range pod.Containers {
			sum = quota.Add(sum, container.Usage)
		}
		return sum, pod.Window
	})
}

func (*nodeStorage) ConvertToTable(_ context.Context, object, _ runtime.Object) (*metav1.Table, error) {
	return toTable(object, func(item runtime.Object) (corev1.ResourceList, metav1.Duration) {
		node := item.(*metrics.NodeMetrics)
		return node.Usage, node.Window
	})
}

// toTable gives `kubectl get` its columns.
func toTable(object runtime.Object, usageOf func(runtime.Object) (corev1.ResourceList, metav1.Duration)) (*metav1.Table, error) {
	rows, err := table.MetaToTableRow(object, func(item runtime.Object, _ metav1.Object, name, _ string) ([]any, error) {
		used, window := usageOf(item)
		return []any{name, fmt.Sprintf("%dm", used.Cpu().ScaledValue(resource.Milli)), fmt.Sprintf("%dMi", used.Memory().Value()>>20), window.Duration.String()}, nil
	})
	return &metav1.Table{Rows: rows, ColumnDefinitions: []metav1.TableColumnDefinition{
		{Name: "Name", Type: "string", Format: "name"}, {Name: "CPU", Type: "string"}, {Name: "Memory", Type: "string"}, {Name: "Window", Type: "string"},
	}}, err
}
