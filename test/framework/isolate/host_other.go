//go:build !linux

package isolate

import (
	"errors"
	"io"
)

// Available says why no private host can be made, or returns nil.
func Available() error { return errors.New("these tests need Linux namespaces") }

func run(string, []string, io.Writer, io.Writer) error { return Available() }
