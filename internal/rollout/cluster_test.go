package rollout

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

// This file plays Kubernetes' part in a world. An image with "missing" in its name cannot be pulled.

func (w *world) syncCluster() {
	for _, pod := range all[corev1.Pod](w) {
		w.syncPod(pod.Name)
	}
	w.syncBudget()
	w.syncEndpoints()
}

// syncPod moves each container one step: it is stopped if its image changed, else started, else made ready.
func (w *world) syncPod(name string) {
	live := w.pod(name)
	if live.DeletionTimestamp != nil {
		delete(w.objects, "Pod/"+name)
		delete(w.objects, "EndpointSlice/"+name+".pinned")
		return
	}
	if live.Status.Phase == corev1.PodFailed {
		return
	}
	// Files lag: they are refreshed after a change to the pod has been acted on, and never otherwise.
	if live.Spec.NodeName == "" {
		w.refreshFiles(name)
	} else if w.synced[name] != live.ResourceVersion {
		defer w.refreshFiles(name)
	}
	w.synced[name] = live.ResourceVersion
	synced := live.DeepCopy()
	synced.Spec.NodeName, synced.Status.PodIPs = "node", []corev1.PodIP{{IP: "192.0.2.1"}}
	synced.Status.ContainerStatuses, synced.Status.Phase = nil, corev1.PodRunning
	ready := (&pod{Pod: live}).gatesOpen()
	for _, container := range synced.Spec.Containers {
		status := *(&pod{Pod: live}).status(container.Name).DeepCopy()
		status.Name, status.Resources = container.Name, container.Resources.DeepCopy()
		switch running := status.State.Running != nil; {
		case running && w.images[status.ContainerID] != container.Image:
			status.Ready, status.State = false, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ContainerID: status.ContainerID}}
		case running:
			status.Ready = true
		default:
			if status.State.Terminated != nil {
				status.LastTerminationState = status.State
			}
			status.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff"}}
			if !strings.Contains(container.Image, "missing") {
				w.counter++
				status.ContainerID, status.ImageID = fmt.Sprint("container-", w.counter), "repository@sha256:0"
				status.State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: w.stamp()}}
				w.images[status.ContainerID], w.loaded[status.ContainerID] = container.Image, maps.Clone(w.onNode)
			}
		}
		if ready = ready && status.Ready; status.ContainerID == "" {
			synced.Status.Phase = corev1.PodPending
		}
		synced.Status.ContainerStatuses = append(synced.Status.ContainerStatuses, status)
	}
	w.setReady(synced, ready)
	if !equality.Semantic.DeepEqual(synced, live) {
		w.store(synced)
	}
}

func (w *world) refreshFiles(pod string) {
	for _, secret := range all[corev1.Secret](w) {
		if secret.Labels[v1alpha1.LabelInstance] == pod {
			w.onNode[secret.Name] = secret.Data
		}
	}
}

// exec knows `cat` of a grant that is named g and has one key, and `false`. Anything else succeeds.
func (w *world) exec(step Step) bool {
	if command := step.Command; command.Argv[0] == "cat" {
		return command.Expect(w.onNode[step.Object.GetName()+"."+command.Container+".g"][path.Base(command.Argv[1])])
	}
	return step.Command.Argv[0] != "false"
}

func (w *world) setSource(name, value string) {
	w.sources[SourceRef{SourceSecret, name}] = Source{Data: map[string][]byte{"key": []byte(value)}, Changed: map[string]time.Time{"key": w.now}}
}

// read is what a pod's main container found in grant g when it started.
func (w *world) read(name string) string {
	return string(w.loaded[w.pod(name).Status.ContainerStatuses[0].ContainerID][name+".main.g"]["key"])
}

func (w *world) setReady(changed *corev1.Pod, ready bool) {
	if ready == (&pod{Pod: changed}).ready() {
		return
	}
	condition := corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionFalse, LastTransitionTime: w.stamp()}
	if ready {
		condition.Status = corev1.ConditionTrue
	}
	changed.Status.Conditions = append(slices.DeleteFunc(changed.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady }), condition)
}

func (w *world) crash(name, container string) {
	crashed := w.pod(name).DeepCopy()
	for i := range crashed.Status.ContainerStatuses {
		if status := &crashed.Status.ContainerStatuses[i]; status.Name == container && status.State.Running != nil {
			status.Ready, status.State = false, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ContainerID: status.ContainerID, ExitCode: 1}}
			w.setReady(crashed, false)
		}
	}
	w.store(crashed)
}

func (w *world) budget() *policyv1.PodDisruptionBudget {
	budget, _ := w.objects["PodDisruptionBudget/w"].(*policyv1.PodDisruptionBudget)
	return budget.DeepCopy()
}

// syncBudget knows only maxUnavailable as a count.
func (w *world) syncBudget() {
	budget := w.budget()
	if budget == nil {
		return
	}
	status := policyv1.PodDisruptionBudgetStatus{
		ObservedGeneration: budget.Generation,
		DesiredHealthy:     max(*w.workload.Spec.Replicas-budget.Spec.MaxUnavailable.IntVal, 0),
		DisruptedPods:      map[string]metav1.Time{},
	}
	for _, each := range all[corev1.Pod](w) {
		switch since, disrupted := budget.Status.DisruptedPods[each.Name]; {
		case each.DeletionTimestamp != nil || each.Labels[v1alpha1.LabelBudgeted] != "true":
		case disrupted && w.now.Sub(since.Time) < 2*time.Minute:
			status.DisruptedPods[each.Name] = since
		case (&pod{Pod: each}).ready():
			status.CurrentHealthy++
		}
	}
	if *w.workload.Spec.Replicas > 0 {
		status.DisruptionsAllowed = max(status.CurrentHealthy-status.DesiredHealthy, 0)
	}
	if !equality.Semantic.DeepEqual(status, budget.Status) {
		budget.Status = status
		w.store(budget)
	}
}

// evict follows the Eviction API under IfHealthyBudget.
func (w *world) evict(name string) bool {
	evicted, budget := w.pod(name).DeepCopy(), w.budget()
	if budget != nil && evicted.Labels[v1alpha1.LabelBudgeted] == "true" && evicted.Status.Phase == corev1.PodRunning && evicted.DeletionTimestamp == nil {
		status := &budget.Status
		if (&pod{Pod: evicted}).ready() || status.CurrentHealthy < status.DesiredHealthy || status.DesiredHealthy == 0 {
			if status.DisruptionsAllowed == 0 || status.ObservedGeneration < budget.Generation {
				return false
			}
			status.DisruptionsAllowed--
			held := map[string]metav1.Time{name: w.stamp()}
			maps.Copy(held, status.DisruptedPods)
			status.DisruptedPods = held
			w.store(budget)
		}
	}
	evicted.DeletionTimestamp = new(w.stamp())
	w.store(evicted)
	return true
}

func (w *world) syncEndpoints() {
	slice := &discoveryv1.EndpointSlice{ObjectMeta: metav1.ObjectMeta{Name: "w-managed", Labels: map[string]string{discoveryv1.LabelServiceName: "w"}}}
	for _, each := range all[corev1.Pod](w) {
		if each.Labels[v1alpha1.LabelRouted] == "true" && each.DeletionTimestamp == nil && (&pod{Pod: each}).ready() {
			slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{TargetRef: &corev1.ObjectReference{Name: each.Name, UID: each.UID}})
		}
	}
	w.store(slice)
}

// inService lists the pods that some slice sends requests to.
func (w *world) inService() (names []string) {
	for _, slice := range all[discoveryv1.EndpointSlice](w) {
		for _, endpoint := range slice.Endpoints {
			names = append(names, endpoint.TargetRef.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// up lists the pods whose main container answers, and is not on its way down. It does not ask the code under test.
func (w *world) up() (names []string) {
	for _, each := range all[corev1.Pod](w) {
		open := slices.ContainsFunc(each.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == v1alpha1.ReadinessGate && c.Status == corev1.ConditionTrue
		})
		if statuses := each.Status.ContainerStatuses; open && each.DeletionTimestamp == nil && each.Status.Phase != corev1.PodFailed &&
			len(statuses) > 0 && statuses[0].Ready && w.images[statuses[0].ContainerID] == each.Spec.Containers[0].Image {
			names = append(names, each.Name)
		}
	}
	return names
}
