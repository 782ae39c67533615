package conformance

import (
	"bufio"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

// kubectl prepares a command that is killed when the test ends or runs out of timeout.
func (f *fixture) kubectl(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(f.t.Context(), cluster.Timeout)
	f.t.Cleanup(cancel)
	return f.Cluster.Command(ctx, cluster.Stock(f.t, "kubectl"), append([]string{"--namespace", f.Name}, args...)...)
}

func (f *fixture) output(cmd *exec.Cmd) string {
	f.t.Helper()
	out, err := cluster.Output(cmd)
	f.check(err)
	return out
}

// lines starts cmd, and returns a function that gives its next line, or "EOF".
func (f *fixture) lines(cmd *exec.Cmd) func() string {
	f.t.Helper()
	out, err := cmd.StdoutPipe()
	f.check(err)
	f.check(cmd.Start())
	f.t.Cleanup(func() { _ = cmd.Wait() })
	scanner := bufio.NewScanner(out)
	return func() string {
		if !scanner.Scan() {
			return "EOF"
		}
		return scanner.Text()
	}
}

func (f *fixture) logs(options corev1.PodLogOptions) string {
	logs, err := f.TryLogs(f.t.Context(), "p", options)
	if err != nil {
		return err.Error()
	}
	return logs
}

func TestLogOptions(t *testing.T) {
	f := newFixture(t)
	f.prints(`
containers: [{name: main, args: ["echo one >&2; echo >&2; echo three >&2"]}]`, "one", "", "three")
	f.equal("the tail", f.logs(corev1.PodLogOptions{TailLines: new(int64(2))}), "\nthree\n")
	f.equal("the first bytes", f.logs(corev1.PodLogOptions{LimitBytes: new(int64(2))}), "on")
	f.equal("the last hour", f.logs(corev1.PodLogOptions{SinceSeconds: new(int64(3600))}), "one\n\nthree\n")
	f.equal("the future", f.output(f.kubectl("logs", "p", "--since-time=2200-01-01T00:00:00Z")), "")
	f.equal("an earlier run", f.logs(corev1.PodLogOptions{Previous: true}), `previous terminated container "main" in pod "p" not found`)
	stamp := regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{9}(Z|[+-]\d\d:\d\d)`)
	f.equal("with times", stamp.ReplaceAllString(f.logs(corev1.PodLogOptions{Timestamps: true}), "T"), "T one\nT \nT three\n")
}

func TestALongLineStaysWhole(t *testing.T) {
	newFixture(t).prints(`
containers: [{name: main, args: ["head -c 40000 /dev/zero | tr '\\0' x; echo; printf half; sleep 0.2; echo way"]}]`,
		strings.Repeat("x", 40000), "halfway")
}

func TestLogsAreFollowedUntilTheExit(t *testing.T) {
	f := newFixture(t)
	f.start(`{restartPolicy: Never, containers: [{name: main, args: [echo one; await go; echo two]}]}`)
	f.becomes("Running; main: ready")
	next := f.lines(f.kubectl("logs", "--follow", "p"))
	f.equal("before the trigger", next(), "one")
	f.trigger("go")
	f.equal("after it", next()+" "+next(), "two EOF")
}

func TestThePreviousRunsLogAndMessageAreKept(t *testing.T) {
	f := newFixture(t)
	f.start(`containers: [{name: main, args: ["mkdir /host/ran 2>/dev/null && echo first | tee /dev/termination-log && await crash && exit 7; echo second; exec serve main"]}]`)
	f.crash()
	pod := f.becomes("Running; main: ready, restarts 1, last 7 Error")
	f.AwaitLog("p", "main", "second")
	f.equal("the previous log", f.logs(corev1.PodLogOptions{Previous: true}), "first\n")
	f.equal("the previous message", cluster.ContainerStatus(pod, "main").LastTerminationState.Terminated.Message, "first\n")
}

func TestAContainerThatHasNotStartedHasNoLog(t *testing.T) {
	f := newFixture(t)
	f.start(`{initContainers: [{name: init}], containers: [{name: main}]}`)
	f.becomes("Pending; init: unready; main: PodInitializing")
	f.equal("the log", f.logs(corev1.PodLogOptions{Container: "main"}), `container "main" in pod "p" is waiting to start: PodInitializing`)
}

func TestExecCarriesStreamsAndTheExitCode(t *testing.T) {
	f := newFixture(t)
	f.start(`containers: [{name: main, workingDir: /tmp, env: [{name: A, value: a}], securityContext: {runAsUser: 1000, runAsGroup: 2000}}]`)
	f.becomes("Running; main: ready")
	var stdout, stderr strings.Builder
	cmd := f.kubectl("exec", "-i", "p", "--", "sh", "-c", "cat; echo $A $(pwd) $(id -u) $(id -g) >&2; exit 7")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader("through"), &stdout, &stderr
	f.equal("the result", fmt.Sprint(cmd.Run()), "exit status 7")
	f.equal("the output", stdout.String(), "through")
	f.equal("the errors", stderr.String(), "a /tmp 1000 2000\ncommand terminated with exit code 7\n")
	if _, err := f.TryExec(t.Context(), "p", "main", "no-such-program"); !strings.Contains(fmt.Sprint(err), "executable file not found") {
		t.Errorf("running a missing program: %v", err)
	}
}

func TestAttachReachesStandardInput(t *testing.T) {
	f := newFixture(t)
	f.start(`{restartPolicy: Never, containers: [{name: main, stdin: true, stdinOnce: true, args: ["tr a-z A-Z"]}]}`)
	f.becomes("Running; main: ready")
	attach := f.kubectl("attach", "-i", "p")
	attach.Stdin = strings.NewReader("quiet\n")
	f.output(attach)
	f.becomes("Succeeded; main: exited 0 Completed")
	f.equal("the log", f.Logs("p", "main"), "QUIET\n")
}

func TestAttachShowsOutputUntilTheExit(t *testing.T) {
	f := newFixture(t)
	f.start(`{restartPolicy: Never, containers: [{name: main, args: ["until test -e /host/go; do echo tick; sleep 0.3; done"]}]}`)
	f.becomes("Running; main: ready")
	next := f.lines(f.kubectl("attach", "--quiet", "p"))
	line := next()
	f.equal("the first line", line, "tick")
	f.trigger("go")
	for line == "tick" {
		line = next()
	}
	f.equal("the end", line, "EOF")
}

func TestAContainerMayHaveATerminal(t *testing.T) {
	newFixture(t).prints(`
containers: [{name: main, stdin: true, tty: true, args: ["tty; echo $TERM; sleep 1"]}]`,
		"/dev/pts/0", "xterm")
}

func TestFilesAreCopiedInAndOut(t *testing.T) {
	f := newFixture(t)
	f.start(`containers: [{name: main}]`)
	f.becomes("Running; main: ready")
	content := make([]byte, 3<<20)
	_, _ = rand.Read(content)
	f.check(os.Mkdir(filepath.Join(f.dir, "in"), 0o755))
	f.write("in/a file", string(content))
	f.output(f.kubectl("cp", filepath.Join(f.dir, "in"), "p:/tmp/copy"))
	f.output(f.kubectl("cp", "p:/tmp/copy", filepath.Join(f.dir, "out")))
	if got := f.read("out/a file"); got != string(content) {
		t.Errorf("the %d bytes that came back differ from the %d sent", len(got), len(content))
	}
}

func TestPortForwardReachesThePodsLoopback(t *testing.T) {
	f := newFixture(t)
	f.start(`containers: [{name: main, args: ["httpd -p 127.0.0.1:80 -h /; exec serve main"]}]`)
	f.becomes("Running; main: ready")
	f.journal("main")
	var port int
	_, err := fmt.Sscanf(f.lines(f.kubectl("port-forward", "--address=127.0.0.1", "p", ":80"))(), "Forwarding from 127.0.0.1:%d", &port)
	f.check(err)
	f.serves("127.0.0.1", port)
	f.serves("127.0.0.1", port)
}

func TestADebuggerJoinsThePodAndRunsOnce(t *testing.T) {
	f := newFixture(t)
	f.start(`containers: [{name: main}]`)
	f.becomes("Running; main: ready")
	f.output(f.kubectl("debug", "p", "--profile=baseline", "--container=debug", "--image", f.shell("1"), "--", "sh", "-c", "hostname; exit 2"))
	f.stays("Running; main: ready; debug: exited 2 Error")
	f.equal("its log", f.Logs("p", "debug"), "p\n")
	f.conditions()
}
