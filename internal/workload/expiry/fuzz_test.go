package expiry_test

import (
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/podstead/podstead/internal/workload/expiry"
)

func FuzzAMarkIsReadBackOrReported(f *testing.F) {
	f.Add("main/tls", "2030-01-02T03:04:05Z", uint32(0))
	f.Add("", "2030-01-02T03:04:05.5+05:30", uint32(4e9))
	f.Add("a\n/b", "tomorrow", uint32(1))
	f.Fuzz(func(t *testing.T, identity, foreignValue string, seconds uint32) {
		const foreign = "restarter.stackable.tech/expires-at.x"
		key, at := expiry.Key(identity), time.Unix(int64(seconds), 0)
		if problems := validation.IsQualifiedName(key); len(problems) > 0 {
			t.Fatalf("%s cannot name an annotation: %v", key, problems)
		}
		expiries, malformed := expiry.Annotations(map[string]string{key: expiry.Format(at), foreign: foreignValue, "other": foreignValue})
		if len(expiries)+len(malformed) != 2 || len(malformed) > 0 && malformed[0] != foreign {
			t.Fatalf("two expiries gave %v and the malformed %v", expiries, malformed)
		}
		for _, mark := range expiries {
			if mark.Key == key && !mark.At.Equal(at) || mark.At.Before(expiries[0].At) {
				t.Errorf("with one at %s, the annotations are %v", at, expiries)
			}
		}
	})
}
