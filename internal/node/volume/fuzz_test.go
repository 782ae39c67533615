package volume

import (
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func FuzzNoVariableLeadsASubPathOutOfItsVolume(f *testing.F) {
	f.Add("logs/$(A)", "a", "b")
	f.Add("$(A)$(B)/x", ".", ".")
	f.Add("$(A)", "/$(B)", "$$")
	f.Fuzz(func(t *testing.T, expression, a, b string) {
		sub, err := subPathOf(corev1.VolumeMount{SubPathExpr: expression}, map[string]string{"A": a, "B": b})
		if err == nil && expression != "" && !filepath.IsLocal(sub) {
			t.Errorf("it gives %q", sub)
		}
	})
}
