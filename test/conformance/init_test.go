package conformance

import "testing"

func TestInitContainersRunOneByOne(t *testing.T) {
	f := newFixture(t)
	f.start(`
initContainers: [{name: first, args: [note first]}, {name: second, args: [await go; note second]}]
containers: [{name: main}]`)
	f.becomes("Pending; first: exited 0 Completed; second: unready; main: PodInitializing")
	f.conditions(
		"ContainersReady=False ContainersNotReady: containers with unready status: [main]",
		"Initialized=False ContainersNotInitialized: containers with incomplete status: [second]",
		"Ready=False ContainersNotReady: containers with unready status: [main]")
	f.trigger("go")
	f.becomes("Running; first: exited 0 Completed; second: exited 0 Completed; main: ready")
	f.conditions()
	f.journal("first second main")
}

func TestAFailedInitContainerFailsAPodThatNeverRestarts(t *testing.T) {
	f := newFixture(t)
	f.start(`
restartPolicy: Never
initContainers: [{name: first, args: [note first; exit 2]}, {name: second, args: [note second]}]
containers: [{name: main}]`)
	f.becomes("Failed; first: exited 2 Error; second: PodInitializing; main: PodInitializing")
	f.journal("first")
}

func TestAFailedInitContainerIsRetriedAlone(t *testing.T) {
	f := newFixture(t)
	f.start(`
initContainers: [{name: first, args: [note first]}, {name: second, args: ["note second; ! mkdir /host/ran"]}]
containers: [{name: main}]`)
	f.journal("first second second main")
}

func TestARestartDoesNotRepeatInitContainers(t *testing.T) {
	f := newFixture(t)
	f.start(`
initContainers: [{name: init, args: [note init]}]
containers: [{name: main, args: ["mkdir /host/ran && await crash && exit 1; exec serve main"]}]`)
	f.crash()
	f.becomes("Running; init: exited 0 Completed; main: ready, restarts 1, last 1 Error")
	f.journal("init main")
}

func TestASidecarHoldsTheRestUntilStartedButNotUntilReady(t *testing.T) {
	f := newFixture(t)
	f.start(`
initContainers:
- name: side
  restartPolicy: Always
  args: [exec serve side]
  startupProbe: {exec: {command: [test, -e, /host/started]}, periodSeconds: 1, timeoutSeconds: 30, failureThreshold: 300}
  readinessProbe: {exec: {command: [test, -e, /host/ready]}, periodSeconds: 1, timeoutSeconds: 30}
containers: [{name: main}]`)
	f.stays("Pending; side: starting; main: PodInitializing")
	f.trigger("started")
	f.becomes("Running; side: unready; main: ready")
	f.conditions(
		"ContainersReady=False ContainersNotReady: containers with unready status: [side]",
		"Ready=False ContainersNotReady: containers with unready status: [side]")
	f.trigger("ready")
	f.conditions()
}

func TestSidecarsStopLastAndInReverse(t *testing.T) {
	f := newFixture(t)
	f.start(`
initContainers:
- {name: a, restartPolicy: Always, args: [exec serve a]}
- {name: b, restartPolicy: Always, args: ["until grep a /host/journal; do sleep 0.1; done; exec serve b 0.5"]}
containers: [{name: main, args: ["until grep b /host/journal; do sleep 0.1; done; exec serve main 1"]}]`)
	f.becomes("Running; a: ready; b: ready; main: ready")
	f.journal("a b main")
	f.remove()
	f.journal("a b main main-stop b-stop a-stop")
	f.becomes("Succeeded; a: exited 0 Completed; b: exited 0 Completed; main: exited 0 Completed")
}

func TestASidecarsPreStopDoesNotWaitItsTurn(t *testing.T) {
	f := newFixture(t)
	f.start(`
initContainers: [{name: side, restartPolicy: Always, args: [exec serve side], lifecycle: {preStop: {exec: {command: [touch, /host/told]}}}}]
containers:
- name: main
  args: ["until grep side /host/journal; do sleep 0.1; done; exec serve main"]
  lifecycle: {preStop: {exec: {command: [sh, -c, await told; note told]}}}`)
	f.becomes("Running; side: ready; main: ready")
	f.journal("side main")
	f.remove()
	f.journal("side main told main-stop side-stop")
}

func TestASidecarRestartsInAPodThatNeverDoes(t *testing.T) {
	f := newFixture(t)
	f.start(`
restartPolicy: Never
initContainers: [{name: side, restartPolicy: Always, args: ["mkdir /host/ran && await crash && exit 4; exec serve side"]}]
containers: [{name: main, args: [await go]}]`)
	f.crash()
	f.becomes("Running; side: ready, restarts 1, last 4 Error; main: ready")
}

func TestASidecarsExitCodeDoesNotDecideThePhase(t *testing.T) {
	f := newFixture(t)
	f.start(`
restartPolicy: Never
initContainers: [{name: side, restartPolicy: Always, args: ["trap 'exit 9' TERM; touch /host/up; sleep inf & wait"]}]
containers: [{name: main, args: [await up]}]`)
	f.becomes("Succeeded; side: exited 9 Error; main: exited 0 Completed")
}
