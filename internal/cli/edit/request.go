package edit

import (
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

// maxRequests is the schema's bound on spec.switchovers, and on spec.rebuilds.
const maxRequests = 64

// after is the time of a request. That concerns only what began strictly before a whole second, and our clock may be behind the cluster's.
func after(times ...time.Time) metav1.Time {
	return metav1.NewTime(slices.MaxFunc(times, time.Time.Compare).Truncate(time.Second).Add(time.Second))
}

// running refuses a name that is not that of a wanted instance.
func running(workload *v1alpha1.Workload, name string) error {
	if slices.Contains(workload.Spec.OfflineInstances, name) {
		return fmt.Errorf("%s is offline, so nothing in it runs; bring it back with `podstead online %s %[1]s`", name, workload.Name)
	}
	set, err := Instances(workload)
	if _, ok := named(set.Wanted, name); err == nil && !ok {
		return unknown(workload, "instance", name, Names(set.Wanted))
	}
	return err
}
