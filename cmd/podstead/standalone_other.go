//go:build !linux

package main

import "github.com/podstead/podstead/internal/cli"

func embedded() cli.Standalone { return cli.NoStandalone() }
