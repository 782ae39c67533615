package watchcache

import (
	"reflect"
	"testing"
	"time"

	"k8s.io/apiserver/pkg/storage/cacher"
)

func TestWaitsOfASecondOrMoreEndTogether(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct{ wait, now, want time.Duration }{
		{1000 * ms, 7003 * ms, 997 * ms},
		{1250 * ms, 7010 * ms, 990 * ms},
		{1100 * ms, 7600 * ms, 1400 * ms},
		{15000 * ms, 7200 * ms, 14800 * ms},
		{100 * ms, 7200 * ms, 100 * ms},
		{0, 7200 * ms, 0},
	} {
		if got := align(c.wait, c.now); got != c.want {
			t.Errorf("a wait of %s at %s takes %s, not %s", c.wait, c.now, got, c.want)
		}
	}
}

func TestEverySettingOfKubernetesCacheIsGiven(t *testing.T) {
	if fields := reflect.TypeFor[cacher.Config]().NumField(); fields != 13 {
		t.Errorf("cacher.Config has %d fields: give a new one in cached, as registry.StorageWithCacher does", fields)
	}
}
