package node

import (
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podstead/podstead/internal/shared/podfit"
)

const onZones = "--runtime=zones --zone-link=a0 --zone-dataset=pool/zones"

// describeFlags returns the Node that a command line would register.
func describeFlags(t *testing.T, line string) (*corev1.Node, error) {
	config := Config{Options: NewOptions(), Dir: t.TempDir()}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	config.AddFlags(flags)
	config.AddRuntimeFlags(flags)
	if err := flags.Parse(strings.Fields("--node-name=n " + line)); err != nil {
		return nil, err
	}
	if err := config.Complete(); err != nil {
		return nil, err
	}
	if config.Runtime == RuntimeZones {
		return describe(config, "zones://1", podfit.Zones())
	}
	return describe(config, "runc://1", podfit.Runtime{OS: corev1.Linux})
}

func TestBadFlagsAreNamed(t *testing.T) {
	for _, line := range []string{
		"--node-name=a_b", "--node-ip=0.0.0.0", "--node-port=70000", "--pod-cidr=10.244.0.1/22", "--pod-cidr=fd00::/64", "--max-pods=0",
		"--node-labels=a=b/c", "--node-labels=node-role.kubernetes.io/db=", "--node-taints=a=b", "--node-taints=a-",
		"--reserved=gpu=1", "--reserved=cpu=-1", "--reserved=memory=10E", "--resolv-conf=/no/such/file",
		"--runtime=jails", "--zone-link=a0", "--zone-dataset= --runtime=zones --zone-link=a0", "--cgroup-parent=a " + onZones,
	} {
		flag, _, _ := strings.Cut(line, "=")
		if _, err := describeFlags(t, line); err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("%s: got %v, want an error that names the flag", line, err)
		}
	}
}

func TestFlagsDescribeTheNode(t *testing.T) {
	node, err := describeFlags(t, "--node-labels=topology.kubernetes.io/zone=attic --node-taints=db=yes:NoSchedule --reserved=cpu=250m")
	if err != nil {
		t.Fatal(err)
	}
	if node.Labels[corev1.LabelTopologyZone] != "attic" || node.Labels[corev1.LabelHostname] != "n" {
		t.Errorf("labels are %v", node.Labels)
	}
	if diff := cmp.Diff([]corev1.Taint{{Key: "db", Value: "yes", Effect: corev1.TaintEffectNoSchedule}}, node.Spec.Taints); diff != "" {
		t.Error(diff)
	}
	for name, want := range map[corev1.ResourceName]string{"cpu": "250m", "memory": "256Mi", "pods": "0"} {
		reserve := node.Status.Capacity[name]
		if reserve.Sub(node.Status.Allocatable[name]); !reserve.Equal(resource.MustParse(want)) {
			t.Errorf("%s of %s is reserved, want %s", &reserve, name, want)
		}
	}
}

func TestAZonesNodeHasItsLabelAndItsTaintOnce(t *testing.T) {
	node, err := describeFlags(t, onZones+" --node-taints=podstead.dev/os=other:NoSchedule,db=yes:NoExecute")
	if err != nil {
		t.Fatal(err)
	}
	if node.Labels[corev1.LabelOSStable] != "illumos" || node.Status.NodeInfo.OperatingSystem != "illumos" {
		t.Errorf("labels are %v, and the system is %s", node.Labels, node.Status.NodeInfo.OperatingSystem)
	}
	want := []corev1.Taint{{Key: "db", Value: "yes", Effect: corev1.TaintEffectNoExecute}, {Key: "podstead.dev/os", Value: "illumos", Effect: corev1.TaintEffectNoSchedule}}
	if diff := cmp.Diff(want, node.Spec.Taints); diff != "" {
		t.Error(diff)
	}
}
