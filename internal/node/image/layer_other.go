//go:build !linux

package image

import (
	"context"
	"errors"
	"fmt"
	"io"
)

var errNoOverlay = fmt.Errorf("layers are unpacked for overlayfs, which only Linux has: %w", errors.ErrUnsupported)

func applyLayer(context.Context, string, io.Reader, []string) error { return errNoOverlay }

func syncFilesystem(string) error { return errNoOverlay }
