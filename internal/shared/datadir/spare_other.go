//go:build !linux

package datadir

import "errors"

func swapInSpare(string, []byte) error { return errors.ErrUnsupported }
