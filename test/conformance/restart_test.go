package conformance

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestNeverSucceedsWhenAllExitCleanly(t *testing.T) {
	f := newFixture(t)
	f.start(`
restartPolicy: Never
containers: [{name: a, args: ["true"]}, {name: b, args: [await go]}]`)
	f.becomes("Running; a: exited 0 Completed; b: ready")
	f.conditions(
		"ContainersReady=False ContainersNotReady: containers with unready status: [a]",
		"Ready=False ContainersNotReady: containers with unready status: [a]")
	f.trigger("go")
	f.becomes("Succeeded; a: exited 0 Completed; b: exited 0 Completed")
	f.conditions("ContainersReady=False PodCompleted", "Initialized=True PodCompleted", "PodReadyToStartContainers=False", "Ready=False PodCompleted")
}

func TestNeverFailsOnlyOnceAllHaveEnded(t *testing.T) {
	f := newFixture(t)
	f.start(`
restartPolicy: Never
containers: [{name: a, args: [exit 3]}, {name: b, args: [await go]}]`)
	f.becomes("Running; a: exited 3 Error; b: ready")
	f.trigger("go")
	f.becomes("Failed; a: exited 3 Error; b: exited 0 Completed")
	f.conditions("ContainersReady=False PodFailed", "PodReadyToStartContainers=False", "Ready=False PodFailed")
}

func TestOnFailureRetriesUntilSuccess(t *testing.T) {
	f := newFixture(t)
	f.start(`
restartPolicy: OnFailure
containers: [{name: main, args: ["note run; if mkdir /host/ran; then await crash; exit 7; fi; await go"]}]`)
	f.crash()
	f.becomes("Running; main: ready, restarts 1, last 7 Error")
	f.trigger("go")
	f.AwaitPod("p", cluster.InPhase(corev1.PodSucceeded))
	f.journal("run run")
}

func TestAlwaysRestartsACleanExitWithAFreshRootAndTheSameVolumes(t *testing.T) {
	f := newFixture(t)
	f.start(`
volumes: [{name: v, emptyDir: {}}]
containers:
- name: main
  args: ["mkdir /v/ran && touch /scratch && await crash && exit; test -e /scratch || exec serve fresh"]
  volumeMounts: [{name: v, mountPath: /v}]`)
	f.crash()
	f.becomes("Running; main: ready, restarts 1, last 0 Completed")
	f.journal("fresh")
}

func TestASecondCrashBacksOffTenSeconds(t *testing.T) {
	f := newFixture(t)
	f.start(`containers: [{name: main, args: ["date +%s >>/host/starts; test $(wc -l </host/starts) = 3 && exec serve main; sleep 2; exit 1"]}]`)
	f.events("Warning BackOff")
	f.becomes("Running; main: ready, restarts 2, last 1 Error")
	var first, second, third int
	_, err := fmt.Sscan(f.read("starts"), &first, &second, &third)
	f.check(err)
	if third-second < 2+10 {
		t.Errorf("the third start came %d s after the second", third-second)
	}
}

func TestAMissingProgramIsAStartError(t *testing.T) {
	f := newFixture(t)
	f.start(`{restartPolicy: Never, containers: [{name: main, command: [no-such-program]}]}`)
	pod := f.becomes("Failed; main: exited 128 StartError")
	if message := ended(pod, "main").Message; !strings.Contains(message, `"no-such-program": executable file not found`) {
		t.Errorf("the message is %q", message)
	}
	f.events("Warning Failed")
}

func TestANewImageRestartsThatContainerInPlace(t *testing.T) {
	f := newFixture(t)
	f.start(`
containers:
- {name: main, args: ["exec serve v$(cat /version)"], lifecycle: {preStop: {exec: {command: [note, preStop]}}}}
- {name: other, command: ` + cluster.Idle + `}`)
	before := f.becomes("Running; main: ready; other: ready")
	f.journal("v1")
	f.setImage("main", f.shell("2"))
	after := f.becomes("Running; main: ready, restarts 1, last 0 Completed; other: ready")
	f.journal("v1 preStop v1-stop v2")
	f.equal("the address", after.Status.PodIP, before.Status.PodIP)
	f.equal("the image", cluster.ContainerStatus(after, "main").Image, f.shell("2"))
}

func TestANewImageEndsACrashLoop(t *testing.T) {
	f := newFixture(t)
	f.start(`containers: [{name: main, args: ["grep 2 /version && exec serve mended"]}]`)
	f.events("Warning BackOff")
	f.setImage("main", f.shell("2"))
	f.AwaitPod("p", cluster.Ready)
	f.journal("mended")
}

func TestAMissingImageWaitsUntilItIsReplaced(t *testing.T) {
	f := newFixture(t)
	f.start(`containers: [{name: main, image: "` + f.Cluster.Registry.Host + `/absent:1"}]`)
	f.AwaitPod("p", func(pod *corev1.Pod) error {
		// A kubelet shows the back-off only when it next happens to look at the pod.
		return is(strings.Replace(summary(pod), "ImagePullBackOff", "ErrImagePull", 1), "Pending; main: ErrImagePull")
	})
	f.events("Normal Pulling", "Warning Failed", "Normal BackOff")
	f.setImage("main", f.shell("1"))
	f.becomes("Running; main: ready")
}

func TestEachContainerWaitsForItsOwnReason(t *testing.T) {
	f := newFixture(t)
	f.start(`
containers:
- {name: fine}
- {name: misnamed, image: "Not:A:Name"}
- {name: never, image: "` + f.Cluster.Registry.Host + `/absent:1", imagePullPolicy: Never}
- {name: root, securityContext: {runAsNonRoot: true}}`)
	pod := f.becomes("Pending; fine: ready; misnamed: InvalidImageName; never: ErrImageNeverPull; root: CreateContainerConfigError")
	if message := cluster.ContainerStatus(pod, "root").State.Waiting.Message; !strings.HasPrefix(message, "container has runAsNonRoot and image will run as root") {
		t.Errorf("the message is %q", message)
	}
}

func TestStatusesAreListedByNameAndInitContainersInOrder(t *testing.T) {
	f := newFixture(t)
	f.start(`
restartPolicy: Never
initContainers: [{name: z, args: ["true"]}, {name: x, args: ["true"]}]
containers: [{name: b, args: ["true"]}, {name: a, args: ["true"]}]`)
	f.becomes("Succeeded; z: exited 0 Completed; x: exited 0 Completed; a: exited 0 Completed; b: exited 0 Completed")
}

func TestEventsTellAContainersLife(t *testing.T) {
	f := newFixture(t)
	f.start(`containers: [{name: main, imagePullPolicy: Always}]`)
	f.becomes("Running; main: ready")
	f.journal("main")
	f.Delete("p", &corev1.Pod{})
	f.events("Normal Pulling", "Normal Pulled", "Normal Created", "Normal Started", "Normal Killing")
}
