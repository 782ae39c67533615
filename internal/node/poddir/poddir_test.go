package poddir

import (
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/runtime"
)

func TestOnlyTheReportedPartOfATerminationMessageIsKept(t *testing.T) {
	dir, want := Of(t.TempDir(), "uid"), strings.Repeat("b", plan.MaxMessage)
	path := dir.TerminationLog("main", 0)
	if err := Write(path, strings.Repeat("a", 1<<20)+want, 0o666); err != nil {
		t.Fatal(err)
	}
	got := dir.TerminationMessage(t.Context(), &corev1.Pod{}, runtime.Container{Name: "main"})
	if kept, err := os.ReadFile(path); got != want || string(kept) != want {
		t.Errorf("it reported %d bytes and kept %d (%v)", len(got), len(kept), err)
	}
}
