package edit

import (
	"fmt"
	"slices"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
)

// Backup asks for one, and returns the request's time. It takes the place of all requests but those scheduled for later.
func Backup(workload *v1alpha1.Workload, verify bool, now time.Time) (time.Time, error) {
	spec, verified := &workload.Spec, workload.Status.Backup.Verifications.LastSuccessStartTime
	switch {
	case spec.Backup == nil:
		return time.Time{}, fmt.Errorf("%s has no command for a backup; set spec.backup", workload.Name)
	case verify && spec.Backup.Verify == nil:
		return time.Time{}, fmt.Errorf("%s has no command for a verification; set spec.backup.verify, or leave out --verify", workload.Name)
	}
	request := v1alpha1.BackupRequest{At: after(now, workload.CreationTimestamp.Time), Verify: verify}
	spec.Backups = slices.DeleteFunc(spec.Backups, func(old v1alpha1.BackupRequest) bool {
		superseded := !old.At.After(request.At.Time)
		request.Verify = request.Verify || superseded && old.Verify && (verified == nil || verified.Before(&old.At))
		return superseded
	})
	if len(spec.Backups) >= maxRequests {
		return time.Time{}, fmt.Errorf("spec.backups already has %d requests for later; remove one", len(spec.Backups))
	}
	spec.Backups = append(spec.Backups, request)
	return request.At.Time, nil
}
