package plan

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// grant allocates a changed spec.
func (w *world) grant(change func(*corev1.PodSpec)) {
	w.Checkpoint.Allocation = AllocationOf(w.Pod)
	pod := w.Pod.DeepCopy()
	pod.Generation++
	change(&pod.Spec)
	w.Grant(pod)
	w.Stale = false
}

func (w *world) finishResize() {
	delete(w.Steps, resizeStep)
	w.Checkpoint.ResizingFrom = nil
}

func doubleMemory(spec *corev1.PodSpec) {
	spec.Containers[0].Resources.Limits[corev1.ResourceMemory] = resource.MustParse("2Gi")
}

func TestAPodLevelResizeRestartsOnlyContainersThatInheritItAndAsk(t *testing.T) {
	w := newWorld(t, `
resources: {limits: {memory: 4Gi}}
containers:
- {name: inherits, resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]}
- {name: own, resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}], resources: {limits: {memory: 1Gi}}}
- {name: live, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}`)
	w.expect("Start inherits, Start own, Start live")
	w.grant(func(spec *corev1.PodSpec) { spec.Resources.Limits[corev1.ResourceMemory] = resource.MustParse("2Gi") })
	w.expect("Stop inherits 30s")
	w.exit("inherits", 0)
	w.expect("Resize /resize")

	// A resize that keeps failing neither keeps the container down nor restarts it again.
	w.StepFailures[resizeStep] = StepFailure{}.After(w.Steps[resizeStep], "ResizeError", "in use", w.now)
	delete(w.Steps, resizeStep)
	w.expect("Start inherits")
	w.pass(time.Second)
	w.expect("Resize /resize")
	w.finishResize()
	w.expect("")
}

func TestAResizeInterruptsAStartWithTheOldResources(t *testing.T) {
	w := newWorld(t, `containers: [{name: main, resources: {limits: {memory: 1Gi}}}]`)
	w.Steps["main"] = Action{Verb: Start}
	w.grant(doubleMemory)
	w.expect("Cancel main, Resize /resize")
	w.finishResize()
	w.expect("Start main")
}

func TestAResizeEndsACrashBackOff(t *testing.T) {
	w := newWorld(t, `containers: [{name: main, resources: {limits: {memory: 1Gi}}}]`)
	for range 2 {
		w.expect("Start main")
		w.exit("main", 137)
	}
	w.expect("")
	w.grant(doubleMemory)
	w.expect("Resize /resize")
	w.finishResize()
	w.expect("Start main")
}
