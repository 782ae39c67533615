package placement

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	schedutil "k8s.io/kubernetes/pkg/scheduler/util"

	"github.com/podstead/podstead/internal/shared/quantity"
)

const (
	mebibyte = 1 << 20
	gibibyte = 1 << 30
)

// resourceRequest is a pod's request in the scheduler's units: thousandths of a cpu, and whole units of the rest.
type resourceRequest struct {
	name   corev1.ResourceName
	amount int64
}

func requestsOf(requests corev1.ResourceList) []resourceRequest {
	var needs []resourceRequest
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		count := quantity.Bytes
		if name == corev1.ResourceCPU {
			count = quantity.Milli
		}
		amount, err := count(requests[name])
		if errors.Is(err, quantity.ErrTooLarge) {
			amount = math.MaxInt64
		}
		if amount > 0 {
			needs = append(needs, resourceRequest{name, amount})
		}
	}
	return append(needs, resourceRequest{corev1.ResourcePods, 1})
}

func (d resourceRequest) in(amounts *framework.Resource) int64 {
	switch d.name {
	case corev1.ResourceCPU:
		return amounts.MilliCPU
	case corev1.ResourceMemory:
		return amounts.Memory
	case corev1.ResourceEphemeralStorage:
		return amounts.EphemeralStorage
	case corev1.ResourcePods:
		return int64(amounts.AllowedPodNumber)
	}
	return amounts.ScalarResources[d.name]
}

func (d resourceRequest) takenIn(usage *framework.NodeInfo) int64 {
	if d.name == corev1.ResourcePods {
		return int64(len(usage.Pods))
	}
	return d.in(usage.Requested)
}

// missing is the share of the need that an amount leaves unmet.
func (d resourceRequest) missing(amount int64) float64 {
	if amount >= d.amount {
		return 0
	}
	return float64(d.amount-max(amount, 0)) / float64(d.amount)
}

func (d resourceRequest) format(amount int64) string {
	switch {
	case d.name == corev1.ResourceCPU:
		return resource.NewMilliQuantity(amount, resource.DecimalSI).String()
	case d.name != corev1.ResourceMemory && d.name != corev1.ResourceEphemeralStorage && !strings.HasPrefix(string(d.name), corev1.ResourceHugePagesPrefix):
		return strconv.FormatInt(amount, 10)
	case amount > mebibyte && amount%mebibyte != 0:
		// Kubelets report Ki, which no one reads at this size.
		return fmt.Sprintf("%.1fMi", float64(amount)/mebibyte)
	case amount%1024 != 0:
		return fmt.Sprintf("%d bytes", amount)
	}
	return resource.NewQuantity(amount, resource.BinarySI).String()
}

func (d resourceRequest) shortfall(amount int64) string {
	return "short by " + d.format(d.amount-amount) + ": needs " + d.format(d.amount) + ", has " + d.format(amount)
}

// sizeRules ask that the pod fit on the node when it is empty.
func sizeRules(needs []resourceRequest) rules {
	var rs rules
	for _, d := range needs {
		rs = append(rs, rule{
			term: string(d.name),
			miss: func(n *node) float64 { return d.missing(d.in(n.usage.Allocatable)) },
			explain: func(n *node) string {
				if _, listed := n.Status.Allocatable[d.name]; !listed {
					return "needs " + d.format(d.amount) + ", and the node's status.allocatable lists none"
				}
				return d.shortfall(d.in(n.usage.Allocatable))
			},
		})
	}
	return rs
}

// roomRules ask that the pod fit beside what is on the node.
func roomRules(pod *corev1.Pod, needs []resourceRequest, usage func(*node) *framework.NodeInfo) rules {
	var rs rules
	for _, d := range needs {
		free := func(n *node) int64 { return d.in(n.usage.Allocatable) - d.takenIn(usage(n)) }
		rs = append(rs, rule{
			term: string(d.name),
			miss: func(n *node) float64 { return d.missing(free(n)) },
			explain: func(n *node) string {
				return d.shortfall(free(n)) + " free of " + d.format(d.in(n.usage.Allocatable))
			},
		})
	}
	for _, port := range schedutil.GetHostPorts(pod) {
		rs = append(rs, rule{
			term: "hostPorts",
			miss: allOrNothing(func(n *node) bool {
				return !usage(n).UsedPorts.CheckConflict(port.HostIP, string(port.Protocol), port.HostPort)
			}),
			explain: func(*node) string { return fmt.Sprintf("%d/%s is taken", port.HostPort, port.Protocol) },
		})
	}
	return rs
}
