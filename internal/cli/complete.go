package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/edit"
)

// completionTimeout keeps a cluster that does not answer from hanging the shell.
const completionTimeout = 3 * time.Second

// completion offers those of the candidates that go on from what has been typed.
func completion(candidates func(args []string) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		return slices.DeleteFunc(candidates(args), func(c string) bool { return !strings.HasPrefix(c, typed) }), cobra.ShellCompDirectiveNoFileComp
	}
}

func completeFlag(command *cobra.Command, flag string, candidates func(args []string) []string) {
	utilruntime.Must(command.RegisterFlagCompletionFunc(flag, completion(candidates)))
}

// ask gets candidates from the cluster. A shell has nowhere to show an error, so then there are none.
func (f *clusterFlags) ask(question func(context.Context, *cluster) []string) []string {
	*f.config.Timeout = completionTimeout.String()
	c, err := f.connect()
	if err != nil {
		return nil
	}
	return question(context.Background(), c)
}

func (f *clusterFlags) namespaceNames() []string {
	return f.ask(func(ctx context.Context, c *cluster) (names []string) {
		var namespaces corev1.NamespaceList
		_ = c.List(ctx, &namespaces)
		for i := range namespaces.Items {
			names = append(names, namespaces.Items[i].Name)
		}
		return names
	})
}

// completeWorkload completes a Workload's name, and after it the names that rest gives, each once.
func (f *clusterFlags) completeWorkload(rest func(*v1alpha1.Workload) []string) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		var names []string
		switch {
		case len(args) == 0:
			names = f.ask(func(ctx context.Context, c *cluster) []string {
				names, _ := c.workloadNames(ctx)
				return names
			})
			if kind, _, found := strings.Cut(typed, "/"); found {
				for i := range names {
					names[i] = kind + "/" + names[i]
				}
			}
		case rest != nil:
			names = slices.DeleteFunc(f.namesIn(rest)(args), func(name string) bool { return slices.Contains(args[1:], name) })
		}
		return completion(func([]string) []string { return names })(command, args, typed)
	}
}

// namesIn takes candidates from the Workload that the first argument names.
func (f *clusterFlags) namesIn(names func(*v1alpha1.Workload) []string) func(args []string) []string {
	return func(args []string) []string {
		if len(args) == 0 {
			return nil
		}
		return f.ask(func(ctx context.Context, c *cluster) []string {
			name, err := workloadName(args[0])
			if err != nil {
				return nil
			}
			workload, err := target{cluster: c, name: name}.workload(ctx)
			if err != nil {
				return nil
			}
			return names(workload)
		})
	}
}

func instanceNames(workload *v1alpha1.Workload) []string {
	set, _ := edit.Instances(workload)
	return edit.Names(set.Wanted)
}

func followerNames(workload *v1alpha1.Workload) []string {
	return slices.DeleteFunc(instanceNames(workload), func(name string) bool { return name == workload.Status.Leader })
}
