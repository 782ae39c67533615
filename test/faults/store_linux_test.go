package faults

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/smalldisk"
)

// The hog takes 100 MiB, and then whatever it can get.
const hogPod = `
apiVersion: v1
kind: Pod
metadata: {name: hog}
spec:
  terminationGracePeriodSeconds: 0
  volumes: [{name: scratch, emptyDir: {}}]
  containers:
    - name: main
      image: %s
      command: [sh, -c, "cd /scratch; head -c 100m /dev/zero >file; echo fed; until [ -e /dev/shm/go ]; do sleep 0.1; done; while :; do cat /dev/zero >>file; done"]
      volumeMounts: [{name: scratch, mountPath: /scratch}]
`

func TestAFullDiskUnderThousandsOfWritesAndRestarts(t *testing.T) {
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		random := seeded(t)
		disk := onSmallDisk(t, s)
		// Certificates are renewed several times on the full disk.
		const shortLived = "--certificate-lifetime=90s"
		s.Up(t, shortLived)
		s.UseOwnCertificate(t)
		ns := s.Namespace(t)
		ns.ApplyStore("kept", 1)
		ns.ApplyStore("unwanted", 1)
		ns.AwaitWorkload("unwanted")
		ns.AwaitWorkload("kept")
		ns.Store("kept-0", "value")
		ns.Apply(hogPod, s.Busybox(t, "1"))
		ns.AwaitLog("hog", "main", "fed")
		writes := startUpdates(t, ns)

		free := disk.Fill(t, smalldisk.Blocks)
		_, _ = ns.TryExec(t.Context(), "hog", "main", "touch", "/dev/shm/go") // It may be gone already.
		ns.AwaitPod("hog", func(pod *corev1.Pod) error {
			if pod.Status.Reason != "Evicted" {
				return errors.New("it is not evicted")
			}
			return nil
		})
		bulk := fillStore(t, ns, s.DataDir)

		serving := func() {
			t.Helper()
			ns.Eventually("exec and DNS", func(ctx context.Context) error {
				_, err := ns.TryExec(ctx, "kept-0", "main", "nslookup", "-type=a", "kubernetes.default.svc.cluster.local")
				return err
			})
			if status := cluster.ContainerStatus(ns.AwaitPod("kept-0", cluster.Ready), "main"); status.RestartCount > 0 {
				t.Fatalf("the container has restarted: %+v", status.LastTerminationState)
			}
			if said := s.Process.Log(); strings.Contains(said, "full") || strings.Contains(said, "no space") {
				t.Fatalf("`up` was interrupted:\n%s", said)
			}
		}
		for round := range 8 {
			writes.await(1000 + random.Int64N(1000))
			serving()
			if round%4 == 3 {
				s.Stop(t)
			} else {
				s.Kill(t)
			}
			if round%4 == 1 {
				s.Launch(t, shortLived)
				time.Sleep(time.Duration(random.Int64N(int64(3 * time.Second))))
				s.Kill(t)
			}
			s.Launch(t, shortLived)
			writes.await(1)
			ns.Eventually("`up` to be ready", func(context.Context) error {
				if !s.IsReady() {
					return errors.New(s.Process.Log())
				}
				return nil
			})
		}

		t.Log("The inodes go too. A Workload and its claim can still be deleted.")
		free()
		free = fill(t, disk, true)
		writes.await(2000)
		serving()
		ns.Delete("unwanted", &v1alpha1.Workload{})
		ns.Delete("data-unwanted-0", &corev1.PersistentVolumeClaim{})
		ns.Eventually("its volume to go", func(ctx context.Context) error {
			var volumes corev1.PersistentVolumeList
			if err := s.Client.List(ctx, &volumes); err != nil || len(volumes.Items) != 1 {
				return fmt.Errorf("there are %d (%v)", len(volumes.Items), err)
			}
			return nil
		})

		t.Log("All recovers when there is space.")
		free()
		ns.ApplyStore("later", 1)
		ns.AwaitWorkload("later")
		serving()
		writes.expectNoneLost()
		for _, name := range bulk {
			check(t, ns.Get(t.Context(), name, &corev1.ConfigMap{}))
		}
		if got := ns.Stored("kept-0"); got != "value" {
			t.Errorf("the volume holds %q", got)
		}
	})
}

// fillStore makes objects until it is refused, and returns their names.
func fillStore(t *testing.T, ns *cluster.Namespace, dataDir string) (names []string) {
	for {
		object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{GenerateName: "bulk-"}, BinaryData: map[string][]byte{"bulk": make([]byte, 256<<10)}}
		if err := ns.Client().Create(t.Context(), object); err != nil {
			if !strings.Contains(err.Error(), "the disk that holds "+dataDir) {
				t.Fatalf("a write was refused with %v", err)
			}
			return names
		}
		names = append(names, object.Name)
	}
}

// updates count up in several objects at once, each the size of a large pod.
type updates struct {
	t    *testing.T
	ns   *cluster.Namespace
	stop func()
	// acknowledged is the count in each object.
	acknowledged [4]atomic.Int64
}

func counterName(i int) string { return fmt.Sprint("counter-", i) }

func startUpdates(t *testing.T, ns *cluster.Namespace) *updates {
	ctx, cancel := context.WithCancel(t.Context())
	var writers sync.WaitGroup
	u := &updates{t: t, ns: ns, stop: func() { cancel(); writers.Wait() }}
	t.Cleanup(u.stop)
	api := ns.Client()
	for i := range u.acknowledged {
		object := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{
			Name: counterName(i), Annotations: map[string]string{"count": "0", "filler": strings.Repeat("x", 8<<10)},
		}}
		check(t, api.Create(ctx, object))
		writers.Go(func() {
			for ctx.Err() == nil {
				count := u.acknowledged[i].Load()
				// After a lost write both patches fail, and the count sticks. After a lost answer the second passes.
				patch := func(from int64) error {
					const path = "/metadata/annotations/count"
					steps := fmt.Appendf(nil, `[{"op":"test","path":%[1]q,"value":"%[2]d"},{"op":"replace","path":%[1]q,"value":"%[3]d"}]`, path, from, count+1)
					return api.Patch(ctx, object, client.RawPatch(types.JSONPatchType, steps))
				}
				switch err := patch(count); {
				case err == nil || patch(count+1) == nil:
					u.acknowledged[i].Add(1)
				case strings.Contains(err.Error(), "no space"):
					t.Errorf("a small update was refused: %v", err)
					return
				default:
					time.Sleep(100 * time.Millisecond)
				}
			}
		})
	}
	return u
}

// await returns once each writer has made its share of so many more.
func (u *updates) await(more int64) {
	u.t.Helper()
	var want [len(u.acknowledged)]int64
	for i := range want {
		want[i] = u.acknowledged[i].Load() + more/int64(len(want)) + 1
	}
	u.ns.Eventually(fmt.Sprint(more, " more updates"), func(context.Context) error {
		for i := range want {
			if got := u.acknowledged[i].Load(); got < want[i] {
				return fmt.Errorf("%s is at %d of %d, so is slow or has lost a write", counterName(i), got, want[i])
			}
		}
		return nil
	})
}

func (u *updates) expectNoneLost() {
	u.stop()
	var total int64
	for i := range u.acknowledged {
		var object corev1.ServiceAccount
		check(u.t, u.ns.Get(u.t.Context(), counterName(i), &object))
		stored, _ := strconv.ParseInt(object.Annotations["count"], 10, 64)
		if want := u.acknowledged[i].Load(); stored < want {
			u.t.Errorf("%s is at %d, and %d was acknowledged", object.Name, stored, want)
		}
		total += stored
	}
	u.t.Logf("%d updates were stored", total)
}
