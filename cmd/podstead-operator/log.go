package main

import (
	"flag"
	"fmt"
	"io"
	"log/slog"

	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// maxVerbosity stops short of the level at which client-go logs the bodies of requests, and with them Secrets.
const maxVerbosity = 7

// startLog sends every library's log to out, one record a line.
func startLog(out io.Writer, format string, verbosity uint) error {
	if verbosity > maxVerbosity {
		return fmt.Errorf("-v: give %d at most, as higher levels would log the content of Secrets", maxVerbosity)
	}
	options := &slog.HandlerOptions{Level: -slog.Level(verbosity)}
	switch format {
	case "text":
		slog.SetDefault(slog.New(slog.NewTextHandler(out, options)))
	case "json":
		slog.SetDefault(slog.New(slog.NewJSONHandler(out, options)))
	default:
		return fmt.Errorf("--log-format: give text or json, not %q", format)
	}
	klog.SetSlogLogger(slog.Default())
	log.SetLogger(klog.Background())

	// Calls that do not go through a logger check klog's own level.
	var flags flag.FlagSet
	klog.InitFlags(&flags)
	return flags.Set("v", fmt.Sprint(verbosity))
}
