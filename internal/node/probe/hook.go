package probe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Hook runs a postStart or preStop handler until it is done or ctx ends. A command's
// output is dropped, since it may hold secrets.
func (t Target) Hook(ctx context.Context, handler *corev1.LifecycleHandler) error {
	switch {
	case handler.Exec != nil:
		code, err := t.Exec(ctx, handler.Exec.Command, io.Discard)
		if err == nil && code != 0 {
			return fmt.Errorf("the command exited with %d", code)
		}
		return err
	case handler.HTTPGet != nil:
		return t.hookHTTP(ctx, handler.HTTPGet)
	case handler.Sleep != nil:
		sleepUntil(ctx, time.Now().Add(time.Duration(handler.Sleep.Seconds)*time.Second))
		return ctx.Err()
	}
	return errors.New("a hook must be exec, httpGet or sleep")
}
