package main

import (
	"flag"
	"fmt"
	"io"
	"log/slog"

	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/podstead/podstead/internal/shared/verbosity"
)

// startLog sends every library's log to out, one record a line.
func startLog(out io.Writer, format string, level uint) error {
	if level > verbosity.Max {
		return verbosity.ErrTooHigh
	}
	options := &slog.HandlerOptions{Level: -slog.Level(level)}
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
	return flags.Set("v", fmt.Sprint(level))
}
