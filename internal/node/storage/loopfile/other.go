//go:build !linux

package loopfile

import (
	"context"
	"errors"
	"fmt"

	"github.com/podstead/podstead/internal/node/tree"
)

var errNeedsLinux = fmt.Errorf("a volume in a file needs Linux: %w", errors.ErrUnsupported)

// Create fails.
func Create(context.Context, string, int64) error { return errNeedsLinux }

// Mount fails.
func Mount(context.Context, string) error { return errNeedsLinux }

// Prepare fails.
func Prepare(context.Context, string, int64) error { return errNeedsLinux }

// Grow fails.
func Grow(context.Context, string, int64) error { return errNeedsLinux }

// Remove deletes a volume that was copied here.
func Remove(dir string) error {
	_, unlock := lock(dir)
	defer unlock()
	return tree.Remove(dir)
}

// RemoveUnused has nothing to remove.
func RemoveUnused(string) error { return nil }

// UnmountAll has nothing to unmount.
func UnmountAll(string) error { return nil }

// Recognise knows no volume.
func Recognise(string) (certain, alike bool) { return false, false }
