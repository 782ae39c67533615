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

// deaf is a container that notes SIGTERM and carries on.
const deaf = `{name: main, args: ["trap 'note term' TERM; note up; sleep inf & while :; do wait; done"]}`

// listen opens a port on the node's address, which is also that of a pod on the host's network.
func (s *scene) listen() (net.Listener, string) {
	listener, err := net.Listen("tcp", isolate.Address+":0")
	s.check(err)
	s.t.Cleanup(func() { _ = listener.Close() })
	return listener, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

// webServer returns a server on the node's address that has yet to be started, and its port.
func (s *scene) webServer(handler http.HandlerFunc) (*httptest.Server, string) {
	listener, port := s.listen()
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}}
	s.t.Cleanup(server.Close)
	return server, port
}

func TestPostStartHoldsBackRunningAndPreStopTheSignal(t *testing.T) {
	s := begin(t)
	s.start(`
containers:
- name: main
  lifecycle:
    postStart: {exec: {command: [sh, -c, await go; note postStart]}}
    preStop: {exec: {command: [sh, -c, sleep 0.5; note preStop]}}`)
	s.journal("main")
	s.stays("Pending; main: ContainerCreating")
	s.cue("go")
	s.becomes("Running; main: ready")
	s.Delete("p", &corev1.Pod{})
	s.journal("main postStart preStop main-stop")
}

func TestAFailedPostStartStopsTheContainer(t *testing.T) {
	s := begin(t)
	s.start(`
restartPolicy: Never
containers:
- name: main
  args: ["trap 'exit 5' TERM; touch /host/up; sleep inf & wait"]
  lifecycle: {postStart: {exec: {command: [sh, -c, await up; exit 1]}}}`)
	s.becomes("Failed; main: exited 5 Error")
	s.events("Warning FailedPostStartHook", "Normal Killing")
}

func TestAFailedPreStopDoesNotHoldUpTheStop(t *testing.T) {
	s := begin(t)
	s.start(`{terminationGracePeriodSeconds: 600, containers: [{name: main, lifecycle: {preStop: {exec: {command: ["false"]}}}}]}`)
	s.becomes("Running; main: ready")
	s.journal("main")
	s.remove()
	s.becomes("Succeeded; main: exited 0 Completed")
	s.events("Warning FailedPreStopHook")
}

func TestHTTPHooksIgnoreTheStatus(t *testing.T) {
	s := begin(t)
	requests := make(chan string, 10)
	server, port := s.webServer(func(w http.ResponseWriter, r *http.Request) {
		requests <- r.Method + " " + r.RequestURI + " " + r.Header.Get("X-Word")
		w.WriteHeader(http.StatusInternalServerError)
	})
	server.Start()
	s.start(`
containers:
- name: main
  lifecycle:
    postStart: {httpGet: {host: ` + isolate.Address + `, port: ` + port + `, path: "/hello?a=b", httpHeaders: [{name: X-Word, value: hi}]}}
    preStop: {httpGet: {host: ` + isolate.Address + `, port: ` + port + `, path: bye}}`)
	s.stays("Running; main: ready")
	s.journal("main")
	s.Delete("p", &corev1.Pod{})
	var got []string
	for len(requests) > 0 {
		got = append(got, <-requests)
	}
	s.equal("the requests", strings.Join(got, ", "), "GET /hello?a=b hi, GET /bye ")
}

// outlasts checks that the container main, with a summary of want, lived for at least so long after its deletion.
func (s *scene) outlasts(least time.Duration, want string) {
	s.t.Helper()
	s.becomes("Running; main: ready")
	deleted := time.Now().Truncate(time.Second) // As a status rounds it.
	s.remove()
	if lived := ended(s.becomes(want), "main").FinishedAt.Sub(deleted); lived < least {
		s.t.Errorf("it ended %s after its deletion, before %s had passed", lived, least)
	}
}

func TestASleepHookDelaysTheSignal(t *testing.T) {
	s := begin(t)
	s.start(`containers: [{name: main, lifecycle: {preStop: {sleep: {seconds: 4}}}}]`)
	s.outlasts(4*time.Second, "Succeeded; main: exited 0 Completed")
}

func TestAContainerIsKilledAfterItsGracePeriod(t *testing.T) {
	s := begin(t)
	s.start(`{terminationGracePeriodSeconds: 4, containers: [` + deaf + `]}`)
	s.journal("up")
	s.outlasts(4*time.Second, "Failed; main: exited 137 Error")
	s.journal("up term")
}

func TestAnEndlessPreStopStillLeavesTimeForTheSignal(t *testing.T) {
	s := begin(t)
	s.start(`{terminationGracePeriodSeconds: 3, containers: [{name: main, lifecycle: {preStop: {exec: {command: [sleep, inf]}}}}]}`)
	s.journal("main")
	s.outlasts(3*time.Second, "Succeeded; main: exited 0 Completed")
	s.journal("main main-stop")
}

func TestADeletionsGracePeriodOverridesThePods(t *testing.T) {
	s := begin(t)
	s.start(`{terminationGracePeriodSeconds: 600, containers: [` + deaf + `]}`)
	s.becomes("Running; main: ready")
	s.journal("up")
	s.remove(client.GracePeriodSeconds(1))
	s.becomes("Failed; main: exited 137 Error")
}

func TestAForcedDeletionStillSignals(t *testing.T) {
	s := begin(t)
	s.start(`containers: [{name: main}]`)
	pod := s.becomes("Running; main: ready")
	s.journal("main")
	s.check(s.Client().Delete(t.Context(), pod, client.GracePeriodSeconds(0)))
	s.journal("main main-stop")
}

func TestTheImageChoosesTheStopSignal(t *testing.T) {
	s := begin(t)
	image := s.image("interruptible:1", v1.Config{StopSignal: "SIGUSR1", Cmd: []string{"sh", "-c", "trap 'exit 10' USR1; trap 'exit 15' TERM; note up; sleep inf & wait"}})
	s.start(`containers: [{name: main, image: "` + image + `"}]`)
	s.becomes("Running; main: ready")
	s.journal("up")
	s.remove()
	s.becomes("Failed; main: exited 10 Error")
}

func TestADeadlineFailsThePod(t *testing.T) {
	s := begin(t)
	s.start(`containers: [{name: main}]`)
	s.becomes("Running; main: ready")
	s.journal("main")
	s.patch(`{"spec": {"activeDeadlineSeconds": 1}}`)
	pod := s.becomes("Failed DeadlineExceeded; main: exited 0 Completed")
	s.equal("the message", pod.Status.Message, "Pod was active on the node longer than the specified deadline")
}

func TestAPodThatNeverStartedCanBeDeleted(t *testing.T) {
	s := begin(t)
	s.start(`containers: [{name: main, image: "Not:A:Name"}]`)
	s.becomes("Pending; main: InvalidImageName")
	s.remove()
	s.becomes("Failed; main: exited 137 ContainerStatusUnknown")
}

func TestTerminationMessagesComeFromAFile(t *testing.T) {
	s := begin(t)
	s.start(`
restartPolicy: Never
containers:
- {name: custom, args: [echo elsewhere >/tmp/words], terminationMessagePath: /tmp/words}
- {name: long, args: ["seq 10000 >/dev/termination-log"]}
- {name: user, args: [echo bye >/dev/termination-log], securityContext: {runAsUser: 1000, readOnlyRootFilesystem: true}}`)
	pod := s.AwaitPod("p", cluster.InPhase(corev1.PodSucceeded))
	s.equal("from another path", ended(pod, "custom").Message, "elsewhere\n")
	s.equal("from a user with a read-only root", ended(pod, "user").Message, "bye\n")
	long := ended(pod, "long").Message
	s.equal("the length and end of a long one", fmt.Sprint(len(long), " ", strings.HasSuffix(long, "\n10000\n")), "4096 true")
}

func TestTerminationMessagesFallBackToTheLogOnError(t *testing.T) {
	s := begin(t)
	s.start(`
restartPolicy: Never
containers:
- {name: failed, args: [echo broken; exit 3], terminationMessagePolicy: FallbackToLogsOnError}
- {name: fine, args: [echo fine], terminationMessagePolicy: FallbackToLogsOnError}
- {name: long, args: [seq 1001 1100; exit 3], terminationMessagePolicy: FallbackToLogsOnError}`)
	pod := s.AwaitPod("p", cluster.InPhase(corev1.PodFailed))
	s.equal("after a failure", ended(pod, "failed").Message, "broken\n")
	s.equal("after a success", ended(pod, "fine").Message, "")
	first, _, _ := strings.Cut(ended(pod, "long").Message, "\n")
	s.equal("the first of the last 80 lines", first, "1021")
}
