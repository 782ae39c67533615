package standalone

import (
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

func TestASlowStepIsCheckedSeldomAndNoticedSoon(t *testing.T) {
	for _, takes := range []time.Duration{time.Second, 4 * time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			began, checks := time.Now(), 0
			err := (&cluster{errOut: io.Discard}).await(t.Context(), "it", func(context.Context) error {
				if checks++; time.Since(began) < takes {
					return errors.New("not yet")
				}
				return nil
			})
			if late := time.Since(began) - takes; err != nil || checks > 300 || late > takes/20 {
				t.Errorf("a step of %s was checked %d times, and noticed %s late: %v", takes, checks, late, err)
			}
		})
	}
}
