package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/edit"
	"github.com/podstead/podstead/internal/cli/overview"
	"github.com/podstead/podstead/internal/cli/request"
	"github.com/podstead/podstead/internal/workload/backup"
	"github.com/podstead/podstead/internal/workload/render"
)

func newRestore() *cobra.Command {
	command := &cobra.Command{
		Use:   "restore NAME --as NEW",
		Short: "Restore a backup into a new Workload",
		Long: `Creates a copy of a Workload with restoreFrom, follows the log of the Job, and waits until the copy is Ready.
Exits with 1 if the Job fails or the copy stalls. The origin and its data are not touched.

The copy has the origin's grants, because a database comes back with the passwords that it had. It takes no
scheduled backup until you ask, as that could overwrite the origin's.

It refuses a copy whose spec names a host of the origin, shares a writable volume with it, or matches one of
your Services. It cannot see into ConfigMaps or images: check that those neither name the origin nor archive logs to its place.

If the origin is gone, add "restoreFrom: latest" to its manifest and apply that instead.`,
		Example: "  podstead restore db --as db-copy\n  podstead restore db --as db-copy --from 4bba301e --dry-run >copy.yaml",
	}
	name := command.Flags().String("as", "", "the `name` of the new Workload")
	from := command.Flags().String("from", render.Latest, "the backup, as any `text` that backup.restore understands")
	dryRun := command.Flags().Bool("dry-run", false, "print the new Workload, and create nothing")
	waiting := addWaitFlags(command)
	onWorkload(command, func(ctx context.Context, t target, _ []string) error {
		if *name == "" {
			return errors.New("give the new Workload's name with --as")
		} else if err := refuseEmpty(command, "from"); err != nil {
			return err
		}
		copied, err := t.copyAs(ctx, *name, *from)
		if err != nil {
			return err
		} else if *dryRun {
			return printCopy(command, copied)
		}
		restored := target{t.cluster, *name, command}
		if err := restored.createCopy(ctx, copied); err != nil || !*waiting.wait {
			return err
		}
		const ifLeft = "The operator goes on trying. To give up, delete the new Workload."
		return restored.followJobs(ctx, *waiting.timeout, ifLeft, func(workload *v1alpha1.Workload) (request.JobProgress, bool, error) {
			now, status := overview.Summarise(workload), &workload.Status.Backup.Restore
			progress := request.JobProgress{Job: status.Job, Line: now.Why(), Done: status.Phase == v1alpha1.JobSucceeded}
			switch now.State {
			case overview.Stalled:
				return request.JobProgress{Job: status.Job}, false, fmt.Errorf("%s\n%s", now.Why(), ifLeft)
			case overview.Ready, overview.Degraded:
				if render.BackupOf(workload).Schedule != "" && backup.Suspended(workload) {
					progress.Line += "; " + backup.HowToResume(workload.Name)
				}
				return progress, true, nil
			case overview.Unobserved:
				progress.Line = "waiting for the operator"
			}
			return progress, false, nil
		})
	})
	return command
}

func (t target) copyAs(ctx context.Context, name, from string) (edit.Copy, error) {
	origin, err := t.workload(ctx)
	if err != nil {
		return edit.Copy{}, fmt.Errorf("%w\nTo restore a Workload that is gone, add \"restoreFrom: latest\" to its manifest, and apply that", err)
	}
	var services corev1.ServiceList
	if err := t.List(ctx, &services, client.InNamespace(t.namespace)); err != nil {
		return edit.Copy{}, err
	}
	return edit.NewCopy(origin, name, from, services.Items)
}

func printCopy(command *cobra.Command, copied edit.Copy) error {
	for _, hazard := range copied.Hazards {
		command.PrintErrln("Warning:", hazard)
	}
	text, err := yaml.Marshal(copied.Workload)
	if err == nil {
		_, err = command.OutOrStdout().Write(text)
	}
	return err
}

// createCopy refuses a name that has claims, as the copy would start on those if they were once restored from the same text.
func (t target) createCopy(ctx context.Context, copied edit.Copy) error {
	if len(copied.Hazards) > 0 {
		return fmt.Errorf("the copy could harm its origin:\n  %s\nWrite it to a file with --dry-run, edit that, and apply it", strings.Join(copied.Hazards, "\n  "))
	}
	if err := t.Create(ctx, copied.DeepCopy(), client.DryRunAll); apierrors.IsAlreadyExists(err) {
		return fmt.Errorf("there is a Workload %s already; give --as another name, or see `podstead status %[1]s`", t.name)
	} else if err != nil {
		return err
	}
	var claims corev1.PersistentVolumeClaimList
	if err := t.listOf(ctx, copied.Workload, &claims); err != nil {
		return err
	}
	for _, claim := range claims.Items {
		if claim.DeletionTimestamp == nil {
			return fmt.Errorf("claim %s is left from an earlier Workload %s, and a restore never writes over data; give --as another name, or delete that Workload's claims", claim.Name, t.name)
		}
	}
	if err := t.Create(ctx, copied.Workload); err != nil {
		return err
	}
	return t.say("%s", strings.Join(append([]string{"created"}, copied.Changes...), "; "))
}
