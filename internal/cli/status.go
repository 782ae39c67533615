package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/overview"
	"github.com/podstead/podstead/internal/workload/observe"
)

// usageInterval is how often --watch reads usage, at most.
const usageInterval = 10 * time.Second

// statusView is of one Workload or, if the target has no name, all in the namespace.
type statusView struct {
	target
	json bool
}

func newStatus() *cobra.Command {
	command := &cobra.Command{
		Use:     "status [NAME]",
		Short:   "Show instances, containers, usage, grants and backups, and what the operator waits for",
		Example: "  podstead status\n  podstead status queue --watch\n  podstead status queue -o json",
		Args:    argumentsOrUsage(cobra.MaximumNArgs(1)),
	}
	watch := command.Flags().BoolP("watch", "w", false, "go on showing it as it changes")
	output := command.Flags().StringP("output", "o", "", "json, for scripts")
	completeFlag(command, "output", func([]string) []string { return []string{"json"} })
	flags := addClusterFlags(command)
	command.ValidArgsFunction = flags.completeWorkload(nil)
	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		view := statusView{target: target{command: command}, json: *output == "json"}
		if *output != "" && !view.json {
			return fmt.Errorf("there is no output format %q; use json, or leave it out", *output)
		}
		if len(args) > 0 {
			if view.name, err = workloadName(args[0]); err != nil {
				return err
			}
		}
		if view.cluster, err = flags.connect(); err != nil {
			return err
		}
		ctx, stop := interruptible(command)
		defer stop()
		snapshots, err := view.observe(ctx)
		if err != nil {
			return err
		} else if *watch {
			return view.watch(ctx, snapshots)
		}
		text, err := view.format(withUsage(describeAll(snapshots), snapshots, view.usage(ctx, snapshots)), "  ")
		if err == nil {
			_, err = io.WriteString(command.OutOrStdout(), text)
		}
		return err
	}
	return command
}

func (v statusView) labelled() client.ListOption {
	if v.name == "" {
		return client.HasLabels{v1alpha1.LabelWorkload}
	}
	return client.MatchingLabels{v1alpha1.LabelWorkload: v.name}
}

func (v statusView) observe(ctx context.Context) (_ []*observe.Snapshot, err error) {
	var workloads v1alpha1.WorkloadList
	if v.name == "" {
		err = v.List(ctx, &workloads, client.InNamespace(v.namespace))
	} else {
		workloads.Items = make([]v1alpha1.Workload, 1)
		err = v.read(ctx, &workloads.Items[0])
	}
	if err != nil {
		return nil, err
	}
	return v.snapshots(ctx, workloads.Items, client.InNamespace(v.namespace), v.labelled())
}

func (v statusView) usage(ctx context.Context, snapshots []*observe.Snapshot) overview.Usage {
	var pods []*corev1.Pod
	for _, s := range snapshots {
		pods = append(pods, s.Pods...)
	}
	var options client.ListOptions
	v.labelled().ApplyToList(&options)
	return v.readUsage(ctx, pods, options.LabelSelector.String())
}

func describeAll(snapshots []*observe.Snapshot) overview.Report {
	report := overview.Report{Workloads: []overview.Workload{}}
	for _, s := range snapshots {
		s.Now = time.Now()
		report.Workloads = append(report.Workloads, overview.Describe(s))
	}
	return report
}

// withUsage is a copy of the snapshots' report.
func withUsage(report overview.Report, snapshots []*observe.Snapshot, usage overview.Usage) overview.Report {
	report.Workloads = slices.Clone(report.Workloads)
	for i, s := range snapshots {
		report.Workloads[i] = report.Workloads[i].WithUsage(s.Pods, usage)
	}
	return report
}

// format writes JSON on one line if it is given no indent.
func (v statusView) format(report overview.Report, indent string) (string, error) {
	switch {
	case v.json:
		var text strings.Builder
		err := writeJSON(&text, report, indent)
		return text.String(), err
	case len(report.Workloads) == 0:
		return fmt.Sprintf("Namespace %s has no Workloads.\n", v.namespace), nil
	}
	return report.Tree(time.Now(), styleOf(v.command.OutOrStdout())), nil
}

// watch redraws a terminal every second. Anything else gets a report for each change, other than in usage. It outlasts a failed read.
func (v statusView) watch(ctx context.Context, snapshots []*observe.Snapshot) error {
	changed := make(chan struct{}, 1)
	v.notifyOfChanges(ctx, changed)

	out := v.command.OutOrStdout()
	var shown overview.Report
	var fault, told string
	var usage overview.Usage
	var measured time.Time
	for {
		report := describeAll(snapshots)
		_, height := terminalSize(out)
		redraws, same := height > 0 && !v.json, reflect.DeepEqual(report, shown)
		if (redraws || !same) && fault == "" && time.Since(measured) > usageInterval {
			usage, measured = v.usage(ctx, snapshots), time.Now()
		}
		text, err := v.format(withUsage(report, snapshots, usage), "")
		switch {
		case redraws:
			text = frame(fault+text, height)
		case same:
			if text = ""; fault != told {
				v.command.PrintErr(fault)
			}
			told = fault
		case !v.json:
			text = time.Now().Format(time.RFC3339) + "\n" + text + "\n"
		}
		if _, writeErr := io.WriteString(out, text); err != nil || writeErr != nil {
			return errors.Join(err, writeErr)
		}
		shown = report

		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
		case <-changed:
			time.Sleep(rereadDelay)
			if fresh, err := v.observe(ctx); err == nil {
				snapshots, fault = fresh, ""
			} else if ctx.Err() == nil {
				fault = styleOf(v.command.ErrOrStderr()).Warning("Out of date: " + err.Error())
			}
		}
	}
}

func (v statusView) notifyOfChanges(ctx context.Context, changed chan<- struct{}) {
	v.notifyOfWorkloads(ctx, changed)
	v.notify(ctx, changed, &corev1.PodList{}, client.InNamespace(v.namespace), v.labelled())
}

func (t target) notifyOfWorkloads(ctx context.Context, changed chan<- struct{}) {
	options := []client.ListOption{client.InNamespace(t.namespace)}
	if t.name != "" {
		options = append(options, client.MatchingFields{"metadata.name": t.name})
	}
	t.notify(ctx, changed, &v1alpha1.WorkloadList{}, options...)
}
