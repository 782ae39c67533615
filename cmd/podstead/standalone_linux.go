package main

import (
	"github.com/podstead/podstead/internal/cli"
	"github.com/podstead/podstead/internal/standalone"
)

func embedded() cli.Standalone {
	options := standalone.NewOptions()
	return cli.Standalone{
		AddUpFlags:      options.AddFlags,
		Up:              options.Up,
		Down:            standalone.Down,
		ImportImages:    standalone.ImportImages,
		SaveSnapshot:    standalone.SaveSnapshot,
		RestoreSnapshot: standalone.RestoreSnapshot,
	}
}
