package cli

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// Invoke sets the root command up for a command line, the program's name included. kubectl
// runs a plugin, and asks it for completions, by these two names.
func Invoke(root *cobra.Command, argv []string) *cobra.Command {
	args := argv[1:]
	switch strings.TrimSuffix(filepath.Base(argv[0]), ".exe") {
	case "kubectl_complete-podstead":
		args = append([]string{cobra.ShellCompRequestCmd}, args...)
	case "kubectl-podstead":
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl podstead"}
		root.CompletionOptions.DisableDefaultCmd = true
	}
	root.SetArgs(args)
	return root
}
