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

// kubectl prepares a command that is killed when the test ends or runs out of patience.
func (s *scene) kubectl(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.t.Context(), cluster.Patience)
	s.t.Cleanup(cancel)
	return s.Cluster.Command(ctx, cluster.Stock(s.t, "kubectl"), append([]string{"--namespace", s.Name}, args...)...)
}

func (s *scene) output(cmd *exec.Cmd) string {
	s.t.Helper()
	out, err := cluster.Output(cmd)
	s.check(err)
	return out
}

// lines starts cmd, and returns a function that gives its next line, or "EOF".
func (s *scene) lines(cmd *exec.Cmd) func() string {
	s.t.Helper()
	out, err := cmd.StdoutPipe()
	s.check(err)
	s.check(cmd.Start())
	s.t.Cleanup(func() { _ = cmd.Wait() })
	scanner := bufio.NewScanner(out)
	return func() string {
		if !scanner.Scan() {
			return "EOF"
		}
		return scanner.Text()
	}
}

func (s *scene) logs(options corev1.PodLogOptions) string {
	logs, err := s.TryLogs(s.t.Context(), "p", options)
	if err != nil {
		return err.Error()
	}
	return logs
}

func TestLogOptions(t *testing.T) {
	s := begin(t)
	s.prints(`
containers: [{name: main, args: ["echo one >&2; echo >&2; echo three >&2"]}]`, "one", "", "three")
	s.equal("the tail", s.logs(corev1.PodLogOptions{TailLines: new(int64(2))}), "\nthree\n")
	s.equal("the first bytes", s.logs(corev1.PodLogOptions{LimitBytes: new(int64(2))}), "on")
	s.equal("the last hour", s.logs(corev1.PodLogOptions{SinceSeconds: new(int64(3600))}), "one\n\nthree\n")
	s.equal("the future", s.output(s.kubectl("logs", "p", "--since-time=2200-01-01T00:00:00Z")), "")
	s.equal("an earlier run", s.logs(corev1.PodLogOptions{Previous: true}), `previous terminated container "main" in pod "p" not found`)
	stamp := regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{9}(Z|[+-]\d\d:\d\d)`)
	s.equal("with times", stamp.ReplaceAllString(s.logs(corev1.PodLogOptions{Timestamps: true}), "T"), "T one\nT \nT three\n")
}

func TestALongLineStaysWhole(t *testing.T) {
	begin(t).prints(`
containers: [{name: main, args: ["head -c 40000 /dev/zero | tr '\\0' x; echo; printf half; sleep 0.2; echo way"]}]`,
		strings.Repeat("x", 40000), "halfway")
}

func TestLogsAreFollowedUntilTheExit(t *testing.T) {
	s := begin(t)
	s.start(`{restartPolicy: Never, containers: [{name: main, args: [echo one; await go; echo two]}]}`)
	s.becomes("Running; main: ready")
	next := s.lines(s.kubectl("logs", "--follow", "p"))
	s.equal("before the cue", next(), "one")
	s.cue("go")
	s.equal("after it", next()+" "+next(), "two EOF")
}

func TestThePreviousRunsLogAndMessageAreKept(t *testing.T) {
	s := begin(t)
	s.start(`containers: [{name: main, args: ["mkdir /host/ran 2>/dev/null && echo first | tee /dev/termination-log && await crash && exit 7; echo second; exec serve main"]}]`)
	s.crash()
	pod := s.becomes("Running; main: ready, restarts 1, last 7 Error")
	s.AwaitLog("p", "main", "second")
	s.equal("the previous log", s.logs(corev1.PodLogOptions{Previous: true}), "first\n")
	s.equal("the previous message", cluster.ContainerStatus(pod, "main").LastTerminationState.Terminated.Message, "first\n")
}

func TestAContainerThatHasNotStartedHasNoLog(t *testing.T) {
	s := begin(t)
	s.start(`{initContainers: [{name: init}], containers: [{name: main}]}`)
	s.becomes("Pending; init: unready; main: PodInitializing")
	s.equal("the log", s.logs(corev1.PodLogOptions{Container: "main"}), `container "main" in pod "p" is waiting to start: PodInitializing`)
}

func TestExecCarriesStreamsAndTheExitCode(t *testing.T) {
	s := begin(t)
	s.start(`containers: [{name: main, workingDir: /tmp, env: [{name: A, value: a}], securityContext: {runAsUser: 1000, runAsGroup: 2000}}]`)
	s.becomes("Running; main: ready")
	var stdout, stderr strings.Builder
	cmd := s.kubectl("exec", "-i", "p", "--", "sh", "-c", "cat; echo $A $(pwd) $(id -u) $(id -g) >&2; exit 7")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader("through"), &stdout, &stderr
	s.equal("the result", fmt.Sprint(cmd.Run()), "exit status 7")
	s.equal("the output", stdout.String(), "through")
	s.equal("the errors", stderr.String(), "a /tmp 1000 2000\ncommand terminated with exit code 7\n")
	if _, err := s.TryExec(t.Context(), "p", "main", "no-such-program"); !strings.Contains(fmt.Sprint(err), "executable file not found") {
		t.Errorf("running a missing program: %v", err)
	}
}

func TestAttachReachesStandardInput(t *testing.T) {
	s := begin(t)
	s.start(`{restartPolicy: Never, containers: [{name: main, stdin: true, stdinOnce: true, args: ["tr a-z A-Z"]}]}`)
	s.becomes("Running; main: ready")
	attach := s.kubectl("attach", "-i", "p")
	attach.Stdin = strings.NewReader("quiet\n")
	s.output(attach)
	s.becomes("Succeeded; main: exited 0 Completed")
	s.equal("the log", s.Logs("p", "main"), "QUIET\n")
}

func TestAttachShowsOutputUntilTheExit(t *testing.T) {
	s := begin(t)
	s.start(`{restartPolicy: Never, containers: [{name: main, args: ["until test -e /host/go; do echo tick; sleep 0.3; done"]}]}`)
	s.becomes("Running; main: ready")
	next := s.lines(s.kubectl("attach", "--quiet", "p"))
	line := next()
	s.equal("the first line", line, "tick")
	s.cue("go")
	for line == "tick" {
		line = next()
	}
	s.equal("the end", line, "EOF")
}

func TestAContainerMayHaveATerminal(t *testing.T) {
	begin(t).prints(`
containers: [{name: main, stdin: true, tty: true, args: ["tty; echo $TERM; sleep 1"]}]`,
		"/dev/pts/0", "xterm")
}

func TestFilesAreCopiedInAndOut(t *testing.T) {
	s := begin(t)
	s.start(`containers: [{name: main}]`)
	s.becomes("Running; main: ready")
	content := make([]byte, 3<<20)
	_, _ = rand.Read(content)
	s.check(os.Mkdir(filepath.Join(s.dir, "in"), 0o755))
	s.write("in/a file", string(content))
	s.output(s.kubectl("cp", filepath.Join(s.dir, "in"), "p:/tmp/copy"))
	s.output(s.kubectl("cp", "p:/tmp/copy", filepath.Join(s.dir, "out")))
	if got := s.read("out/a file"); got != string(content) {
		t.Errorf("the %d bytes that came back differ from the %d sent", len(got), len(content))
	}
}

func TestPortForwardReachesThePodsLoopback(t *testing.T) {
	s := begin(t)
	s.start(`containers: [{name: main, args: ["httpd -p 127.0.0.1:80 -h /; exec serve main"]}]`)
	s.becomes("Running; main: ready")
	s.journal("main")
	var port int
	_, err := fmt.Sscanf(s.lines(s.kubectl("port-forward", "--address=127.0.0.1", "p", ":80"))(), "Forwarding from 127.0.0.1:%d", &port)
	s.check(err)
	s.serves("127.0.0.1", port)
	s.serves("127.0.0.1", port)
}

func TestADebuggerJoinsThePodAndRunsOnce(t *testing.T) {
	s := begin(t)
	s.start(`containers: [{name: main}]`)
	s.becomes("Running; main: ready")
	s.output(s.kubectl("debug", "p", "--profile=baseline", "--container=debug", "--image", s.shell("1"), "--", "sh", "-c", "hostname; exit 2"))
	s.stays("Running; main: ready; debug: exited 2 Error")
	s.equal("its log", s.Logs("p", "debug"), "p\n")
	s.conditions()
}
