package conformance

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

// ignoresTerm is a container that notes SIGTERM and carries on.
const ignoresTerm = `{name: main, args: ["trap 'note term' TERM; note up; sleep inf & while :; do wait; done"]}`

// listen opens a port on the node's address, which is also that of a pod on the host's network.
func (f *fixture) listen() (net.Listener, string) {
	listener, err := net.Listen("tcp", isolate.Address+":0")
	f.check(err)
	f.t.Cleanup(func() { _ = listener.Close() })
	return listener, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

// webServer returns a server on the node's address that has yet to be started, and its port.
func (f *fixture) webServer(handler http.HandlerFunc) (*httptest.Server, string) {
	listener, port := f.listen()
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}}
	f.t.Cleanup(server.Close)
	return server, port
}

func TestPostStartHoldsBackRunningAndPreStopTheSignal(t *testing.T) {
	f := newFixture(t)
	f.start(`
containers:
- name: main
  lifecycle:
    postStart: {exec: {command: [sh, -c, await go; note postStart]}}
    preStop: {exec: {command: [sh, -c, sleep 0.5; note preStop]}}`)
	f.journal("main")
	f.stays("Pending; main: ContainerCreating")
	f.trigger("go")
	f.becomes("Running; main: ready")
	f.Delete("p", &corev1.Pod{})
	f.journal("main postStart preStop main-stop")
}

func TestAFailedPostStartStopsTheContainer(t *testing.T) {
	f := newFixture(t)
	f.start(`
restartPolicy: Never
containers:
- name: main
  args: ["trap 'exit 5' TERM; touch /host/up; sleep inf & wait"]
  lifecycle: {postStart: {exec: {command: [sh, -c, await up; exit 1]}}}`)
	f.becomes("Failed; main: exited 5 Error")
	f.events("Warning FailedPostStartHook", "Normal Killing")
}

func TestAFailedPreStopDoesNotHoldUpTheStop(t *testing.T) {
	f := newFixture(t)
	f.start(`{terminationGracePeriodSeconds: 600, containers: [{name: main, lifecycle: {preStop: {exec: {command: ["false"]}}}}]}`)
	f.becomes("Running; main: ready")
	f.journal("main")
	f.remove()
	f.becomes("Succeeded; main: exited 0 Completed")
	f.events("Warning FailedPreStopHook")
}

func TestHTTPHooksIgnoreTheStatus(t *testing.T) {
	f := newFixture(t)
	requests := make(chan string, 10)
	server, port := f.webServer(func(w http.ResponseWriter, r *http.Request) {
		requests <- r.Method + " " + r.RequestURI + " " + r.Header.Get("X-Word")
		w.WriteHeader(http.StatusInternalServerError)
	})
	server.Start()
	f.start(`
containers:
- name: main
  lifecycle:
    postStart: {httpGet: {host: ` + isolate.Address + `, port: ` + port + `, path: "/hello?a=b", httpHeaders: [{name: X-Word, value: hi}]}}
    preStop: {httpGet: {host: ` + isolate.Address + `, port: ` + port + `, path: bye}}`)
	f.stays("Running; main: ready")
	f.journal("main")
	f.Delete("p", &corev1.Pod{})
	var got []string
	for len(requests) > 0 {
		got = append(got, <-requests)
	}
	f.equal("the requests", strings.Join(got, ", "), "GET /hello?a=b hi, GET /bye ")
}

// takesAtLeast checks that the container main, with a summary of want, lived for at least so long after its deletion.
func (f *fixture) takesAtLeast(least time.Duration, want string) {
	f.t.Helper()
	f.becomes("Running; main: ready")
	deleted := time.Now().Truncate(time.Second) // As a status rounds it.
	f.remove()
	if lived := ended(f.becomes(want), "main").FinishedAt.Sub(deleted); lived < least {
		f.t.Errorf("it ended %s after its deletion, before %s had passed", lived, least)
	}
}

func TestASleepHookDelaysTheSignal(t *testing.T) {
	f := newFixture(t)
	f.start(`containers: [{name: main, lifecycle: {preStop: {sleep: {seconds: 4}}}}]`)
	f.takesAtLeast(4*time.Second, "Succeeded; main: exited 0 Completed")
}

func TestAContainerIsKilledAfterItsGracePeriod(t *testing.T) {
	f := newFixture(t)
	f.start(`{terminationGracePeriodSeconds: 4, containers: [` + ignoresTerm + `]}`)
	f.journal("up")
	f.takesAtLeast(4*time.Second, "Failed; main: exited 137 Error")
	f.journal("up term")
}

func TestAnEndlessPreStopStillLeavesTimeForTheSignal(t *testing.T) {
	f := newFixture(t)
	f.start(`{terminationGracePeriodSeconds: 3, containers: [{name: main, lifecycle: {preStop: {exec: {command: [sleep, inf]}}}}]}`)
	f.journal("main")
	f.takesAtLeast(3*time.Second, "Succeeded; main: exited 0 Completed")
	f.journal("main main-stop")
}

func TestADeletionsGracePeriodOverridesThePods(t *testing.T) {
	f := newFixture(t)
	f.start(`{terminationGracePeriodSeconds: 600, containers: [` + ignoresTerm + `]}`)
	f.becomes("Running; main: ready")
	f.journal("up")
	f.remove(client.GracePeriodSeconds(1))
	f.becomes("Failed; main: exited 137 Error")
}

func TestAForcedDeletionStillSignals(t *testing.T) {
	f := newFixture(t)
	f.start(`containers: [{name: main}]`)
	pod := f.becomes("Running; main: ready")
	f.journal("main")
	f.check(f.Client().Delete(t.Context(), pod, client.GracePeriodSeconds(0)))
	f.journal("main main-stop")
}

func TestTheImageChoosesTheStopSignal(t *testing.T) {
	f := newFixture(t)
	image := f.image("interruptible:1", v1.Config{StopSignal: "SIGUSR1", Cmd: []string{"sh", "-c", "trap 'exit 10' USR1; trap 'exit 15' TERM; note up; sleep inf & wait"}})
	f.start(`containers: [{name: main, image: "` + image + `"}]`)
	f.becomes("Running; main: ready")
	f.journal("up")
	f.remove()
	f.becomes("Failed; main: exited 10 Error")
}

func TestADeadlineFailsThePod(t *testing.T) {
	f := newFixture(t)
	f.start(`containers: [{name: main}]`)
	f.becomes("Running; main: ready")
	f.journal("main")
	f.patch(`{"spec": {"activeDeadlineSeconds": 1}}`)
	pod := f.becomes("Failed DeadlineExceeded; main: exited 0 Completed")
	f.equal("the message", pod.Status.Message, "Pod was active on the node longer than the specified deadline")
}

func TestAPodThatNeverStartedCanBeDeleted(t *testing.T) {
	f := newFixture(t)
	f.start(`containers: [{name: main, image: "Not:A:Name"}]`)
	f.becomes("Pending; main: InvalidImageName")
	f.remove()
	f.becomes("Failed; main: exited 137 ContainerStatusUnknown")
}

func TestTerminationMessagesComeFromAFile(t *testing.T) {
	f := newFixture(t)
	f.start(`
restartPolicy: Never
containers:
- {name: custom, args: [echo elsewhere >/tmp/words], terminationMessagePath: /tmp/words}
- {name: long, args: ["seq 10000 >/dev/termination-log"]}
- {name: user, args: [echo bye >/dev/termination-log], securityContext: {runAsUser: 1000, readOnlyRootFilesystem: true}}`)
	pod := f.AwaitPod("p", cluster.InPhase(corev1.PodSucceeded))
	f.equal("from another path", ended(pod, "custom").Message, "elsewhere\n")
	f.equal("from a user with a read-only root", ended(pod, "user").Message, "bye\n")
	long := ended(pod, "long").Message
	f.equal("the length and end of a long one", fmt.Sprint(len(long), " ", strings.HasSuffix(long, "\n10000\n")), "4096 true")
}

func TestTerminationMessagesFallBackToTheLogOnError(t *testing.T) {
	f := newFixture(t)
	f.start(`
restartPolicy: Never
containers:
- {name: failed, args: [echo broken; exit 3], terminationMessagePolicy: FallbackToLogsOnError}
- {name: fine, args: [echo fine], terminationMessagePolicy: FallbackToLogsOnError}
- {name: long, args: [seq 1001 1100; exit 3], terminationMessagePolicy: FallbackToLogsOnError}`)
	pod := f.AwaitPod("p", cluster.InPhase(corev1.PodFailed))
	f.equal("after a failure", ended(pod, "failed").Message, "broken\n")
	f.equal("after a success", ended(pod, "fine").Message, "")
	first, _, _ := strings.Cut(ended(pod, "long").Message, "\n")
	f.equal("the first of the last 80 lines", first, "1021")
}
