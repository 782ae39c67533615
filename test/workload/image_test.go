package workload

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
	"github.com/podstead/podstead/test/framework/isolate"
)

func (f *fixture) uniqueImage(version string) v1.Image {
	return images.Busybox(f.t, images.Layer(f.t, images.File{Path: "/version", Content: version}, images.File{Path: "/owner", Content: f.Name}))
}

// restartMain asks for it, and waits until main has started again.
func (f *fixture) restartMain() {
	f.t.Helper()
	old := f.containers()["w-0/main"]
	f.edit(`{restarts: [{container: main, at: "` + time.Now().Add(time.Second).UTC().Format(time.RFC3339) + `"}]}`)
	f.Eventually("main to start again", func(context.Context) error {
		if now, exists := f.containers()["w-0/main"]; !exists || now == old {
			return fmt.Errorf("it has not")
		}
		return nil
	})
	f.AwaitWorkload("w")
}

func TestARestartOutlivesADigestThatTheRegistryHasDropped(t *testing.T) {
	f := newFixture(t)
	first := f.uniqueImage("1")
	image := f.Cluster.Registry.Push(t, f.Name+":moving", first)
	f.run(noDrain, `{image: "`+image+`", imagePullPolicy: Always}`)
	f.Cluster.Registry.Push(t, f.Name+":moving", f.uniqueImage("2"))
	tag, err := name.NewTag(image)
	f.check(err)
	digest, err := first.Digest()
	f.check(err)
	f.check(remote.Delete(tag.Digest(digest.String())))

	before := f.containers()
	f.restartMain()
	f.wantRestarted(before, "w-0/main")
	f.wantVersions("2")
}

func TestAnImportedImageRestarts(t *testing.T) {
	if cluster.IsMixed() {
		isolate.Skip(t, "podstead-node has no command that imports an image")
	}
	f := newFixture(t)
	image := "localhost/" + f.Name + ":1"
	if archive := images.DockerArchive(t, image, f.uniqueImage("1")); cluster.IsStock() {
		// This is what `kind load` runs.
		f.Cluster.Run(t, "ctr", "--namespace=k8s.io", "images", "import", "--all-platforms", "--digests", archive)
	} else {
		f.Cluster.Run(t, cluster.Binary(t), "image", "import", archive, "--data-dir", f.Cluster.DataDir)
	}
	f.run(noDrain, `{image: "`+image+`"}`)
	t.Logf("the node calls it %s", cluster.ContainerStatus(f.pod("w-0"), "main").ImageID)
	f.restartMain()
}
