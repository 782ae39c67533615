//go:build linux

package runc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"

	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/internal/node/runtime"
)

// conmon's attach socket carries packets. Those that it sends begin with a stream's number.
const (
	attachStdout, attachStderr = 2, 3
	// attachPacket is the most that every version of conmon reads at once.
	attachPacket = 8192
)

// Attach implements runtime.Runtime.
func (r *Runtime) Attach(ctx context.Context, id string, streams runtime.Streams) error {
	c, err := r.runningContainer(id)
	if err != nil {
		return err
	}
	conn, err := c.dialConmon()
	if err != nil {
		return fmt.Errorf("attaching to container %s: %w", c.Name, err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = conn.Close() })

	go followSize(ctx, streams.Resize, func(size runtime.TerminalSize) {
		// Some versions of conmon stop reading requests after a size above this.
		const most = 1000
		_ = c.tellConmon(resizeTerminal, min(size.Height, most), min(size.Width, most))
	})
	if streams.Stdin != nil {
		go func() {
			// The wrappers hide the shortcuts that would ignore the buffer's size.
			_, _ = io.CopyBuffer(struct{ io.Writer }{conn}, struct{ io.Reader }{streams.Stdin}, make([]byte, attachPacket))
			_ = conn.CloseWrite()
		}()
	}

	outputs := map[byte]io.Writer{attachStdout: streams.Stdout, attachStderr: streams.Stderr}
	packet := make([]byte, 64<<10)
	for {
		n, err := conn.Read(packet)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, io.EOF), errors.Is(err, unix.ECONNRESET):
			return nil
		case err != nil:
			return err
		}
		if output := outputs[packet[0]]; output != nil && n > 1 {
			if _, err := output.Write(packet[1:n]); err != nil {
				return err
			}
		}
	}
}

// dialConmon goes through a descriptor, because a socket's path holds only 107 bytes.
func (c *container) dialConmon() (*net.UnixConn, error) {
	bundle, err := os.Open(c.bundle)
	if err != nil {
		return nil, err
	}
	defer func() { _ = bundle.Close() }()
	return net.DialUnix("unixpacket", nil, &net.UnixAddr{Name: fmt.Sprintf("/proc/self/fd/%d/attach", bundle.Fd())})
}
