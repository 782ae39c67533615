// Package databases runs the replicated databases in examples/, from those very files, under a client that writes.
package databases

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
)

var rollouts = flag.Int("rollouts", 3, "how many new images to roll out, with the leader on each ordinal in turn")

func TestMain(m *testing.M) {
	if os.Getenv("PODSTEAD_DATABASES") == "" {
		fmt.Println("These tests run with `make test-databases`.")
		return
	}
	cluster.Main(m)
}

// standalone is shared by the tests, which run in turn because each kills it once.
var standalone *cluster.Standalone

// database is what differs between the examples.
type database interface {
	// prepare does what the guide asks for before the example is applied.
	prepare(*fixture)
	// initialize readies a database that has just started for dial.
	initialize(*fixture)
	dial(ctx context.Context, ip string) (session, error)
	// term is the database's own count of its leaders, which also rises for one that the operator never saw.
	term(f *fixture, leader string) int
	// members are the instances that the database counts on, in any order.
	members(ctx context.Context, f *fixture, leader string) ([]string, error)
	// rotate changes the credentials at their source, and checks that the new ones come into use.
	rotate(*fixture)
}

// fixture is an example that is running, as one test sees it.
type fixture struct {
	*cluster.Namespace
	*example
	t *testing.T
}

type example struct {
	name      string
	db        database
	image     v1.Image
	versions  int
	labels    *labelWatch
	writer    *writer
	serviceIP string
}

// run installs an example, and takes it through every scenario.
func run(t *testing.T, name string, build func(testing.TB) v1.Image, db database) {
	image := build(t)
	if standalone == nil {
		standalone = cluster.NewStandalone(t)
		standalone.Up(t)
	}
	f := &fixture{Namespace: standalone.Namespace(t), example: &example{name: name, db: db, image: image}, t: t}
	f.labels = watchLabels(f)
	db.prepare(f)
	manifest := regexp.MustCompile(`(?m)^(\s+image:) \S+`).ReplaceAllString(f.read(name, name+".yaml"), "$1 "+f.newImage())
	f.Apply("%s", manifest)
	f.patch(`{"rollout": {"canarySeconds": 1}}`)
	f.settle()
	db.initialize(f)
	var service corev1.Service
	check(t, f.Get(t.Context(), name+"-leader", &service))
	f.serviceIP, f.writer = service.Spec.ClusterIP, &writer{dial: db.dial}

	for _, scenario := range []struct {
		name string
		run  func(*fixture)
	}{
		{"new image", newImages},
		{"new credentials", newCredentials},
		{"leader deleted", leaderDeleted},
		{"scale", scale},
		{"rebuild", rebuild},
		{"operator killed", operatorKilled},
	} {
		// Each starts from the healthy database that the last one left.
		if !t.Run(scenario.name, func(t *testing.T) {
			scenario.run(&fixture{Namespace: standalone.ExistingNamespace(t, f.Name), example: f.example, t: t})
		}) {
			return
		}
	}
}

func (f *fixture) read(path ...string) string {
	text, err := os.ReadFile(filepath.Join(cluster.SourceDir(f.t), "examples", filepath.Join(path...)))
	check(f.t, err)
	return string(text)
}

// newImage differs from the last only in /version.
func (f *fixture) newImage() string {
	f.versions++
	version := strconv.Itoa(f.versions)
	image, err := mutate.AppendLayers(f.image, images.Layer(f.t, images.File{Path: "/version", Content: version}))
	check(f.t, err)
	return f.Cluster.Registry.Push(f.t, f.name+":"+version, image)
}

// patch merges JSON into the Workload's spec.
func (f *fixture) patch(format string, args ...any) {
	f.t.Helper()
	f.merge(&v1alpha1.Workload{ObjectMeta: metav1.ObjectMeta{Namespace: f.Name, Name: f.name}}, `{"spec": `+fmt.Sprintf(format, args...)+`}`)
}

func (f *fixture) merge(object client.Object, patch string) {
	f.t.Helper()
	check(f.t, f.Cluster.Client.Patch(f.t.Context(), object, client.RawPatch(types.MergePatchType, []byte(patch))))
}

func (f *fixture) setPassword(secret, password string) {
	f.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {password: %q}}`, secret, password)
}

func (f *fixture) instance(ordinal int) string { return fmt.Sprint(f.name, "-", ordinal) }

func (f *fixture) instances() (names []string) {
	for ordinal := range int(*f.workload().Spec.Replicas) {
		names = append(names, f.instance(ordinal))
	}
	return names
}

func (f *fixture) ip(instance string) string { return f.AwaitPod(instance, cluster.Ready).Status.PodIP }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
