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
		ListImages:      standalone.ListImages,
		RemoveImage:     standalone.RemoveImage,
		SaveSnapshot:    standalone.SaveSnapshot,
		RestoreSnapshot: standalone.RestoreSnapshot,
	}
}
