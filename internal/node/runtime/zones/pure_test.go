package zones

import (
	"strings"
	"testing"
)

func wantError(t *testing.T, err error, about string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), about) {
		t.Errorf("got %v; want an error about %q", err, about)
	}
}
