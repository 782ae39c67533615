package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/podstead/podstead/internal/shared/imageinfo"
)

func newImageRemove(standalone Standalone) *cobra.Command {
	command := &cobra.Command{
		Use:     "remove IMAGE...",
		Aliases: []string{"rm"},
		Short:   "Remove images that no pod uses, by name or ID",
		Args:    argumentsOrUsage(cobra.MinimumNArgs(1)),
	}
	dataDir := dataDirFlag(command)
	force := command.Flags().Bool("force", false, "remove an imported image, which may exist nowhere else; one in use is refused all the same")
	command.RunE = func(_ *cobra.Command, names []string) (failures error) {
		ctx, stop := interruptible(command)
		defer stop()
		waiting := func() { command.PrintErrln("Waiting for pulls and imports to end") }
		for _, name := range names {
			removed, err := standalone.RemoveImage(ctx, *dataDir, imageinfo.Removal{Name: name, Force: *force, Waiting: waiting})
			failures = errors.Join(failures, err)
			if len(removed.Names) > 0 {
				report := "Removed " + strings.Join(removed.Names, ", ")
				if len(removed.Remaining) > 0 {
					report += "; the image stays as " + strings.Join(removed.Remaining, ", ")
				}
				_, err = fmt.Fprintln(command.OutOrStdout(), report)
				failures = errors.Join(failures, err)
			}
			if ctx.Err() != nil {
				break
			}
		}
		return failures
	}
	return command
}
