package node

import (
	"context"
	"path/filepath"

	"github.com/podstead/podstead/internal/node/image"
	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/runtime/zones"
)

// The values of Options.Runtime.
const (
	RuntimeRunc  = "runc"
	RuntimeZones = "zones"
)

// zonesDir keeps all that is particular to zones apart, so that neither runtime ever reads the other's files.
func zonesDir(dir string) string        { return filepath.Join(dir, "zones") }
func zonesRuntimeDir(dir string) string { return filepath.Join(zonesDir(dir), "runtime") }

func zonesConfig(o Options, dir string) zones.Config {
	return zones.Config{
		Dir: zonesRuntimeDir(dir), Dataset: o.ZoneDataset, Link: o.ZoneLink, Programs: o.ZonePrograms,
		PodCIDR: o.PodCIDR, PodPidsLimit: o.PodMaxPids,
	}
}

// Preflight reports what this host lacks to run pods, and changes nothing.
func Preflight(o Options) error {
	if o.Runtime == RuntimeZones {
		return zones.Preflight(context.Background(), zonesConfig(o, ""))
	}
	return preflightRunc(o)
}

func openImages(config Config) (images *image.Store, err error) {
	if config.Runtime == RuntimeZones {
		images, err = image.OpenPacked(ImageDir(zonesDir(config.Dir)))
	} else {
		images, err = image.Open(ImageDir(config.Dir))
	}
	if err == nil {
		images.Hosts = image.HostsDir(config.RegistryHostsDir)
	}
	return images, err
}

func openRuntime(ctx context.Context, config Config) (runtime.Runtime, error) {
	if config.Runtime == RuntimeZones {
		return zones.New(ctx, zonesConfig(config.Options, config.Dir))
	}
	return openRunc(ctx, config)
}

// DownZones stops the zones of a node that is not running, if it has any. It comes before Down.
func DownZones(ctx context.Context, dir, programs string) error {
	return zones.Down(ctx, zonesRuntimeDir(dir), programs)
}
