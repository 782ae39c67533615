package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/edit"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/lookup"
	"github.com/podstead/podstead/internal/workload/observe"
)

// A Workload's status changes many times a second while it rolls, and each change is a conflict.
var editBackoff = wait.Backoff{Steps: 30, Duration: 10 * time.Millisecond, Factor: 1.1, Jitter: 1}

var workloadKinds = []string{"pw", "workload", "workloads", "workload.podstead.dev", "workloads.podstead.dev"}

// workloadName takes NAME, or KIND/NAME as kubectl prints it.
func workloadName(arg string) (string, error) {
	name := arg
	if kind, rest, found := strings.Cut(arg, "/"); found && slices.Contains(workloadKinds, strings.ToLower(kind)) {
		name = rest
	}
	if name == "" || strings.Contains(name, "/") {
		return "", fmt.Errorf("%q does not name a Workload; write NAME or pw/NAME", arg)
	}
	return name, nil
}

// target is the Workload that a command's first argument names.
type target struct {
	*cluster
	name    string
	command *cobra.Command
}

// onWorkload completes a command whose first argument is a Workload. run gets the other arguments.
func onWorkload(command *cobra.Command, run func(ctx context.Context, t target, rest []string) error) *clusterFlags {
	flags := addClusterFlags(command)
	if command.Args == nil {
		command.Args = argumentsOrUsage(cobra.ExactArgs(1))
	}
	command.ValidArgsFunction = flags.completeWorkload(nil)
	command.RunE = func(_ *cobra.Command, args []string) error {
		name, err := workloadName(args[0])
		if err != nil {
			return err
		}
		c, err := flags.connect()
		if err != nil {
			return err
		}
		return run(command.Context(), target{c, name, command}, args[1:])
	}
	return flags
}

func argumentsOrUsage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if check(command, args) != nil {
			return fmt.Errorf("usage: %s", command.UseLine())
		}
		return nil
	}
}

func (c *cluster) workloadNames(ctx context.Context) (names []string, err error) {
	var workloads v1alpha1.WorkloadList
	err = c.List(ctx, &workloads, client.InNamespace(c.namespace))
	for i := range workloads.Items {
		names = append(names, workloads.Items[i].Name)
	}
	return names, err
}

// read answers an unknown name with the known ones.
func (t target) read(ctx context.Context, into client.Object) error {
	err := t.Get(ctx, client.ObjectKey{Namespace: t.namespace, Name: t.name}, into)
	if apierrors.IsNotFound(err) {
		if names, listErr := t.workloadNames(ctx); listErr == nil {
			return fmt.Errorf("namespace %s has no Workload %q; it has %s", t.namespace, t.name, edit.List(names))
		}
	}
	return err
}

func (t target) workload(ctx context.Context) (*v1alpha1.Workload, error) {
	workload := &v1alpha1.Workload{}
	return workload, t.read(ctx, workload)
}

// edit changes the spec, and starts again from a fresh read if anything else wrote meanwhile.
func (t target) edit(ctx context.Context, change func(*v1alpha1.Workload) error) (changed bool, err error) {
	err = retry.RetryOnConflict(editBackoff, func() error {
		stored := &unstructured.Unstructured{}
		stored.SetGroupVersionKind(v1alpha1.WorkloadKind)
		if err := t.read(ctx, stored); err != nil {
			return err
		}
		edited, err := edit.Apply(stored, change)
		if changed = err == nil && !equality.Semantic.DeepEqual(stored, edited); !changed {
			return err
		}
		return t.Patch(ctx, edited, client.MergeFromWithOptions(stored, client.MergeFromWithOptimisticLock{}))
	})
	return changed, err
}

func (t target) say(format string, args ...any) error {
	_, err := fmt.Fprintf(t.command.OutOrStdout(), "pw/%s: %s\n", t.name, fmt.Sprintf(format, args...))
	return err
}

// listOf lists the objects of one kind that carry a Workload's label.
func (c *cluster) listOf(ctx context.Context, workload *v1alpha1.Workload, into client.ObjectList) error {
	return c.List(ctx, into, client.InNamespace(workload.Namespace), client.MatchingLabels{v1alpha1.LabelWorkload: workload.Name})
}

// snapshots surround Workloads with the pods, claims and history that the options select. They hold no Secrets.
func (c *cluster) snapshots(ctx context.Context, workloads []v1alpha1.Workload, options ...client.ListOption) ([]*observe.Snapshot, error) {
	var (
		pods    corev1.PodList
		claims  corev1.PersistentVolumeClaimList
		history appsv1.ControllerRevisionList
	)
	// The history comes after the pods, so that it holds the revision of each.
	for _, list := range []client.ObjectList{&claims, &pods, &history} {
		if err := c.List(ctx, list, options...); err != nil {
			return nil, err
		}
	}
	podsOf, claimsOf, historyOf := byWorkload(pods.Items), byWorkload(claims.Items), byWorkload(history.Items)
	var all []*observe.Snapshot
	lookups := lookup.New(c, clock.RealClock{})
	for i := range workloads {
		key := client.ObjectKeyFromObject(&workloads[i])
		s := &observe.Snapshot{
			Now: time.Now(), Workload: &workloads[i], Pods: podsOf[key], Claims: claimsOf[key], History: historyOf[key],
		}
		s.Catalog = observe.NewCatalog(s)
		if err := c.addDeletedExtraClaims(ctx, s); err != nil {
			return nil, err
		}
		// Few users may read nodes and volumes. The rest still get the operator's account, in the conditions.
		questions := diagnose.Ask(s)
		_ = lookups.Read(ctx, questions)
		lookups.Answer(s, questions)
		all = append(all, s)
	}
	return all, nil
}

// addDeletedExtraClaims gets by name those of pod.extraVolumes, which no label selects.
func (c *cluster) addDeletedExtraClaims(ctx context.Context, s *observe.Snapshot) error {
	for _, name := range s.Catalog.ExtraClaims() {
		if slices.ContainsFunc(s.Claims, func(claim *corev1.PersistentVolumeClaim) bool { return claim.Name == name }) {
			continue
		}
		var claim corev1.PersistentVolumeClaim
		switch err := c.Get(ctx, client.ObjectKey{Namespace: s.Workload.Namespace, Name: name}, &claim); {
		case apierrors.IsNotFound(err), apierrors.IsForbidden(err):
		case err != nil:
			return err
		case claim.DeletionTimestamp != nil:
			s.Claims = append(s.Claims, &claim)
		}
	}
	return nil
}

func (c *cluster) snapshot(ctx context.Context, workload *v1alpha1.Workload) (*observe.Snapshot, error) {
	all, err := c.snapshots(ctx, []v1alpha1.Workload{*workload}, client.InNamespace(workload.Namespace), client.MatchingLabels{v1alpha1.LabelWorkload: workload.Name})
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

func byWorkload[T any, P interface {
	*T
	client.Object
}](objects []T) map[client.ObjectKey][]P {
	groups := map[client.ObjectKey][]P{}
	for i := range objects {
		object := P(&objects[i])
		key := client.ObjectKey{Namespace: object.GetNamespace(), Name: object.GetLabels()[v1alpha1.LabelWorkload]}
		groups[key] = append(groups[key], object)
	}
	return groups
}
