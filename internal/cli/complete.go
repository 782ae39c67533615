package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

// completionPatience keeps a cluster that does not answer from hanging the shell.
const completionPatience = 3 * time.Second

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
	*f.config.Timeout = completionPatience.String()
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
