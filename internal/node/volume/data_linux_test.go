package volume

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/node/tree"
)

// claim binds a claim named "data" to a volume with these further fields.
func (f *fixture) claim(source string) {
	f.t.Helper()
	f.Apply(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: %[1]s}, spec: {%[2]s, capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce],
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: any, operator: DoesNotExist}]}]}}, claimRef: {namespace: %[1]s, name: data}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: "", accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`,
		f.Name, source)
}

const claimVolume = `volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]`

func TestFSGroupIsAppliedOnceAndByPolicy(t *testing.T) {
	f := newFixture(t)
	data := t.TempDir()
	file := data + "/file"
	write(t, file)
	f.claim(fmt.Sprintf("local: {path: %q}", data))
	pod := func(name, policy string) *corev1.Pod {
		return f.pod(name, secretMount, claimVolume+", securityContext: {fsGroup: 70, fsGroupChangePolicy: "+policy+"}")
	}
	first, sharer, lazy, eager := pod("first", "Always"), pod("sharer", "Always"), pod("lazy", "OnRootMismatch"), pod("eager", "Always")

	if got := f.start(first)["/v"]; got != data {
		t.Errorf("the claim is at %s", got)
	}
	wantOwner(t, file, "660 0:70")
	check(t, os.Chmod(file, 0o600))
	f.restart()
	f.start(first)
	f.start(sharer)
	wantOwner(t, file, "600 0:70")

	check(t, errors.Join(f.manager.TearDown(first.UID), f.manager.TearDown(sharer.UID)))
	f.start(lazy)
	wantOwner(t, file, "600 0:70")
	check(t, f.manager.TearDown(lazy.UID))
	f.start(eager)
	wantOwner(t, file, "660 0:70")
}

func TestAClaimsMissingDirectoryIsNotMadeAnew(t *testing.T) {
	f := newFixture(t)
	data := t.TempDir()
	f.claim(fmt.Sprintf("local: {path: %q}", data))
	pod := f.pod("p", secretMount, claimVolume)
	f.start(pod)
	f.restart()
	check(t, os.Remove(data))
	wantError(t, f.manager.SetUp(t.Context(), pod), "no such file")
	wantFile(t, data, absent)
}

func TestHostPathsAreCheckedAndNeverRegrouped(t *testing.T) {
	f := newFixture(t)
	host := t.TempDir()
	write(t, host+"/file")
	f.claim(fmt.Sprintf("hostPath: {path: %q, type: DirectoryOrCreate}", host+"/claim"))
	pod := f.pod("p", secretMount, `securityContext: {fsGroup: 70}, volumes: [{name: v, persistentVolumeClaim: {claimName: data, readOnly: true}}]`)
	wantOwner(t, f.start(pod)["/v"], "755 0:0")
	if !must(f.mounts(pod, nil))[0].ReadOnly {
		t.Error("a read-only claim is writable")
	}

	for _, c := range []struct {
		path string
		kind corev1.HostPathType
		want string
	}{
		{host + "/file", "File", ""}, {host + "/file", "", ""}, {"/dev/null", "CharDevice", ""}, {host + "/new", "FileOrCreate", ""}, {host + "/new", "File", ""},
		{host + "/file", "DirectoryOrCreate", "not of hostPath.type"}, {"/dev/null", "BlockDevice", "not of hostPath.type"},
		{host + "/none", "Directory", "no such file"}, {host + "/none/file", "FileOrCreate", "no such file"},
	} {
		if err := setUpHostPath(&corev1.HostPathVolumeSource{Path: c.path, Type: &c.kind}); c.want != "" {
			wantError(t, err, c.want)
		} else if err != nil {
			t.Errorf("%s as %s: %v", c.path, c.kind, err)
		}
	}
}

func TestEmptyDirs(t *testing.T) {
	f := newFixture(t)
	pod := f.pod("p", `[{name: disk, mountPath: /disk}, {name: small, mountPath: /small}, {name: huge, mountPath: /huge}]`, `securityContext: {fsGroup: 70}, volumes: [
  {name: disk, emptyDir: {sizeLimit: 1Mi}}, {name: small, emptyDir: {medium: Memory, sizeLimit: 1Mi}}, {name: huge, emptyDir: {medium: Memory, sizeLimit: 10E}}]`)
	paths := f.start(pod)
	wantOwner(t, paths["/disk"], "2777 0:70")
	wantOwner(t, paths["/small"], "3777 0:70")
	for path, want := range map[string]uint64{"/small": 1 << 20, "/huge": 1 << 30} {
		var filesystem unix.Statfs_t
		if check(t, unix.Statfs(paths[path], &filesystem)); filesystem.Blocks*uint64(filesystem.Bsize) != want {
			t.Errorf("%s has %d blocks of %d bytes", path, filesystem.Blocks, filesystem.Bsize)
		}
	}

	write(t, paths["/disk"]+"/file")
	write(t, paths["/small"]+"/file")
	f.restart()
	wantFile(t, f.start(pod)["/small"]+"/file", "data")
	f.manager.Close()
	check(t, UnmountAll(f.config.Dir))
	f.restart()
	wantFile(t, f.start(pod)["/disk"]+"/file", "data")
	wantFile(t, paths["/small"]+"/file", absent)

	if why := f.manager.OverLimit(pod); why != "" {
		t.Error(why)
	}
	check(t, os.WriteFile(paths["/disk"]+"/big", make([]byte, 2<<20), 0o600))
	if f.manager.OverLimit(pod) == "" {
		t.Error("2 MiB fit a sizeLimit of 1 MiB")
	}
}

func TestSubPathsStayInsideTheirVolume(t *testing.T) {
	f := newFixture(t)
	pod := f.pod("p", `[{name: v, mountPath: /all}, {name: v, mountPath: /part, subPathExpr: "logs/$(NAME)"}]`, `securityContext: {fsGroup: 70}, volumes: [{name: v, emptyDir: {}}]`)
	paths := f.start(pod)
	write(t, paths["/part"]+"/file")
	wantFile(t, paths["/all"]+"/logs/expanded/file", "data")
	wantOwner(t, paths["/part"], "2777 0:70")

	outside := t.TempDir()
	check(t, os.Symlink(outside, paths["/all"]+"/logs/door"))
	for name, want := range map[string]string{"": "needs a value for NAME", "../..": "without '..'", "door": "not within volume path", "door/new": "outside of allowed base"} {
		_, err := f.mounts(pod, map[string]string{"NAME": name})
		wantError(t, err, want)
	}
	wantFile(t, outside+"/new", absent)
}

func TestTearDownNeverDeletesThroughAMount(t *testing.T) {
	f := newFixture(t)
	// The host's root is usually shared, so that unmounting a copy can unmount the original.
	host := t.TempDir()
	check(t, errors.Join(unix.Mount(host, host, "", unix.MS_BIND, ""), unix.Mount("", host, "", unix.MS_SHARED, "")))
	t.Cleanup(func() { check(t, unix.Unmount(host, unix.MNT_DETACH)) })
	write(t, host+"/sub/file")
	f.claim(fmt.Sprintf("local: {path: %q}", host))
	pod := f.pod("p", `[{name: v, mountPath: /sub, subPath: sub}, {name: e, mountPath: /e}]`,
		`volumes: [{name: v, persistentVolumeClaim: {claimName: data}}, {name: e, emptyDir: {}}]`)
	paths := f.start(pod)

	check(t, errors.Join(os.Mkdir(host+"/sub/disk", 0o700), unix.Mount("tmpfs", host+"/sub/disk", "tmpfs", 0, "")))
	write(t, host+"/sub/disk/file")
	wantFile(t, paths["/sub"]+"/disk/file", "data")
	check(t, errors.Join(os.Symlink(host, paths["/e"]+"/link"), os.Mkdir(paths["/e"]+"/bound", 0o700)))
	for range 2 {
		other := t.TempDir()
		write(t, other+"/file")
		check(t, unix.Mount(other, paths["/e"]+"/bound", "", unix.MS_BIND, ""))
		defer wantFile(t, other+"/file", "data")
	}

	if err := tree.Remove(filepath.Join(f.config.Dir, string(pod.UID))); !errors.Is(err, unix.EBUSY) {
		t.Errorf("removing without unmounting gave %v", err)
	}
	f.restart()
	if diff := cmp.Diff([]types.UID{pod.UID}, must(f.manager.Pods())); diff != "" {
		t.Error(diff)
	}
	for range 2 {
		check(t, f.manager.TearDown(pod.UID))
	}
	if pods := must(f.manager.Pods()); len(pods)+f.mountCount() != 0 {
		t.Errorf("left behind: pods %v, %d mounts", pods, f.mountCount())
	}
	wantFile(t, host+"/sub/file", "data")
	wantFile(t, host+"/sub/disk/file", "data")
	for _, uid := range []types.UID{"", ".", "..", "a/b"} {
		wantError(t, f.manager.TearDown(uid), "not a pod's UID")
	}
}
