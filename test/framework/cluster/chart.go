package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/hack/ociimage"
	"github.com/podstead/podstead/internal/shared/manifests"
)

// OperatorNamespace is where the operator is installed.
const OperatorNamespace = manifests.DefaultNamespace

// Chart returns the directory of the Helm chart.
func Chart(t testing.TB) string {
	t.Helper()
	return filepath.Join(SourceDir(t), "charts", "podstead")
}

// OperatorImage builds the operator's image as a release does, and returns its reference in the cluster's registry.
// Each version is a different image.
func (c *Cluster) OperatorImage(t testing.TB, version string) string {
	t.Helper()
	return c.OperatorImageOf(t, version, operatorProgram.Path(t))
}

// OperatorImageOf is OperatorImage for another build of the operator.
func (c *Cluster) OperatorImageOf(t testing.TB, version, program string) string {
	t.Helper()
	index, err := ociimage.Operator(version, program)
	check(t, err)
	return c.Registry.Push(t, "podstead-operator:"+version, index)
}

// ImageValues returns the flag that has the chart run an image.
func ImageValues(t testing.TB, ref string) string {
	t.Helper()
	colon := strings.LastIndex(ref, ":")
	values, err := json.Marshal(map[string]string{"repository": ref[:colon], "tag": ref[colon+1:]})
	check(t, err)
	return "--set-json=image=" + string(values)
}

// Helm runs a Helm command in the operator's namespace, which must succeed.
func (c *Cluster) Helm(t testing.TB, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), Timeout)
	defer cancel()
	out, err := Output(c.Command(ctx, Stock(t, "helm"), append(args, "--namespace="+OperatorNamespace)...))
	if err != nil {
		t.Fatalf("%v\n%s", err, c.ExistingNamespace(t, OperatorNamespace).describe(t.Context()))
	}
	return out
}

// InstallChart runs the operator on stock Kubernetes as users do: by `helm install`, as pods
// under the chart's service account. Their namespace admits only restricted pods.
func (c *Cluster) InstallChart(t testing.TB, flags ...string) {
	t.Helper()
	c.InstallChartFrom(t, Chart(t), c.OperatorImage(t, "1"), flags...)
}

// InstallChartFrom is InstallChart for another release's chart and image.
func (c *Cluster) InstallChartFrom(t testing.TB, chart, image string, flags ...string) {
	t.Helper()
	check(t, c.Client.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: OperatorNamespace, Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}}))
	c.Helm(t, append([]string{"install", "podstead", chart, "--wait", ImageValues(t, image)}, flags...)...)
}

// operatorLogFiles matches the kubelet's files, which are named for the number of restarts.
func operatorLogFiles(name string) []string {
	files, _ := filepath.Glob("/var/log/pods/" + OperatorNamespace + "_podstead-operator-*/operator/" + name) // The pattern is valid.
	return files
}

func operatorLogs() *Process { return &Process{logs: operatorLogFiles("*.log")} }

// OperatorLog returns what the operator has printed on stock Kubernetes, in the chart's pods or as a process.
func (c *Cluster) OperatorLog(t testing.TB) (log string) {
	t.Helper()
	for _, path := range operatorLogFiles("*.log") {
		log += readLog(path)
	}
	for _, p := range c.parts() {
		if p.name == "podstead-operator" {
			log += p.Log()
		}
	}
	if log == "" {
		t.Fatal("no operator has printed anything")
	}
	return log
}

// operatorCrash describes an operator that ended in a panic, which the kubelet's restart would hide.
func operatorCrash() error {
	for _, restarted := range operatorLogFiles("1.log") {
		log := readLog(filepath.Join(filepath.Dir(restarted), "0.log"))
		for _, start := range []string{" stderr F panic: ", " stderr F fatal error: "} {
			if at := strings.Index(log, start); at >= 0 {
				return fmt.Errorf("the operator crashed:\n%s", log[at:min(len(log), at+8000)])
			}
		}
	}
	return nil
}
