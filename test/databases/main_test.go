// Package databases runs the databases in examples/, from those very files, under a client that writes.
package databases

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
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
	// One wait may cover a whole change of size, with the operator killed at each step.
	cluster.Timeout *= 3
	cluster.Main(m, cluster.CLI)
}

// The tests share one of these, and run in turn because each breaks it.
var (
	standalone *cluster.Standalone
	nodes      *cluster.Nodes
	// operator is that of nodes.
	operator *cluster.Process
)

func sharedCluster(t testing.TB) *cluster.Cluster {
	if cluster.IsStock() {
		if nodes == nil {
			nodes = cluster.StartNodes(t, "a", "b", "c")
			operator = nodes.StartOperator(t, "-v=1", "--log-format=json")
		}
		return nodes.Cluster
	}
	if standalone == nil {
		standalone = cluster.NewStandalone(t)
		standalone.Up(t)
	}
	return standalone.Cluster
}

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
	// identify asks a server, on a new connection, for something that tells it from the others, and whether it leads.
	identify(ctx context.Context, ip string) (id string, leads bool, err error)
	// usualRoute is how clients find the leader of the same database in a StatefulSet.
	usualRoute(*fixture) route
}

// fixture is an example that is running, as one test sees it.
type fixture struct {
	*cluster.Namespace
	*example
	t testing.TB
}

type example struct {
	name      string
	db        database
	image     v1.Image
	versions  int
	labels    *labelWatch
	writer    *writer
	serviceIP string
	// asynchronous is set if a crash of the leader may lose its last writes.
	asynchronous bool
	repository   *repository
	// saved are writes that the latest good backup must hold.
	saved []int
	// gibibytes is the size of each volume, if more than one.
	gibibytes int
}

func install(t testing.TB, name string, build func(testing.TB) v1.Image, db database) *fixture {
	f := prepare(t, name, build, db)
	f.apply("")
	return f
}

func prepare(t testing.TB, name string, build func(testing.TB) v1.Image, db database) *fixture {
	image := build(t)
	f := &fixture{Namespace: sharedCluster(t).Namespace(t), example: &example{name: name, db: db, image: image, writer: &writer{dial: db.dial}}, t: t}
	f.labels = watchLabels(f)
	db.prepare(f)
	return f
}

// apply adds a line to the Workload's spec, and returns once the database can be dialled.
func (f *fixture) apply(line string) {
	var manifest string
	if db, single := f.db.(*postgres); single {
		manifest = db.manifest(f)
	} else {
		manifest = regexp.MustCompile(`(?m)^(\s+image:) \S+`).ReplaceAllString(f.read(f.name, f.name+".yaml"), "$1 "+f.newImage())
	}
	f.Apply("%s", strings.Replace(manifest, "\n  memory:", "\n  "+line+"\n  memory:", 1))
	f.patch(`{"rollout": {"canarySeconds": 1}}`)
	f.connect()
}

func (f *fixture) connect() {
	f.settle()
	f.db.initialize(f)
	f.serviceIP = f.clusterIP(f.service())
}

// service is the one that takes writes.
func (f *fixture) service() string {
	if f.workload().Spec.Replication == nil {
		return f.name
	}
	return f.name + "-leader"
}

// in is the fixture as a subtest sees it.
func (f *fixture) in(t *testing.T) *fixture {
	return &fixture{Namespace: f.Cluster.ExistingNamespace(t, f.Name), example: f.example, t: t}
}

type scenario struct {
	name string
	run  func(*fixture)
}

var (
	onOneNode = []scenario{
		{"new image", newImages},
		{"new credentials", newCredentials},
		{"leader deleted", leaderDeleted},
		{"broken member", brokenMember},
		{"scale", scale},
		{"rebuild", rebuild},
		{"leader's claim lost", leadersClaimLost},
		{"stopped", stopped},
		{"control plane down", controlPlaneDown},
	}
	onSeveralNodes = []scenario{
		{"drain", drain},
		{"power loss", powerLoss},
		{"partition", partition},
		{"killed in new image", killingTheOperator(newImage)},
		{"killed in new credentials", killingTheOperator(newCredentials)},
		{"killed in drain", killingTheOperator(drain)},
		{"killed in scale", killingTheOperator(scalePastTheLeader)},
		{"killed in power loss", killingTheOperator(powerLoss)},
		{"killed in rebuild", killingTheOperator(rebuild)},
	}
)

// run takes an example through the scenarios for this kind of cluster. Its own are for one node.
func run(t *testing.T, f *fixture, own ...scenario) {
	scenarios := slices.Concat(onOneNode, own)
	if cluster.IsStock() {
		scenarios = onSeveralNodes
	}
	inOrder(t, f, scenarios...)
}

func inOrder(t *testing.T, f *fixture, scenarios ...scenario) {
	for _, each := range scenarios {
		// Each starts from the healthy database that the last one left.
		if !t.Run(each.name, func(t *testing.T) { each.run(f.in(t)) }) {
			return
		}
	}
}

func (f *fixture) clusterIP(name string) string {
	var service corev1.Service
	check(f.t, f.Get(f.t.Context(), name, &service))
	return service.Spec.ClusterIP
}

// volumeSize matches the size of an example's volume, all of which a claim takes from the disk.
var volumeSize = regexp.MustCompile(`size: \d+Gi`)

func (f *fixture) read(path ...string) string {
	text, err := os.ReadFile(filepath.Join(cluster.SourceDir(f.t), "examples", filepath.Join(path...)))
	check(f.t, err)
	return volumeSize.ReplaceAllString(string(text), fmt.Sprintf("size: %dGi", max(f.gibibytes, 1)))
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
	for ordinal := range int(ptr.Deref(f.workload().Spec.Replicas, 1)) {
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
