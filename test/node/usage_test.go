package node

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	statsapi "k8s.io/kubelet/pkg/apis/stats/v1alpha1"

	"github.com/podstead/podstead/test/framework/cluster"
)

// awaitOutput waits until a command line of podstead succeeds, and prints a match for each pattern.
func awaitOutput(t *testing.T, ns *cluster.Namespace, line string, patterns ...string) (printed string) {
	t.Helper()
	ns.Eventually(line, func(ctx context.Context) error {
		out, err := ns.Cluster.Command(ctx, cluster.Binary(t), append(strings.Fields(line), "-n", ns.Name)...).CombinedOutput()
		printed = string(out)
		for _, pattern := range patterns {
			if err != nil || !regexp.MustCompile("(?m)"+pattern).Match(out) {
				return fmt.Errorf("want %s, got %w and:\n%s", pattern, err, out)
			}
		}
		return nil
	})
	t.Logf("$ podstead %s\n%s", line, printed)
	return printed
}

const fromNode = "/api/v1/nodes/" + cluster.NodeName + "/proxy"

func TestTheNodeMeasuresDisks(t *testing.T) {
	const mi = 1 << 20
	ns, image := begin(t)
	ns.Apply(`
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: sized}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 16Mi}}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: plain}, spec: {storageClassName: local-directory, accessModes: [ReadWriteOnce], resources: {requests: {storage: 16Mi}}}}
---
`+pod("p")+`
  volumes:
  - {name: a, persistentVolumeClaim: {claimName: sized}}
  - {name: b, persistentVolumeClaim: {claimName: plain}}
  - {name: c, emptyDir: {}}
  - {name: d, emptyDir: {medium: Memory, sizeLimit: 8Mi}}
  containers:
  - name: main
    image: %s
    command: [sh, -c, "trap exit TERM; n=0; for dir in /a /b /c /d /; do n=$((n+1)); dd if=/dev/urandom of=$dir/f bs=1M count=$n conv=fsync; done; echo written; sleep inf & wait"]
    volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /b}, {name: c, mountPath: /c}, {name: d, mountPath: /d}]`, image)
	ns.AwaitLog("p", "main", "written")

	ns.Eventually("the summary", func(ctx context.Context) error {
		var summary statsapi.Summary
		body, err := ns.Cluster.Kube.CoreV1().RESTClient().Get().AbsPath(fromNode, "stats/summary").DoRaw(ctx)
		if err != nil {
			return err
		} else if err := json.Unmarshal(body, &summary); err != nil {
			return err
		}
		i := slices.IndexFunc(summary.Pods, func(p statsapi.PodStats) bool { return p.PodRef.Namespace == ns.Name })
		if i < 0 || len(summary.Pods[i].Containers) != 1 || summary.Pods[i].Containers[0].Rootfs == nil || summary.Pods[i].EphemeralStorage == nil {
			return fmt.Errorf("it lacks the pod's disks: %s", body)
		}
		p := summary.Pods[i]
		got := fmt.Sprintf("root %d, scratch %d", *p.Containers[0].Rootfs.UsedBytes/mi, *p.EphemeralStorage.UsedBytes/mi)
		for _, v := range p.VolumeStats {
			if got += fmt.Sprintf(", %s %d", v.Name, *v.UsedBytes/mi); v.PVCRef != nil {
				got += " " + v.PVCRef.Name
			}
			if *v.CapacityBytes < 64*mi {
				got += " bounded"
			}
		}
		if want := "root 5, scratch 8, a 1 sized bounded, b 2 plain, c 3, d 4 bounded"; got != want {
			return fmt.Errorf("in MiB it has %q, want %q", got, want)
		}
		equal(t, "the pod's interface", p.Network.Name, "eth0")
		equal(t, "its processes", *p.ProcessStats.ProcessCount, 2)
		equal(t, "the node's disk holds more", *summary.Node.Fs.UsedBytes > 8*mi, true)
		return nil
	})
	of := func(name, claim string) string {
		return fmt.Sprintf(`^kubelet_volume_stats_%s{namespace="%s",persistentvolumeclaim="%s"} `, name, ns.Name, claim)
	}
	awaitOutput(t, ns, "kubectl get --raw "+fromNode+"/metrics", of("used_bytes", "plain")+`2\.\d+e\+06$`, of("inodes_used", "plain")+"2$",
		of("capacity_bytes", "sized")+`\S+e\+07$`, of("available_bytes", "sized"), of("inodes", "sized"), of("inodes_free", "sized"))

	var pods corev1.PodList
	if err := ns.Cluster.Kube.CoreV1().RESTClient().Get().AbsPath(fromNode, "pods").Do(t.Context()).Into(&pods); err != nil {
		t.Fatal(err)
	}
	equal(t, "/pods has it", slices.ContainsFunc(pods.Items, func(p corev1.Pod) bool { return p.Namespace == ns.Name }), true)
}

func TestEachPathOfTheNodeNeedsItsOwnRight(t *testing.T) {
	ns, _ := begin(t)
	kube := ns.Cluster.Kube.CoreV1()
	node, err := kube.Nodes().Get(t.Context(), cluster.NodeName, metav1.GetOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for right, want := range map[string]string{
		"stats":   "/stats/summary",
		"metrics": "/metrics /metrics/resource",
		"pods":    "/pods",
		"healthz": "/healthz",
		"proxy":   "/pods /healthz /containerLogs/a/b/c",
	} {
		ns.Apply(`
{apiVersion: v1, kind: ServiceAccount, metadata: {name: %[1]s}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %[2]s-%[1]s}, rules: [{apiGroups: [""], resources: [nodes/%[1]s], verbs: [get]}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: %[2]s-%[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[2]s-%[1]s}
subjects: [{kind: ServiceAccount, namespace: %[2]s, name: %[1]s}]`, right, ns.Name)
		token, err := kube.ServiceAccounts(ns.Name).CreateToken(t.Context(), right, &authenticationv1.TokenRequest{}, metav1.CreateOptions{})
		if err != nil {
			t.Fatal(err)
		}
		config := rest.AnonymousClientConfig(ns.Cluster.REST)
		config.BearerToken = token.Status.Token
		client, err := rest.HTTPClientFor(config)
		if err != nil {
			t.Fatal(err)
		}
		ns.Eventually("the paths of nodes/"+right, func(context.Context) error {
			var open []string
			for _, path := range []string{"/stats/summary", "/metrics", "/metrics/resource", "/pods", "/healthz", "/containerLogs/a/b/c"} {
				response, err := client.Get(fmt.Sprintf("https://%s:%d%s", node.Status.Addresses[0].Address, node.Status.DaemonEndpoints.KubeletEndpoint.Port, path))
				if err != nil {
					return err
				}
				if _ = response.Body.Close(); response.StatusCode != http.StatusForbidden {
					open = append(open, path)
				}
			}
			if got := strings.Join(open, " "); got != want {
				return fmt.Errorf("it opens %q, want %q", got, want)
			}
			return nil
		})
	}
}

func TestTopAndStatusShowUsageToThoseWhoMayReadIt(t *testing.T) {
	ns, _ := begin(t)
	ns.ApplyStore("store", 2)
	ns.Exec("store-1", "main", "sh", "-c", "dd if=/dev/zero of=/dev/shm/held bs=1M count=12; dd if=/dev/zero of=/data/f bs=1M count=4 conv=fsync")
	ns.Apply(`
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: viewer}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: User, name: viewer}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: status}
rules: [{apiGroups: ["", apps, podstead.dev], resources: [workloads, pods, persistentvolumeclaims, controllerrevisions], verbs: [list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: status}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: status}
subjects: [{kind: User, name: viewer}, {kind: User, name: narrow}]`)

	awaitOutput(t, ns, "kubectl top nodes", `^`+cluster.NodeName+` +[1-9]\d*m +\d+% +[1-9]\d+Mi +\d+%`)
	awaitOutput(t, ns, "kubectl top pods -A", `^`+ns.Name+` +store-0 `, `^`+ns.Name+` +store-1 +\d+m +1\dMi`)
	awaitOutput(t, ns, "kubectl top pods --containers --no-headers --as viewer -l podstead.dev/instance=store-1", `\Astore-1 +main +\d+m +1\dMi *\n\z`)
	awaitOutput(t, ns, "kubectl get podmetrics.v1beta1.metrics.k8s.io store-1", `^store-1 +\d+m +1\dMi +\S+s$`)
	for _, args := range [][]string{{"top", "pods", "--as", "narrow"}, {"top", "pods", "-A", "--as", "viewer"}} {
		if out, _ := kubectl(t.Context(), t, ns, args...).CombinedOutput(); !strings.Contains(string(out), "Forbidden") {
			t.Errorf("kubectl %s: %s", args, out)
		}
	}

	awaitOutput(t, ns, "status", `memory 1\dMi of 32Mi`, `volume data +2\d% +4(\.\d)?Mi of \d\dMi`)
	if out := awaitOutput(t, ns, "status --as viewer", `memory 1\dMi of 32Mi`); strings.Contains(out, "volume") {
		t.Error("disks are shown without nodes/proxy")
	}
	if out := awaitOutput(t, ns, "status --as narrow", `\Apw/store `); strings.Contains(out, "memory") || strings.Contains(out, "orbidden") {
		t.Error("status is not quiet without the rights")
	}
}

func TestAnAutoscalerScalesAWorkloadOnCPU(t *testing.T) {
	ns, image := begin(t)
	// Each instance uses about a hundredth of a core, which is several times its requests.
	ns.Apply(`
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: busy}
spec:
  image: %[1]s
  command: [sh, -c, "trap exit TERM; while sleep 0.2; do i=0; while test $i -lt 1000; do i=$((i+1)); done; done"]
  memory: 32Mi
  cpu: 1m
  hardening: {user: 1000}
  sidecars: [{name: side, image: %[1]q, command: %[2]s, memory: 32Mi, cpu: 1m, hardening: {user: 1000}}]`, image, cluster.Idle)
	ns.AwaitWorkload("busy")
	awaitOutput(t, ns, "kubectl autoscale pw/busy --cpu=80% --max=2", "autoscaled")
	ns.AwaitPod("busy-1", cluster.Ready)
	ns.Eventually("the autoscaler to count both containers' requests", func(ctx context.Context) error {
		var autoscaler autoscalingv2.HorizontalPodAutoscaler
		if err := ns.Get(ctx, "busy", &autoscaler); err != nil {
			return err
		}
		if metrics := autoscaler.Status.CurrentMetrics; len(metrics) == 1 && metrics[0].Resource != nil {
			if now := metrics[0].Resource.Current; int64(*now.AverageUtilization)*2/100 == now.AverageValue.MilliValue() {
				t.Logf("it uses %s, or %d%%", now.AverageValue, *now.AverageUtilization)
				return nil
			}
		}
		return fmt.Errorf("its status is %+v", autoscaler.Status)
	})
}
