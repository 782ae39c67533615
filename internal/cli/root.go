// Package cli is the podstead command, one file for each subcommand.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/shared/imageinfo"
	"github.com/podstead/podstead/internal/shared/version"
)

// Standalone is what the commands need of the embedded cluster. It is passed in so that this package,
// and its tests, do not link a control plane.
type Standalone struct {
	AddUpFlags   func(*pflag.FlagSet)
	Up           func(ctx context.Context, dataDir string, out, errOut io.Writer) error
	Down         func(ctx context.Context, dataDir string) error
	ImportImages func(ctx context.Context, dataDir, archive string) (names []string, err error)
	ListImages   func(ctx context.Context, dataDir string) ([]imageinfo.Image, error)
	RemoveImage  func(ctx context.Context, dataDir string, request imageinfo.Removal) (imageinfo.Removed, error)

	SaveSnapshot    func(ctx context.Context, dataDir, file string, publicKeys, publicKeyFiles []string, out io.Writer) error
	RestoreSnapshot func(ctx context.Context, dataDir, file string, identityFiles []string, out io.Writer) error

	absent bool
}

// NoStandalone is for systems that cannot run one. Its commands remain there, to say so.
func NoStandalone() Standalone { return Standalone{AddUpFlags: func(*pflag.FlagSet) {}, absent: true} }

func standaloneCommands(standalone Standalone) []*cobra.Command {
	commands := []*cobra.Command{newUp(standalone), newDown(standalone), newImage(standalone), newSnapshot(standalone)}
	if !standalone.absent {
		return commands
	}
	for i, command := range commands {
		commands[i] = &cobra.Command{
			Use: command.Name(), Short: command.Short + " (Linux only)", DisableFlagParsing: true,
			RunE: func(*cobra.Command, []string) error {
				return fmt.Errorf("`podstead %s` needs Linux: run it on a Linux machine, and use that cluster's kubeconfig from here", command.Name())
			},
		}
	}
	return commands
}

// New returns the root command.
func New(standalone Standalone) *cobra.Command {
	// Kubernetes' packages register global flags that would do nothing here, and cobra would offer them.
	pflag.CommandLine = pflag.NewFlagSet("podstead", pflag.ExitOnError)
	root := &cobra.Command{
		Version:       version.Podstead(),
		Use:           "podstead",
		Short:         "Podstead runs stateful services on Kubernetes from one resource, the Workload",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	addGroup(root, "Before you apply", newCheck(), newRender())

	addGroup(root, "Operating", newStatus(), newDiff(), newRestart(), newRollout(), newScale(), newOffline(), newOnline(), newSwitchover(), newRebuild(), newBackup(), newRestore())

	addGroup(root, "Moving in", newConvert(), newAdopt(), newDrift())
	addGroup(root, "The standalone cluster", standaloneCommands(standalone)...)
	root.AddCommand(newKubectl(), newManifests(), newVersion())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

func dataDirFlag(command *cobra.Command) *string {
	return command.Flags().String("data-dir", datadir.Locate(), "the `directory` of the standalone's data; $"+datadir.Variable+" or "+datadir.ServiceFile+" sets the default")
}

// interruptible returns a context that SIGINT or SIGTERM ends. A later one ends the process, but not
// one that follows at once: a wrapper often passes on a signal that the whole process group got.
func interruptible(command *cobra.Command) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() { time.AfterFunc(3*time.Second, stop) })
	return ctx, stop
}
