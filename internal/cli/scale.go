package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/edit"
)

func newScale() *cobra.Command {
	command := &cobra.Command{
		Use:   "scale NAME --replicas N",
		Short: "Set how many instances run",
		Long: `Sets the total, of which the default template gets what the others leave. With --template it sets
that template's replicas, and moves the total by as many.`,
		Example: "  podstead scale queue --replicas 5\n  podstead scale queue --template large --replicas 2",
	}
	replicas := command.Flags().Int32("replicas", 0, "how many instances")
	template := command.Flags().String("template", "", "the template in spec.instances to scale")
	utilruntime.Must(command.MarkFlagRequired("replicas"))
	flags := onWorkload(command, func(ctx context.Context, t target, _ []string) error {
		if err := refuseEmpty(command, "template"); err != nil {
			return err
		}
		return t.editInstances(ctx, func(workload *v1alpha1.Workload) error { return edit.Scale(workload, *template, *replicas) })
	})
	completeFlag(command, "template", flags.namesIn(edit.TemplateNames))
	return command
}

// editInstances makes an edit, and says which instances come and go by it.
func (t target) editInstances(ctx context.Context, change func(*v1alpha1.Workload) error) error {
	var outcome string
	changed, err := t.edit(ctx, func(workload *v1alpha1.Workload) error {
		before, replicas := instanceNames(workload), ptr.Deref(workload.Spec.Replicas, 1)
		if err := change(workload); err != nil {
			return err
		}
		outcome = describeMembership(workload, before, replicas)
		return nil
	})
	if err != nil {
		return err
	} else if !changed {
		return t.say("unchanged")
	}
	return t.say("%s", outcome)
}

func describeMembership(workload *v1alpha1.Workload, before []string, replicas int32) string {
	without := func(names, others []string) []string {
		return slices.DeleteFunc(slices.Clone(names), sets.New(others...).Has)
	}
	spec, after := &workload.Spec, instanceNames(workload)
	outcome := fmt.Sprintf("replicas stays %d", replicas)
	if now := ptr.Deref(spec.Replicas, 1); now != replicas {
		outcome = fmt.Sprintf("replicas goes from %d to %d", replicas, now)
	}
	if starting := without(after, before); len(starting) > 0 {
		outcome += "; starting " + edit.List(starting)
	}
	stopping := without(before, after)
	if len(stopping) > 0 {
		outcome += "; stopping " + edit.List(stopping)
	}
	if removed := without(stopping, spec.OfflineInstances); len(removed) > 0 && spec.VolumeRetention != nil && spec.VolumeRetention.WhenScaled == v1alpha1.Delete {
		outcome += "; deleting the claims of " + edit.List(removed) + ", as volumeRetention.whenScaled is Delete"
	}
	return outcome
}
