package e2e

import (
	"debug/buildinfo"
	"encoding/json"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/version"

	"github.com/podstead/podstead/test/framework/cluster"
)

// kubectl runs the stock kubectl in a namespace.
func kubectl(t *testing.T, ns *cluster.Namespace, args ...string) string {
	t.Helper()
	return ns.Cluster.Run(t, cluster.Stock(t, "kubectl"), append([]string{"--namespace", ns.Name}, args...)...)
}

func TestKubectlShowsTheTrueKubernetesVersion(t *testing.T) {
	ns, _ := begin(t)
	var shown struct{ ServerVersion version.Info }
	check(t, json.Unmarshal([]byte(kubectl(t, ns, "version", "--output=json")), &shown))
	server, want := shown.ServerVersion, kubernetesVersion(t, ns.Cluster)
	if release, _, _ := strings.Cut(server.GitVersion, "+"); release != want || !strings.HasPrefix(want, "v"+server.Major+"."+server.Minor+".") {
		t.Errorf("the server is Kubernetes %s, and calls itself %#v", want, server)
	}
}

// kubernetesVersion learns the server's version from its binary.
func kubernetesVersion(t *testing.T, c *cluster.Cluster) string {
	if cluster.IsStock() {
		return strings.TrimPrefix(c.Run(t, cluster.Stock(t, "kube-apiserver"), "--version"), "Kubernetes ")
	}
	build, err := buildinfo.ReadFile(cluster.Binary(t))
	check(t, err)
	for _, module := range build.Deps {
		if module.Path == "k8s.io/kubernetes" {
			return module.Version
		}
	}
	t.Fatal("podstead does not link Kubernetes")
	return ""
}

func TestHelmAndKubectlOperateAWorkload(t *testing.T) {
	ns, busybox := begin(t)
	helm := func(args ...string) {
		ns.Cluster.Run(t, cluster.Stock(t, "helm"), append([]string{"--namespace", ns.Name}, args...)...)
	}
	helm("install", "greeter", "testdata/chart", "--set", "image="+busybox, "--wait")
	kubectl(t, ns, "wait", "pw/greeter", "--for=condition=Ready", "--timeout=2m")
	ns.AwaitLog("greeter-0", "main", "hello")
	expect(t, "kubectl logs", kubectl(t, ns, "logs", "greeter-0"), "hello")

	shout := ns.Cluster.Command(t.Context(), cluster.Stock(t, "kubectl"), "--namespace", ns.Name, "exec", "--stdin", "greeter-0", "--", "tr", "a-z", "A-Z")
	shout.Stdin = strings.NewReader("through standard input")
	shouted, err := cluster.Output(shout)
	check(t, err)
	expect(t, "kubectl exec", shouted, "THROUGH STANDARD INPUT")

	if table := kubectl(t, ns, "get", "pw"); !strings.Contains(table, "READY") || !strings.Contains(table, "greeter") {
		t.Errorf("kubectl get pw shows:\n%s", table)
	}
	if help := kubectl(t, ns, "explain", "pw.spec.sidecars"); !strings.Contains(help, "essential") {
		t.Errorf("kubectl explain shows:\n%s", help)
	}

	helm("upgrade", "greeter", "testdata/chart", "--reuse-values", "--set", "replicas=2", "--wait")
	expect(t, "ready replicas after the upgrade", ns.AwaitWorkload("greeter").Status.ReadyReplicas, 2)
	helm("uninstall", "greeter")
	ns.AwaitPods()
}
