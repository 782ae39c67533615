// Package upgrade stops an earlier release in the middle of rollouts and rotations, and has this
// build finish them: as `podstead up`, and as the chart's operator on stock Kubernetes.
package upgrade

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/internal/shared/manifests"
	"github.com/podstead/podstead/test/framework/cluster"
)

// previous is the directory that hack/build-previous fills.
var previous = os.Getenv("PODSTEAD_PREVIOUS")

func TestMain(m *testing.M) {
	if previous == "" {
		fmt.Println("These tests run with `make test-upgrade`.")
		return
	}
	cluster.Main(m)
}

func TestThisBuildFinishesWhatThePreviousReleaseBegan(t *testing.T) {
	if cluster.IsStock() {
		upgradeChart(t)
	} else {
		upgradeStandalone(t)
	}
}

func upgradeChart(t *testing.T) {
	c := cluster.StartStock(t)
	// The request is the operator's share of a busy machine.
	const cpu = "--set=pod.resources.requests.cpu=500m"
	oldChart := filepath.Join(previous, "source", "charts", "podstead")
	oldImage := c.OperatorImageOf(t, "previous", filepath.Join(previous, "podstead-operator"))
	c.InstallChartFrom(t, oldChart, oldImage, cpu, "--set=replicas=1")
	f := deploy(t, c)
	f.beginChanges()

	c.Helm(t, "upgrade", "podstead", oldChart, "--reuse-values", "--set=replicas=0")
	c.ExistingNamespace(t, cluster.OperatorNamespace).AwaitPods()
	f.check(f.halfway(t.Context()))
	before := f.inventory()

	wantCurrentCRDs(t, c, false)
	c.Helm(t, "upgrade", "podstead", cluster.Chart(t), "--wait", cluster.ImageValues(t, c.OperatorImage(t, "current")), cpu, "--set=replicas=1")
	wantCurrentCRDs(t, c, true)
	want, got := manifests.OperatorRole(), new(rbacv1.ClusterRole)
	f.check(c.Client.Get(t.Context(), client.ObjectKeyFromObject(want), got))
	// The chart gives the rules for the lease in one namespace only.
	rules := slices.DeleteFunc(want.Rules, func(rule rbacv1.PolicyRule) bool { return slices.Contains(rule.Resources, "leases") })
	if diff := cmp.Diff(rules, got.Rules); diff != "" {
		t.Errorf("the operator's role (-want +got):\n%s", diff)
	}
	f.wantResumed(before)
}

func upgradeStandalone(t *testing.T) {
	s := cluster.NewStandalone(t)
	s.Program = filepath.Join(previous, "podstead")
	s.Up(t)
	wantLogRotated := startChattyPod(t, s)
	f := deploy(t, s.Cluster)
	f.beginChanges()

	snapshot := filepath.Join(t.TempDir(), "snapshot")
	s.Run(t, s.Program, "snapshot", "save", snapshot, "--data-dir", s.DataDir)
	wantCurrentCRDs(t, s.Cluster, false)
	before := f.inventory()
	s.Stop(t)

	s.Program = cluster.Binary(t)
	s.Up(t)
	wantCurrentCRDs(t, s.Cluster, true)
	f.wantResumed(before)
	wantLogRotated()

	t.Log("The snapshot is from halfway too, so the restored cluster has the same work to finish.")
	var claims corev1.PersistentVolumeClaimList
	f.check(f.Client().List(t.Context(), &claims))
	s.Stop(t)
	s.Down(t)
	oldDir := s.DataDir
	s.DataDir += ", restored"
	s.Run(t, s.Program, "snapshot", "restore", snapshot, "--data-dir", s.DataDir)
	f.check(os.MkdirAll(filepath.Join(s.DataDir, "volumes"), 0o700))
	for _, claim := range claims.Items {
		f.check(os.Rename(filepath.Join(oldDir, "volumes", claim.Spec.VolumeName), filepath.Join(s.DataDir, "volumes", claim.Spec.VolumeName)))
	}
	s.Up(t)
	f.wantRestored(before)
	s.Stop(t)
	s.Down(t)
}

func TestThePreviousReleaseIsRefusedOnceAVolumeIsInAFile(t *testing.T) {
	if cluster.IsStock() {
		return
	}
	s, old := cluster.NewStandalone(t), filepath.Join(previous, "podstead")
	s.Program = old
	s.Up(t)
	s.Stop(t)
	s.Program = cluster.Binary(t)
	s.Up(t)
	save := func() (string, error) {
		return cluster.Output(s.Command(t.Context(), old, "snapshot", "save", filepath.Join(t.TempDir(), "snapshot"), "--data-dir", s.DataDir))
	}
	if _, err := save(); err != nil {
		t.Errorf("before any such volume: %v", err)
	}
	s.Namespace(t).ApplyStore("store", 1)
	if output, err := save(); err == nil || !strings.Contains(output+err.Error(), "has format 2") {
		t.Errorf("afterwards: %s (%v)", output, err)
	}
	s.Stop(t)
	s.Down(t)
}

// wantCurrentCRDs also tells the two builds apart, so that the test cannot pass by upgrading one to itself.
func wantCurrentCRDs(t *testing.T, c *cluster.Cluster, want bool) {
	t.Helper()
	current := true
	for _, crd := range manifests.CRDs() {
		var installed apiextensionsv1.CustomResourceDefinition
		if err := c.Client.Get(t.Context(), client.ObjectKeyFromObject(crd), &installed); client.IgnoreNotFound(err) != nil {
			t.Fatal(err)
		}
		current = current && cmp.Equal(crd.Spec.Versions, installed.Spec.Versions)
	}
	if current != want {
		t.Fatalf("the cluster has this build's CRDs: %v, want %v", current, want)
	}
}
