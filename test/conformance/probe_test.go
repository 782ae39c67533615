package conformance

import (
	"net/http"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// often ends a probe that decides on each attempt, and that a busy machine does not time out.
const often = `periodSeconds: 1, timeoutSeconds: 30, failureThreshold: 1`

// readinessFollows checks that the pod is ready only between pass and fail.
func (f *fixture) readinessFollows(pass, fail func()) {
	f.t.Helper()
	f.stays("Running; main: unready")
	pass()
	f.becomes("Running; main: ready")
	f.conditions()
	fail()
	f.becomes("Running; main: unready")
	f.events("Warning Unhealthy")
}

func TestExecReadinessExpandsVariables(t *testing.T) {
	f := newFixture(t)
	f.start(`containers: [{name: main, env: [{name: FILE, value: ok}], readinessProbe: {exec: {command: [test, -e, "/host/$(FILE)"]}, ` + often + `}}]`)
	f.readinessFollows(func() { f.trigger("ok") }, func() { f.untrigger("ok") })
}

func TestHTTPReadinessOnANamedPort(t *testing.T) {
	f := newFixture(t)
	f.start(`
containers:
- name: main
  args: [httpd -p 8080 -h /host; exec serve main]
  ports: [{name: web, containerPort: 8080}]
  readinessProbe: {httpGet: {port: web, path: /ok}, ` + often + `}`)
	f.readinessFollows(func() { f.trigger("ok") }, func() { f.untrigger("ok") })
}

func TestHTTPSReadinessSendsHeadersAndFollowsARedirect(t *testing.T) {
	f := newFixture(t)
	var well atomic.Bool
	server, port := f.webServer(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/old" {
			http.Redirect(w, r, "/new", http.StatusFound)
		} else if !well.Load() || r.Host != "db.example" || r.Header.Get("X-Word") != "hi" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	server.StartTLS()
	f.start(`
hostNetwork: true
containers:
- name: main
  readinessProbe: {httpGet: {scheme: HTTPS, port: ` + port + `, path: /old, httpHeaders: [{name: Host, value: db.example}, {name: X-Word, value: hi}]}, ` + often + `}`)
	f.readinessFollows(func() { well.Store(true) }, func() { well.Store(false) })
}

func TestTCPReadiness(t *testing.T) {
	f := newFixture(t)
	f.start(`
containers:
- name: main
  args: ["await open; httpd -f -p 8080 & await shut; kill $!; exec serve main"]
  readinessProbe: {tcpSocket: {port: 8080}, ` + often + `}`)
	f.readinessFollows(func() { f.trigger("open") }, func() { f.trigger("shut") })
}

func TestGRPCReadiness(t *testing.T) {
	f := newFixture(t)
	listener, port := f.listen()
	server, state := grpc.NewServer(), health.NewServer()
	grpc_health_v1.RegisterHealthServer(server, state)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	f.start(`{hostNetwork: true, containers: [{name: main, readinessProbe: {grpc: {port: ` + port + `, service: db}, ` + often + `}}]}`)
	f.readinessFollows(
		func() { state.SetServingStatus("db", grpc_health_v1.HealthCheckResponse_SERVING) },
		func() { state.SetServingStatus("db", grpc_health_v1.HealthCheckResponse_NOT_SERVING) })
}

func TestFailedLivenessRestartsEvenACleanExit(t *testing.T) {
	f := newFixture(t)
	f.start(`
restartPolicy: OnFailure
containers:
- name: main
  livenessProbe: {exec: {command: [sh, -c, "! rm /host/sick"]}, ` + often + `}
  lifecycle: {preStop: {exec: {command: [note, preStop]}}}`)
	f.stays("Running; main: ready")
	f.journal("main")
	f.trigger("sick")
	f.becomes("Running; main: ready, restarts 1, last 0 Completed")
	f.journal("main preStop main-stop main")
	f.events("Warning Unhealthy", "Normal Killing")
}

func TestAFailedStartupProbeKillsWithItsOwnGrace(t *testing.T) {
	f := newFixture(t)
	f.start(`
restartPolicy: Never
terminationGracePeriodSeconds: 600
containers:
- name: main
  command: [sleep, inf]
  startupProbe: {tcpSocket: {port: 1}, terminationGracePeriodSeconds: 1, ` + often + `}
- {name: other}`)
	f.becomes("Running; main: exited 137 Error; other: ready")
}

func TestLivenessWaitsForStartup(t *testing.T) {
	f := newFixture(t)
	f.start(`
restartPolicy: Never
containers:
- name: main
  startupProbe: {exec: {command: [test, -e, /host/started]}, periodSeconds: 1, timeoutSeconds: 30, failureThreshold: 300}
  livenessProbe: {tcpSocket: {port: 1}, ` + often + `}`)
	f.stays("Running; main: starting")
	f.journal("main")
	f.trigger("started")
	f.becomes("Succeeded; main: exited 0 Completed")
}

func TestAReadinessGateHoldsThePodBack(t *testing.T) {
	f := newFixture(t)
	f.start(`{readinessGates: [{conditionType: example.com/open}], containers: [{name: main}]}`)
	f.conditions(`Ready=False ReadinessGatesNotReady: corresponding condition of pod readiness gate "example.com/open" does not exist.`)
	open := client.RawPatch(types.StrategicMergePatchType, []byte(`{"status": {"conditions": [{"type": "example.com/open", "status": "True"}]}}`))
	f.check(f.Client().Status().Patch(t.Context(), &corev1.Pod{ObjectMeta: f.meta("p")}, open))
	f.conditions()
}
