package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/podstead/podstead/internal/cli/overview"
	"github.com/podstead/podstead/internal/shared/imageinfo"
)

func newImageList(standalone Standalone) *cobra.Command {
	command := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List the node's images, with their sizes and the pods that use them",
		Args:    cobra.NoArgs,
	}
	dataDir, output := dataDirFlag(command), addFormatFlag(command, "table", "json")
	command.RunE = func(*cobra.Command, []string) error {
		ctx, stop := interruptible(command)
		defer stop()
		images, err := standalone.ListImages(ctx, *dataDir)
		if err != nil {
			return err
		}
		if output.chosen == "table" {
			return writeImages(command.OutOrStdout(), images, time.Now())
		}
		return writeJSON(command.OutOrStdout(), struct {
			Images []imageinfo.Image `json:"images"`
		}{append([]imageinfo.Image{}, images...)}, jsonIndent)
	}
	return command
}

func writeImages(out io.Writer, images []imageinfo.Image, now time.Time) error {
	const podsShown = 3
	if len(images) == 0 {
		_, err := fmt.Fprintln(out, "The node has no images.")
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	_, _ = fmt.Fprintln(table, "NAME\tID\tSIZE\tSOURCE\tLAST USED\tPODS") // Flush reports a failure.
	for _, image := range images {
		source, used, pods := "pulled", duration.HumanDuration(max(now.Sub(image.LastUsed), 0))+" ago", "<none>"
		if image.Imported {
			source = "imported"
		}
		if len(image.Pods) > 0 {
			used, pods = "now", strings.Join(image.Pods[:min(len(image.Pods), podsShown)], ",")
		}
		if more := len(image.Pods) - podsShown; more > 0 {
			pods += fmt.Sprintf(" and %d more", more)
		}
		_, id, _ := strings.Cut(image.ID, ":")
		_, _ = fmt.Fprintf(table, "%s\t%.*s\t%s\t%s\t%s\t%s\n", image.Name, imageinfo.ShortID, id, overview.Size(uint64(image.SizeBytes)), source, used, pods)
	}
	return table.Flush()
}
