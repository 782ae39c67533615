package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

// addInputFlag adds -f. A command takes its arguments as further files, so that -f *.yaml works.
func addInputFlag(command *cobra.Command) *[]string {
	files := command.Flags().StringArrayP("filename", "f", nil, "a YAML or JSON `file`, a directory, or - for standard input")
	utilruntime.Must(command.MarkFlagRequired("filename"))
	return files
}

// format is the value of -o.
type format struct {
	chosen  string
	choices []string
}

// addFormatFlag adds -o, whose default is the first choice.
func addFormatFlag(command *cobra.Command, choices ...string) *format {
	f := &format{choices[0], choices}
	command.Flags().VarP(f, "output", "o", strings.Join(choices, " or "))
	completeFlag(command, "output", func([]string) []string { return choices })
	return f
}

func (f *format) String() string { return f.chosen }
func (f *format) Type() string   { return "format" }

func (f *format) Set(value string) error {
	if !slices.Contains(f.choices, value) {
		return fmt.Errorf("use %s", strings.Join(f.choices, " or "))
	}
	f.chosen = value
	return nil
}
