package standalone

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/shared/version"
	"github.com/podstead/podstead/internal/standalone/snapshot"
	"github.com/podstead/podstead/internal/standalone/store"
)

func thisRelease() snapshot.Release {
	return snapshot.Release{Podstead: version.Podstead(), Kubernetes: version.Kubernetes(), DataDirFormat: datadir.Format}
}

func storeConfig(dir datadir.Dir, logger *zap.Logger) store.Config {
	return store.Config{Dir: dir.Etcd(), SocketDir: dir.Run(), QuotaBytes: storeQuota, Logger: logger}
}

// fatalOnlyLogger shows only why etcd is about to end the process.
func fatalOnlyLogger() *zap.Logger {
	return zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig()), os.Stderr, zap.PanicLevel))
}

// SaveSnapshot writes a data directory's objects and keys to a file. It may run beside Up.
// The file is encrypted if there are public keys, or files of them.
func SaveSnapshot(ctx context.Context, dataDir, file string, publicKeys, publicKeyFiles []string, out io.Writer) error {
	recipients, err := snapshot.Recipients(publicKeys, publicKeyFiles)
	if err != nil {
		return err
	}
	dir, err := datadir.Open(dataDir)
	if err != nil {
		return err
	}
	contents, err := readStore(ctx, dir)
	if err != nil {
		return err
	}
	// Keys and settings are written before the objects that depend on them, so they are read after.
	identity, err := dir.Identity()
	if err != nil {
		return err
	}
	saved := snapshot.Snapshot{
		Taken: time.Now().UTC().Truncate(time.Second), Release: thisRelease(), VolumesDir: dir.Volumes(),
		Files: identity, Revision: contents.Revision, Objects: contents.Objects,
	}
	if err := saved.Write(file, recipients...); err != nil {
		return err
	}
	protection := "It holds every Secret, unencrypted: --recipient would encrypt it."
	if len(recipients) > 0 {
		protection = "It is encrypted: only a recipient's private key can restore it."
	}
	_, err = fmt.Fprintf(out, "Saved %d objects and the keys to %s. %s\nThe volumes' data is not in it: back up %s separately.\n",
		len(saved.Objects), file, protection, dir.Volumes())
	return err
}

func readStore(ctx context.Context, dir datadir.Dir) (store.Contents, error) {
	config := storeConfig(dir, fatalOnlyLogger())
	if !store.Exists(config) {
		return store.Contents{}, fmt.Errorf("`podstead up` has never run in %s, so there is nothing to save: give the --data-dir that it was given", dir)
	}
	// An `up` that is starting or stopping has the lock and no store, but not for long.
	for giveUp := time.Now().Add(stepLimit); ; {
		if contents, err := store.ReadRunning(ctx, config); !errors.Is(err, store.ErrNotRunning) {
			return contents, err
		}
		release, err := dir.Lock()
		if errors.Is(err, datadir.ErrInUse) && ctx.Err() == nil && time.Now().Before(giveUp) {
			continue
		}
		if err != nil {
			return store.Contents{}, err
		}
		contents, err := store.ReadStopped(ctx, config)
		release()
		return contents, err
	}
}

// RestoreSnapshot makes a new data directory from a file that SaveSnapshot wrote.
func RestoreSnapshot(ctx context.Context, dataDir, file string, identityFiles []string, out io.Writer) error {
	identities, err := snapshot.Identities(identityFiles)
	if err != nil {
		return err
	}
	saved, err := snapshot.Read(file, thisRelease(), identities...)
	if err != nil {
		return err
	}
	var volumes []snapshot.Volume
	if err := datadir.Restore(dataDir, saved.Files, func(dir datadir.Dir) (err error) {
		if volumes, err = saved.RelocateVolumes(dir.Volumes()); err != nil {
			return err
		}
		return store.Create(ctx, storeConfig(dir, fatalOnlyLogger()), store.Contents{Revision: saved.RestoredRevision(time.Now()), Objects: saved.Objects})
	}); err != nil {
		return err
	}
	var report strings.Builder
	fmt.Fprintf(&report, "Restored %d objects and the keys to %s, as they were at %s.\n", len(saved.Objects), dataDir, saved.Taken.Format(time.RFC3339))
	if len(volumes) > 0 {
		report.WriteString("The volumes' data is not in a snapshot. Put it back before `podstead up`, since a pod starts as soon as its directories exist:\n")
	}
	for _, volume := range volumes {
		fmt.Fprintf(&report, "  %s\t%s", volume.Claim, volume.Path)
		if volume.Retained {
			report.WriteString(" (was being deleted; now retained)")
		}
		report.WriteString("\n")
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, err = io.WriteString(table, report.String())
	return errors.Join(err, table.Flush())
}
