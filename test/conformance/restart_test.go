package conformance

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestNeverSucceedsWhenAllExitCleanly(t *testing.T) {
	s := begin(t)
	s.start(`
restartPolicy: Never
containers: [{name: a, args: ["true"]}, {name: b, args: [await go]}]`)
	s.becomes("Running; a: exited 0 Completed; b: ready")
	s.conditions(
		"ContainersReady=False ContainersNotReady: containers with unready status: [a]",
		"Ready=False ContainersNotReady: containers with unready status: [a]")
	s.cue("go")
	s.becomes("Succeeded; a: exited 0 Completed; b: exited 0 Completed")
	s.conditions("ContainersReady=False PodCompleted", "Initialized=True PodCompleted", "PodReadyToStartContainers=False", "Ready=False PodCompleted")
}

func TestNeverFailsOnlyOnceAllHaveEnded(t *testing.T) {
	s := begin(t)
	s.start(`
restartPolicy: Never
containers: [{name: a, args: [exit 3]}, {name: b, args: [await go]}]`)
	s.becomes("Running; a: exited 3 Error; b: ready")
	s.cue("go")
	s.becomes("Failed; a: exited 3 Error; b: exited 0 Completed")
	s.conditions("ContainersReady=False PodFailed", "PodReadyToStartContainers=False", "Ready=False PodFailed")
}

func TestOnFailureRetriesUntilSuccess(t *testing.T) {
	s := begin(t)
	s.start(`
restartPolicy: OnFailure
containers: [{name: main, args: ["note run; if mkdir /host/ran; then await crash; exit 7; fi; await go"]}]`)
	s.crash()
	s.becomes("Running; main: ready, restarts 1, last 7 Error")
	s.cue("go")
	s.AwaitPod("p", cluster.InPhase(corev1.PodSucceeded))
	s.journal("run run")
}

func TestAlwaysRestartsACleanExitWithAFreshRootAndTheSameVolumes(t *testing.T) {
	s := begin(t)
	s.start(`
volumes: [{name: v, emptyDir: {}}]
containers:
- name: main
  args: ["mkdir /v/ran && touch /scratch && await crash && exit; test -e /scratch || exec serve fresh"]
  volumeMounts: [{name: v, mountPath: /v}]`)
	s.crash()
	s.becomes("Running; main: ready, restarts 1, last 0 Completed")
	s.journal("fresh")
}

func TestASecondCrashBacksOffTenSeconds(t *testing.T) {
	s := begin(t)
	s.start(`containers: [{name: main, args: ["date +%s >>/host/starts; test $(wc -l </host/starts) = 3 && exec serve main; sleep 2; exit 1"]}]`)
	s.events("Warning BackOff")
	s.becomes("Running; main: ready, restarts 2, last 1 Error")
	var first, second, third int
	_, err := fmt.Sscan(s.read("starts"), &first, &second, &third)
	s.check(err)
	if third-second < 2+10 {
		t.Errorf("the third start came %d s after the second", third-second)
	}
}

func TestAMissingProgramIsAStartError(t *testing.T) {
	s := begin(t)
	s.start(`{restartPolicy: Never, containers: [{name: main, command: [no-such-program]}]}`)
	pod := s.becomes("Failed; main: exited 128 StartError")
	if message := ended(pod, "main").Message; !strings.Contains(message, `"no-such-program": executable file not found`) {
		t.Errorf("the message is %q", message)
	}
	s.events("Warning Failed")
}

func TestANewImageRestartsThatContainerInPlace(t *testing.T) {
	s := begin(t)
	s.start(`
containers:
- {name: main, args: ["exec serve v$(cat /version)"], lifecycle: {preStop: {exec: {command: [note, preStop]}}}}
- {name: other, command: ` + cluster.Idle + `}`)
	before := s.becomes("Running; main: ready; other: ready")
	s.journal("v1")
	s.setImage("main", s.shell("2"))
	after := s.becomes("Running; main: ready, restarts 1, last 0 Completed; other: ready")
	s.journal("v1 preStop v1-stop v2")
	s.equal("the address", after.Status.PodIP, before.Status.PodIP)
	s.equal("the image", cluster.ContainerStatus(after, "main").Image, s.shell("2"))
}

func TestANewImageEndsACrashLoop(t *testing.T) {
	s := begin(t)
	s.start(`containers: [{name: main, args: ["grep 2 /version && exec serve mended"]}]`)
	s.events("Warning BackOff")
	s.setImage("main", s.shell("2"))
	s.AwaitPod("p", cluster.Ready)
	s.journal("mended")
}

func TestAMissingImageWaitsUntilItIsReplaced(t *testing.T) {
	s := begin(t)
	s.start(`containers: [{name: main, image: "` + s.Cluster.Registry.Host + `/absent:1"}]`)
	s.AwaitPod("p", func(pod *corev1.Pod) error {
		// A kubelet shows the back-off only when it next happens to look at the pod.
		return is(strings.Replace(summary(pod), "ImagePullBackOff", "ErrImagePull", 1), "Pending; main: ErrImagePull")
	})
	s.events("Normal Pulling", "Warning Failed", "Normal BackOff")
	s.setImage("main", s.shell("1"))
	s.becomes("Running; main: ready")
}

func TestEachContainerWaitsForItsOwnReason(t *testing.T) {
	s := begin(t)
	s.start(`
containers:
- {name: fine}
- {name: misnamed, image: "Not:A:Name"}
- {name: never, image: "` + s.Cluster.Registry.Host + `/absent:1", imagePullPolicy: Never}
- {name: root, securityContext: {runAsNonRoot: true}}`)
	pod := s.becomes("Pending; fine: ready; misnamed: InvalidImageName; never: ErrImageNeverPull; root: CreateContainerConfigError")
	if message := cluster.ContainerStatus(pod, "root").State.Waiting.Message; !strings.HasPrefix(message, "container has runAsNonRoot and image will run as root") {
		t.Errorf("the message is %q", message)
	}
}

func TestStatusesAreListedByNameAndInitContainersInOrder(t *testing.T) {
	s := begin(t)
	s.start(`
restartPolicy: Never
initContainers: [{name: z, args: ["true"]}, {name: x, args: ["true"]}]
containers: [{name: b, args: ["true"]}, {name: a, args: ["true"]}]`)
	s.becomes("Succeeded; z: exited 0 Completed; x: exited 0 Completed; a: exited 0 Completed; b: exited 0 Completed")
}

func TestEventsTellAContainersLife(t *testing.T) {
	s := begin(t)
	s.start(`containers: [{name: main, imagePullPolicy: Always}]`)
	s.becomes("Running; main: ready")
	s.journal("main")
	s.Delete("p", &corev1.Pod{})
	s.events("Normal Pulling", "Normal Pulled", "Normal Created", "Normal Started", "Normal Killing")
}
