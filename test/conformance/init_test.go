package conformance

import "testing"

func TestInitContainersRunOneByOne(t *testing.T) {
	s := begin(t)
	s.start(`
initContainers: [{name: first, args: [note first]}, {name: second, args: [await go; note second]}]
containers: [{name: main}]`)
	s.becomes("Pending; first: exited 0 Completed; second: unready; main: PodInitializing")
	s.conditions(
		"ContainersReady=False ContainersNotReady: containers with unready status: [main]",
		"Initialized=False ContainersNotInitialized: containers with incomplete status: [second]",
		"Ready=False ContainersNotReady: containers with unready status: [main]")
	s.cue("go")
	s.becomes("Running; first: exited 0 Completed; second: exited 0 Completed; main: ready")
	s.conditions()
	s.journal("first second main")
}

func TestAFailedInitContainerFailsAPodThatNeverRestarts(t *testing.T) {
	s := begin(t)
	s.start(`
restartPolicy: Never
initContainers: [{name: first, args: [note first; exit 2]}, {name: second, args: [note second]}]
containers: [{name: main}]`)
	s.becomes("Failed; first: exited 2 Error; second: PodInitializing; main: PodInitializing")
	s.journal("first")
}

func TestAFailedInitContainerIsRetriedAlone(t *testing.T) {
	s := begin(t)
	s.start(`
initContainers: [{name: first, args: [note first]}, {name: second, args: ["note second; ! mkdir /host/ran"]}]
containers: [{name: main}]`)
	s.journal("first second second main")
}

func TestARestartDoesNotRepeatInitContainers(t *testing.T) {
	s := begin(t)
	s.start(`
initContainers: [{name: init, args: [note init]}]
containers: [{name: main, args: ["mkdir /host/ran && await crash && exit 1; exec serve main"]}]`)
	s.crash()
	s.becomes("Running; init: exited 0 Completed; main: ready, restarts 1, last 1 Error")
	s.journal("init main")
}

func TestASidecarHoldsTheRestUntilStartedButNotUntilReady(t *testing.T) {
	s := begin(t)
	s.start(`
initContainers:
- name: side
  restartPolicy: Always
  args: [exec serve side]
  startupProbe: {exec: {command: [test, -e, /host/started]}, periodSeconds: 1, timeoutSeconds: 30, failureThreshold: 300}
  readinessProbe: {exec: {command: [test, -e, /host/ready]}, periodSeconds: 1, timeoutSeconds: 30}
containers: [{name: main}]`)
	s.stays("Pending; side: starting; main: PodInitializing")
	s.cue("started")
	s.becomes("Running; side: unready; main: ready")
	s.conditions(
		"ContainersReady=False ContainersNotReady: containers with unready status: [side]",
		"Ready=False ContainersNotReady: containers with unready status: [side]")
	s.cue("ready")
	s.conditions()
}

func TestSidecarsStopLastAndInReverse(t *testing.T) {
	s := begin(t)
	s.start(`
initContainers:
- {name: a, restartPolicy: Always, args: [exec serve a]}
- {name: b, restartPolicy: Always, args: ["until grep a /host/journal; do sleep 0.1; done; exec serve b 0.5"]}
containers: [{name: main, args: ["until grep b /host/journal; do sleep 0.1; done; exec serve main 1"]}]`)
	s.becomes("Running; a: ready; b: ready; main: ready")
	s.journal("a b main")
	s.remove()
	s.journal("a b main main-stop b-stop a-stop")
	s.becomes("Succeeded; a: exited 0 Completed; b: exited 0 Completed; main: exited 0 Completed")
}

func TestASidecarsPreStopDoesNotWaitItsTurn(t *testing.T) {
	s := begin(t)
	s.start(`
initContainers: [{name: side, restartPolicy: Always, args: [exec serve side], lifecycle: {preStop: {exec: {command: [touch, /host/told]}}}}]
containers:
- name: main
  args: ["until grep side /host/journal; do sleep 0.1; done; exec serve main"]
  lifecycle: {preStop: {exec: {command: [sh, -c, await told; note told]}}}`)
	s.becomes("Running; side: ready; main: ready")
	s.journal("side main")
	s.remove()
	s.journal("side main told main-stop side-stop")
}

func TestASidecarRestartsInAPodThatNeverDoes(t *testing.T) {
	s := begin(t)
	s.start(`
restartPolicy: Never
initContainers: [{name: side, restartPolicy: Always, args: ["mkdir /host/ran && await crash && exit 4; exec serve side"]}]
containers: [{name: main, args: [await go]}]`)
	s.crash()
	s.becomes("Running; side: ready, restarts 1, last 4 Error; main: ready")
}

func TestASidecarsExitCodeDoesNotDecideThePhase(t *testing.T) {
	s := begin(t)
	s.start(`
restartPolicy: Never
initContainers: [{name: side, restartPolicy: Always, args: ["trap 'exit 9' TERM; touch /host/up; sleep inf & wait"]}]
containers: [{name: main, args: [await up]}]`)
	s.becomes("Succeeded; side: exited 9 Error; main: exited 0 Completed")
}
