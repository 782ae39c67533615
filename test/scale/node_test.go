package scale

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net"
	"slices"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/retry"
	"k8s.io/client-go/util/workqueue"
	netutils "k8s.io/utils/net"

	"github.com/podstead/podstead/api/v1alpha1"
)

const nodeName = "made-up"

var (
	podNetwork = &net.IPNet{IP: net.IPv4(10, 128, 0, 0), Mask: net.CIDRMask(9, 32)}
	// addressesGiven only grows, so no two pods share an address.
	addressesGiven atomic.Int32
)

// playNode binds each pod and, once its gate is open, gives it the status that a kubelet would. It runs nothing.
func (f *fixture) playNode() (stop func()) {
	ctx, stop := context.WithCancel(f.b.Context())
	factory := informers.NewSharedInformerFactory(f.Kube, 0)
	pods, queue := factory.Core().V1().Pods(), workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedItemBasedRateLimiter[cache.ObjectName]())
	add := func(pod any) { queue.Add(cache.MetaObjectToName(pod.(*corev1.Pod))) }
	_, err := pods.Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: add, UpdateFunc: func(_, pod any) { add(pod) }})
	f.check(err)
	factory.Start(ctx.Done())
	context.AfterFunc(ctx, queue.ShutDown)
	for range 32 {
		go func() {
			for name, over := queue.Get(); !over; name, over = queue.Get() {
				if pod, err := pods.Lister().Pods(name.Namespace).Get(name.Name); err == nil && f.advance(ctx, pod) != nil {
					queue.AddRateLimited(name)
				}
				queue.Done(name)
			}
		}()
	}
	return stop
}

func (f *fixture) advance(ctx context.Context, pod *corev1.Pod) (err error) {
	pods := f.Kube.CoreV1().Pods(pod.Namespace)
	gate := condition(pod, v1alpha1.ReadinessGate)
	switch {
	case pod.DeletionTimestamp != nil:
		err = pods.Delete(ctx, pod.Name, metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), Preconditions: metav1.NewUIDPreconditions(string(pod.UID))})
	case pod.Spec.NodeName == "":
		err = pods.Bind(ctx, &corev1.Binding{ObjectMeta: metav1.ObjectMeta{Name: pod.Name}, Target: corev1.ObjectReference{Name: nodeName}}, metav1.CreateOptions{})
	case gate == corev1.ConditionTrue && pod.Status.Phase == corev1.PodPending:
		_, err = pods.UpdateStatus(ctx, running(pod), metav1.UpdateOptions{})
	case gate == corev1.ConditionFalse && condition(pod, corev1.PodReady) == corev1.ConditionTrue:
		_, err = pods.UpdateStatus(ctx, withReadiness(pod.DeepCopy(), corev1.ConditionFalse), metav1.UpdateOptions{})
	}
	return err
}

func condition(pod *corev1.Pod, kind corev1.PodConditionType) corev1.ConditionStatus {
	if i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind }); i >= 0 {
		return pod.Status.Conditions[i].Status
	}
	return ""
}

func withReadiness(pod *corev1.Pod, status corev1.ConditionStatus) *corev1.Pod {
	for i := range pod.Status.Conditions {
		if c := &pod.Status.Conditions[i]; c.Type == corev1.PodReady {
			c.Status, c.LastTransitionTime = status, metav1.Now()
		}
	}
	return pod
}

// registerNode gives a rollout a node to ask for room.
func (f *fixture) registerNode() {
	room := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1000"), corev1.ResourceMemory: resource.MustParse("4Ti")}
	f.check(f.Client.Create(f.b.Context(), &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: nodeName}, Status: corev1.NodeStatus{Capacity: room, Allocatable: room}}))
	f.edit(&corev1.Node{}, "", nodeName, `{"spec": {"taints": null}}`)
}

// running fills in all that a kubelet does, since it is what the operator has to hold.
func running(pod *corev1.Pod) *corev1.Pod {
	pod, now := pod.DeepCopy(), metav1.Now()
	status := &pod.Status
	status.Phase, status.StartTime, status.ObservedGeneration = corev1.PodRunning, &now, pod.Generation
	status.HostIP, status.HostIPs = "192.0.2.1", []corev1.HostIP{{IP: "192.0.2.1"}}
	status.PodIP = netutils.AddIPOffset(netutils.BigForIP(podNetwork.IP), int(addressesGiven.Add(1))).String()
	status.PodIPs = []corev1.PodIP{{IP: status.PodIP}}
	status.Resources, status.AllocatedResources = &pod.Spec.Containers[0].Resources, pod.Spec.Containers[0].Resources.Requests
	for _, kind := range []corev1.PodConditionType{corev1.PodReadyToStartContainers, corev1.PodInitialized, corev1.PodReady, corev1.ContainersReady} {
		status.Conditions = append(status.Conditions, corev1.PodCondition{Type: kind, Status: corev1.ConditionTrue, LastTransitionTime: now, ObservedGeneration: pod.Generation})
	}
	for i, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		reported := corev1.ContainerStatus{
			Name: container.Name, Ready: true, Started: new(true), State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: now}},
			Image: container.Image, ImageID: fmt.Sprintf("%s@sha256:%x", container.Image, sha256.Sum256([]byte(container.Image))),
			ContainerID: fmt.Sprintf("containerd://%x", sha256.Sum256([]byte(string(pod.UID)+container.Name))),
			Resources:   &container.Resources, AllocatedResources: container.Resources.Requests,
			User: &corev1.ContainerUser{Linux: &corev1.LinuxContainerUser{UID: 1000, SupplementalGroups: []int64{0, 65532}}},
		}
		for _, mount := range container.VolumeMounts {
			reported.VolumeMounts = append(reported.VolumeMounts, corev1.VolumeMountStatus{Name: mount.Name, MountPath: mount.MountPath})
		}
		if i < len(pod.Spec.InitContainers) {
			status.InitContainerStatuses = append(status.InitContainerStatuses, reported)
		} else {
			status.ContainerStatuses = append(status.ContainerStatuses, reported)
		}
	}
	return pod
}

// setReady reports a pod and its main container as ready, or not.
func (f *fixture) setReady(namespace, name string, ready bool) {
	status := map[bool]corev1.ConditionStatus{true: corev1.ConditionTrue, false: corev1.ConditionFalse}[ready]
	pods := f.Kube.CoreV1().Pods(namespace)
	f.check(retry.RetryOnConflict(retry.DefaultRetry, func() error {
		pod, err := pods.Get(f.b.Context(), name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		pod.Status.ContainerStatuses[0].Ready = ready
		_, err = pods.UpdateStatus(f.b.Context(), withReadiness(pod, status), metav1.UpdateOptions{})
		return err
	}))
}
