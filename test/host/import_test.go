package host

import (
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
)

func TestImportedImagesRunWithNoRegistry(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		load := func(name string, archive func(testing.TB, string, v1.Image) string) {
			image := images.Busybox(t, images.Layer(t, images.File{Path: "/name", Content: name}))
			s.Run(t, cluster.Binary(t), "image", "import", archive(t, "localhost/"+name+":1", image), "--data-dir", s.DataDir)
		}
		load("before-up", images.DockerArchive)
		s.Up(t)
		load("during-up", images.OCIArchive)

		ns := s.Namespace(t)
		for _, name := range []string{"before-up", "during-up"} {
			ns.Apply(`
apiVersion: v1
kind: Pod
metadata: {name: %[1]s}
spec:
  restartPolicy: Never
  containers: [{name: main, image: "localhost/%[1]s:1", imagePullPolicy: Never, command: [cat, /name]}]
`, name)
			ns.AwaitPod(name, cluster.InPhase(corev1.PodSucceeded))
			if got := strings.TrimSpace(ns.Logs(name, "main")); got != name {
				t.Errorf("pod %s ran the image %q", name, got)
			}
		}
	})
}
