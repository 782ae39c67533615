package adopt

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/adopt"
	"github.com/podstead/podstead/internal/testenv/cluster"
)

func (f fixture) kubectl(stdin, arguments string) {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), cluster.Patience)
	defer cancel()
	command := f.Cluster.Command(ctx, cluster.Binary(f.t), append(strings.Fields("kubectl "+arguments), "-n", f.Name)...)
	command.Stdin = strings.NewReader(stdin)
	_, err := cluster.Output(command)
	f.check(err)
}

// The commands are those of docs/adopt.md.
func TestAStalledAdoptionCanBeTakenBack(t *testing.T) {
	f := start(t, "db", "maxUnavailable: 1")
	before, untouched := f.identity(), f.AwaitPod("db-0", cluster.Ready)
	main, public := f.Traffic("db", 80, "/version"), f.Traffic("public", 80, "/version")

	adoption, err := adopt.Prepare(t.Context(), f.Cluster.Client, types.NamespacedName{Namespace: f.Name, Name: "db"}, false)
	f.check(err)
	adoption.Workload.Spec.Command = []string{"sh", "-c", "trap exit TERM; sleep 3600 & wait"}
	for _, step := range adoption.Steps() {
		if strings.HasPrefix(step.Title, "Wait") {
			break
		}
		f.check(step.Run(t.Context()))
	}
	f.AwaitPod("db-2", func(pod *corev1.Pod) error {
		if pod.Spec.Containers[0].Name != v1alpha1.MainContainer {
			return errors.New("it has not been replaced")
		}
		return nil
	})

	record := &corev1.ConfigMap{}
	f.check(f.Get(t.Context(), "db.podstead-adoption", record))
	f.kubectl("", "delete workload db --cascade=orphan")
	f.kubectl(record.Data["services.yaml"], "replace -f -")
	f.kubectl("", "delete service,pdb,controllerrevision -l podstead.dev/workload=db")
	f.kubectl(record.Data["budget.yaml"], "apply -f -")
	f.kubectl(record.Data["statefulset.yaml"], "create -f -")
	f.kubectl("", "delete pod db-2")
	f.kubectl("", "delete configmap db.podstead-adoption")
	f.kubectl("", "rollout status statefulset/db")

	if diff := cmp.Diff(before, f.identity()); diff != "" {
		t.Errorf("(-before +after)\n%s", diff)
	}
	f.WantNoFailure(main)
	f.WantNoFailure(public)
	set := &appsv1.StatefulSet{}
	f.check(f.Get(t.Context(), "db", set))
	f.check(f.Get(t.Context(), "db", &policyv1.PodDisruptionBudget{}))
	if pod := f.AwaitPod("db-0", cluster.Ready); pod.UID != untouched.UID || !metav1.IsControlledBy(pod, set) {
		t.Errorf("db-0 was replaced, or is not the StatefulSet's: %v", pod.ObjectMeta)
	}
	if policy := set.Spec.PersistentVolumeClaimRetentionPolicy; policy.WhenDeleted != appsv1.DeletePersistentVolumeClaimRetentionPolicyType {
		t.Errorf("the retention policy is %v, not the original's", policy)
	}
}
