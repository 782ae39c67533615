package rollout

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podstead/podstead/api/v1alpha1"
)

func TestAGrowthThatNeedsANewPodSaysSo(t *testing.T) {
	for reason, want := range map[string]bool{v1alpha1.ReasonGrowthNeedsNewPod: true, "": false} {
		w := newWorld(t, `{replicas: 1}`)
		for _, claim := range all[corev1.PersistentVolumeClaim](w) {
			claim.Status.Capacity = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
			claim.Status.Conditions = []corev1.PersistentVolumeClaimCondition{{Type: corev1.PersistentVolumeClaimFileSystemResizePending, Reason: reason}}
		}
		w.edit(`{volumes: [{size: 2Gi}]}`)
		if w.run(time.Minute); strings.Contains(w.condition(v1alpha1.ConditionDegraded).Message, "delete pod w-0") != want {
			t.Errorf("with the reason %q, it says %s", reason, w)
		}
	}
}
