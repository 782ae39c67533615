package node

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/podstead/podstead/internal/testenv/cluster"
)

// background starts cmd and returns its lines of output. It is killed when its context ends.
func background(t *testing.T, cmd *exec.Cmd) *bufio.Scanner {
	t.Helper()
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	return bufio.NewScanner(out)
}

func TestKubectlStreams(t *testing.T) {
	for name, program := range map[string][]string{"stock": {cluster.Stock(t, "kubectl")}, "embedded": {cluster.Binary(t), "kubectl"}} {
		t.Run(name, func(t *testing.T) {
			ns, image := begin(t)
			kubectl := func(ctx context.Context, args ...string) *exec.Cmd {
				return ns.Cluster.Command(ctx, program[0], append(append(program[1:], "-n", ns.Name), args...)...)
			}
			ns.Apply(pod("p")+`
  restartPolicy: Never
  containers:
  - name: main
    image: %s
    stdin: true
    command: [sh, -c, "httpd -p 127.0.0.1:80 -h /; echo one; echo two; read word; echo got $word"]
`, image)
			ns.AwaitPod("p", cluster.Ready)
			ns.AwaitLog("p", "main", "two")

			cat := kubectl(t.Context(), "exec", "-i", "p", "--", "sh", "-c", "cat; exit 7")
			cat.Stdin = strings.NewReader("through")
			out, _ := cat.Output()
			equal(t, "exec's output", string(out), "through")
			equal(t, "exec's exit code", cat.ProcessState.ExitCode(), 7)

			ctx, hangUp := context.WithCancel(t.Context())
			defer hangUp()
			// The API server passes a hang-up on only from a SPDY client.
			spdy := kubectl(ctx, "exec", "p", "--", "sh", "-c", "echo $$; exec sleep inf")
			spdy.Env = append(spdy.Env, "KUBECTL_REMOTE_COMMAND_WEBSOCKETS=false")
			silent := background(t, spdy)
			if !silent.Scan() {
				t.Fatal("exec printed nothing")
			}
			hangUp()
			ns.Eventually("the command of a client that hung up to end", func(ctx context.Context) error {
				_, err := ns.TryExec(ctx, "p", "main", "test", "!", "-e", "/proc/"+silent.Text()+"/exe")
				return err
			})

			forward := background(t, kubectl(t.Context(), "port-forward", "--address=127.0.0.1", "p", ":80"))
			forward.Scan()
			var port int
			if _, err := fmt.Sscanf(forward.Text(), "Forwarding from 127.0.0.1:%d", &port); err != nil {
				t.Fatalf("port-forward said %q", forward.Text())
			}
			for range 2 {
				if body, err := cluster.Fetch(t.Context(), "127.0.0.1", port, "/version"); strings.TrimSpace(body) != "1" {
					t.Errorf("through port-forward: %q, %v", body, err)
				}
			}

			follow := background(t, kubectl(t.Context(), "logs", "--follow", "--tail=1", "p"))
			follow.Scan()
			equal(t, "the log's tail", follow.Text(), "two")
			attach := kubectl(t.Context(), "attach", "-i", "p")
			attach.Stdin = strings.NewReader("it\n")
			attached, err := cluster.Output(attach)
			equal(t, "attach's output", attached, "got it")
			equal(t, "attach's error", err, nil)
			follow.Scan()
			equal(t, "the followed log", follow.Text(), "got it")
			equal(t, "the log goes on after the exit", follow.Scan(), false)
		})
	}
}

func TestAFullLogIsRotatedAndADebuggerCanJoin(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+`
  terminationGracePeriodSeconds: 1
  containers:
  - name: main
    image: %s
    command: [sh, -c, "head -c 11000000 /dev/zero | tr '\\0' x; echo; touch /tmp/full; until test -e /dev/shm/go; do sleep 0.2; done; echo fresh; sleep inf"]
`, image)
	ns.AwaitPod("p", cluster.Ready)
	ns.Eventually("the log to be rotated", func(ctx context.Context) error {
		if _, err := ns.TryExec(ctx, "p", "main", "test", "-e", "/tmp/full"); err != nil {
			return err
		}
		log, err := ns.TryLogs(ctx, "p", corev1.PodLogOptions{LimitBytes: new(int64(1 << 20))})
		if err == nil && len(log) == 1<<20 {
			err = errors.New("it is still long")
		}
		return err
	})
	ns.Cluster.Run(t, cluster.Binary(t), "kubectl", "-n", ns.Name, "debug", "p", "--profile=baseline", "--image", image, "--", "touch", "/dev/shm/go")
	ns.AwaitLog("p", "main", "fresh")
}

func TestTheNodeAnswersOnlyThoseAllowed(t *testing.T) {
	ns, _ := begin(t)
	kube := ns.Cluster.Kube.CoreV1()
	node, err := kube.Nodes().Get(t.Context(), cluster.NodeName, metav1.GetOptions{})
	if err != nil {
		t.Fatal(err)
	}
	ns.Apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: nobody}}")
	token, err := kube.ServiceAccounts(ns.Name).CreateToken(t.Context(), "nobody", &authenticationv1.TokenRequest{}, metav1.CreateOptions{})
	if err != nil {
		t.Fatal(err)
	}
	bearer := func(token string) *rest.Config {
		config := rest.AnonymousClientConfig(ns.Cluster.REST)
		config.BearerToken = token
		return config
	}
	url := fmt.Sprintf("https://%s:%d/healthz", node.Status.Addresses[0].Address, node.Status.DaemonEndpoints.KubeletEndpoint.Port)
	for caller, c := range map[string]struct {
		config *rest.Config
		want   int
	}{
		"no credentials":            {bearer(""), http.StatusUnauthorized},
		"a wrong token":             {bearer("wrong"), http.StatusUnauthorized},
		"an account without rights": {bearer(token.Status.Token), http.StatusForbidden},
		"the administrator":         {ns.Cluster.REST, http.StatusOK},
	} {
		client, err := rest.HTTPClientFor(c.config)
		if err != nil {
			t.Fatal(err)
		}
		response, err := client.Get(url)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, caller, response.StatusCode, c.want)
		equal(t, "closing", response.Body.Close(), nil)
	}
}
