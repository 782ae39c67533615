// Package untranslated keeps kubectl's packages from loading their translations as they are initialised, which takes
// 15 ms, unless kubectl is to run. Go initialises it before them, since its import path sorts before theirs.
package untranslated

import (
	"os"
	"slices"

	"k8s.io/kubectl/pkg/util/i18n"
)

func init() {
	if !slices.Contains(os.Args, "kubectl") {
		// This fails only once they are loaded, and then nothing is left to save.
		_ = i18n.SetLoadTranslationsFunc(func() error { return nil })
	}
}
