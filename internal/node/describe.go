package node

import (
	"fmt"
	"maps"
	goruntime "runtime"
	"slices"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kubernetes/pkg/features"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/node/stats"
	"github.com/podstead/podstead/internal/shared/podfit"
	"github.com/podstead/podstead/internal/shared/version"
)

// describe returns the Node that this host should be.
func describe(config Config, runtimeVersion string, abilities podfit.Runtime) (*corev1.Node, error) {
	memory, err := memorySize()
	if err != nil {
		return nil, fmt.Errorf("measuring memory: %w", err)
	}
	disk, err := stats.Collector{Dir: config.Dir}.Filesystem()
	if err != nil {
		return nil, err
	}
	var uname unix.Utsname
	if err := unix.Uname(&uname); err != nil {
		return nil, fmt.Errorf("reading the kernel's version: %w", err)
	}
	capacity := corev1.ResourceList{
		corev1.ResourceCPU:              *resource.NewQuantity(int64(goruntime.NumCPU()), resource.DecimalSI),
		corev1.ResourceMemory:           *resource.NewQuantity(memory, resource.BinarySI),
		corev1.ResourceEphemeralStorage: *resource.NewQuantity(disk.Bytes, resource.BinarySI),
		corev1.ResourcePods:             *resource.NewQuantity(int64(config.MaxPods), resource.DecimalSI),
	}
	free, err := allocatable(capacity, config.Reserved)
	if err != nil {
		return nil, err
	}
	labels := map[string]string{
		corev1.LabelHostname:   config.Name,
		corev1.LabelOSStable:   string(abilities.OS),
		corev1.LabelArchStable: goruntime.GOARCH,
	}
	maps.Copy(labels, config.Labels)
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: config.Name, Labels: labels},
		Spec:       corev1.NodeSpec{Taints: config.Taints},
		Status: corev1.NodeStatus{
			Capacity:    capacity,
			Allocatable: free,
			Addresses: []corev1.NodeAddress{
				{Type: corev1.NodeInternalIP, Address: config.IP.String()},
				{Type: corev1.NodeHostName, Address: config.Name},
			},
			DaemonEndpoints: corev1.NodeDaemonEndpoints{KubeletEndpoint: corev1.DaemonEndpoint{Port: int32(config.Port)}},
			DeclaredFeatures: []string{
				string(features.InPlacePodLevelResourcesVerticalScaling),
				string(features.InPlacePodVerticalScalingInitContainers),
				string(features.RestartAllContainersOnContainerExits),
			},
			NodeInfo: corev1.NodeSystemInfo{
				OperatingSystem:         string(abilities.OS),
				Architecture:            goruntime.GOARCH,
				OSImage:                 unix.ByteSliceToString(uname.Sysname[:]),
				KernelVersion:           unix.ByteSliceToString(uname.Release[:]),
				ContainerRuntimeVersion: runtimeVersion,
				KubeletVersion:          version.Kubernetes(),
			},
		},
	}
	if abilities.Zone {
		// A zone is not resized, and a pod lands in one only by choice.
		node.Status.DeclaredFeatures = []string{string(features.RestartAllContainersOnContainerExits)}
		own := corev1.Taint{Key: v1alpha1.NodeTaintOS, Value: string(abilities.OS), Effect: corev1.TaintEffectNoSchedule}
		node.Spec.Taints = append(slices.DeleteFunc(slices.Clone(config.Taints), func(t corev1.Taint) bool { return t.MatchTaint(&own) }), own)
	}
	return node, nil
}

func allocatable(capacity, reserved corev1.ResourceList) (corev1.ResourceList, error) {
	free := capacity.DeepCopy()
	for name, reserve := range reserved {
		amount := free[name]
		if reserve.Cmp(amount) >= 0 {
			return nil, fmt.Errorf("--reserved: %s=%s leaves pods nothing of this host's %s", name, &reserve, &amount)
		}
		amount.Sub(reserve)
		free[name] = amount
	}
	return free, nil
}
