package node

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/podstead/podstead/test/framework/cluster"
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

func kubectl(ctx context.Context, t *testing.T, ns *cluster.Namespace, args ...string) *exec.Cmd {
	return ns.Cluster.Command(ctx, cluster.Binary(t), append([]string{"kubectl", "-n", ns.Name}, args...)...)
}

func TestTheEmbeddedKubectlStreams(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+`
  restartPolicy: Never
  containers: [{name: main, image: %q, stdin: true, command: [sh, -c, "httpd -p 127.0.0.1:80 -h /; echo up; read word; echo got $word"]}]
`, image)
	ns.AwaitLog("p", "main", "up")
	ns.AwaitPod("p", cluster.Ready)

	forward := background(t, kubectl(t.Context(), t, ns, "port-forward", "--address=127.0.0.1", "p", ":80"))
	forward.Scan()
	var port int
	if _, err := fmt.Sscanf(forward.Text(), "Forwarding from 127.0.0.1:%d", &port); err != nil {
		t.Fatalf("port-forward said %q", forward.Text())
	}
	if body, err := cluster.Fetch(t.Context(), "127.0.0.1", port, "/version"); body != "1" {
		t.Errorf("through port-forward: %q, %v", body, err)
	}

	attach := kubectl(t.Context(), t, ns, "attach", "-i", "p")
	attach.Stdin = strings.NewReader("it\n")
	attached, err := cluster.Output(attach)
	equal(t, "attach's output", attached, "got it")
	equal(t, "attach's error", err, nil)
}

func TestACommandEndsWhenItsClientHangsUp(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+`
  containers: [{name: main, image: %q, command: %s}]
`, image, cluster.Idle)
	ns.AwaitPod("p", cluster.Ready)
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	// The API server passes a hang-up on only from a SPDY client.
	spdy := kubectl(ctx, t, ns, "exec", "p", "--", "sh", "-c", "echo $$; exec sleep inf")
	spdy.Env = append(spdy.Env, "KUBECTL_REMOTE_COMMAND_WEBSOCKETS=false")
	silent := background(t, spdy)
	if !silent.Scan() {
		t.Fatal("exec printed nothing")
	}
	hangUp()
	ns.Eventually("the command to end", func(ctx context.Context) error {
		_, err := ns.TryExec(ctx, "p", "main", "test", "!", "-e", "/proc/"+silent.Text()+"/exe")
		return err
	})
}

func TestAFullLogIsRotatedUnderItsFollower(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+`
  restartPolicy: Never
  containers:
  - name: main
    image: %s
    command: [sh, -c, "await() { until test -e /$1; do sleep 0.2; done; }; echo up; await fill; seq 100001 350000; await end; echo fresh"]
`, image)
	ns.AwaitLog("p", "main", "up")
	ctx, cancel := context.WithTimeout(t.Context(), 2*cluster.Timeout)
	defer cancel()
	follow := background(t, kubectl(ctx, t, ns, "logs", "--follow", "p"))
	follow.Scan()
	ns.Exec("p", "main", "touch", "/fill")
	for want := 100001; want <= 350000; want++ {
		if follow.Scan(); follow.Text() != strconv.Itoa(want) {
			t.Fatalf("the follower got %q, want %d", follow.Text(), want)
		}
	}
	whole := ns.Logs("p", "main")
	equal(t, "the log's length", len(whole), len("up\n")+250000*len("100001\n"))
	// The container's exit may cut the command short.
	_, _ = ns.TryExec(ctx, "p", "main", "touch", "/end")
	follow.Scan()
	equal(t, "the line after the rotation", follow.Text(), "fresh")
	equal(t, "more after the exit", follow.Scan(), false)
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
