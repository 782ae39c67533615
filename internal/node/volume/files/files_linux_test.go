package files_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	kubevolume "k8s.io/kubernetes/pkg/volume"
	"k8s.io/kubernetes/pkg/volume/configmap"
	"k8s.io/kubernetes/pkg/volume/downwardapi"
	"k8s.io/kubernetes/pkg/volume/secret"
	volumeutil "k8s.io/kubernetes/pkg/volume/util"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/internal/node/volume/files"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func parse[T any](t *testing.T, text string) (value T) {
	t.Helper()
	must(t, yaml.UnmarshalStrict([]byte(text), &value))
	return value
}

func forKubelet(set files.Set) map[string]volumeutil.FileProjection {
	converted := map[string]volumeutil.FileProjection{}
	for name, file := range set {
		converted[name] = volumeutil.FileProjection(file)
	}
	return converted
}

// otherID is an owner that this process may give a file to.
func otherID(own int) *int64 {
	if os.Geteuid() == 0 {
		return new(int64(70))
	}
	return new(int64(own))
}

// listing describes all below dir, with the random name of the current version left out.
func listing(t *testing.T, dir string) map[string]string {
	t.Helper()
	version, _ := os.Readlink(filepath.Join(dir, "..data"))
	all := map[string]string{}
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			data, _ := os.ReadFile(path)
			content = string(data)
		}
		owner, name := info.Sys().(*syscall.Stat_t), strings.TrimPrefix(path, dir)
		if version != "" {
			name, content = strings.Replace(name, version, "VERSION", 1), strings.Replace(content, version, "VERSION", 1)
		}
		all[name] = fmt.Sprintf("%v %d:%d %s", info.Mode(), owner.Uid, owner.Gid, content)
		return nil
	}))
	return all
}

type kubelet struct {
	kubevolume.VolumeHost
	allocatable corev1.ResourceList
}

func (k kubelet) GetNodeAllocatable() (corev1.ResourceList, error) { return k.allocatable, nil }

type mounter struct {
	kubevolume.Mounter
	readOnly bool
}

func (m mounter) GetAttributes() kubevolume.Attributes {
	return kubevolume.Attributes{ReadOnly: m.readOnly}
}

func TestContentIsTheKubelets(t *testing.T) {
	const mode = int32(0o640)
	agree := func(what string, got files.Set, err error, want map[string]volumeutil.FileProjection, wantErr error) {
		t.Helper()
		if (err == nil) != (wantErr == nil) {
			t.Errorf("%s: the error is %v, and the kubelet's %v", what, err, wantErr)
		} else if diff := cmp.Diff(want, forKubelet(got)); diff != "" && err == nil {
			t.Errorf("%s (-kubelet +ours):\n%s", what, diff)
		}
	}
	aSecret := &corev1.Secret{Data: map[string][]byte{"a": []byte("1"), "b": {0}}}
	aConfigMap := &corev1.ConfigMap{Data: map[string]string{"a": "1"}, BinaryData: map[string][]byte{"b": {0}}}
	for _, text := range []string{`[]`, `[{key: a, path: x/z, mode: 256}, {key: b, path: b}]`, `[{key: a, path: a}, {key: absent, path: c}]`} {
		items := parse[[]corev1.KeyToPath](t, text)
		for _, optional := range []bool{false, true} {
			got, err := files.FromSecret(aSecret, items, mode, optional)
			want, wantErr := secret.MakePayload(items, aSecret, new(mode), nil, optional)
			agree(text, got, err, want, wantErr)
			got, err = files.FromConfigMap(aConfigMap, items, mode, optional)
			want, wantErr = configmap.MakePayload(items, aConfigMap, new(mode), nil, optional)
			agree(text, got, err, want, wantErr)
		}
	}

	pod := parse[*corev1.Pod](t, `{metadata: {name: p, labels: {a: b}}, spec: {containers: [{name: c}]}}`)
	node := kubelet{allocatable: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi")}}
	for _, text := range []string{
		`[{path: ./labels, mode: 256, fieldRef: {fieldPath: metadata.labels}}, {path: m, resourceFieldRef: {containerName: c, resource: limits.memory}}]`,
		`[{path: m, resourceFieldRef: {containerName: absent, resource: limits.memory}}]`,
	} {
		items := parse[[]corev1.DownwardAPIVolumeFile](t, text)
		got, err := files.FromPod(pod, items, mode, node.allocatable)
		want, wantErr := downwardapi.CollectData(items, pod, node, new(mode), nil)
		agree(text, got, err, want, wantErr)
	}
}

func TestTheSoleUserIsTheKubelets(t *testing.T) {
	for _, text := range []string{
		`{containers: [{}]}`,
		`{securityContext: {runAsUser: 1}, containers: [{}, {securityContext: {runAsUser: 1}}]}`,
		`{securityContext: {runAsUser: 1}, containers: [{}], initContainers: [{securityContext: {runAsUser: 2}}]}`,
		`{containers: [{securityContext: {runAsUser: 1}}, {}]}`,
	} {
		pod := &corev1.Pod{Spec: parse[corev1.PodSpec](t, text)}
		if diff := cmp.Diff(volumeutil.FsUserFrom(pod), files.SoleUser(pod)); diff != "" {
			t.Errorf("%s (-kubelet +ours):\n%s", text, diff)
		}
	}
}

func TestAVolumeIsLaidOutAsTheKubeletsThroughEveryChange(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	ours, theirs, group := t.TempDir(), t.TempDir(), otherID(os.Getgid())
	pod := parse[*corev1.Pod](t, `{spec: {containers: [{volumeMounts: [{name: v, mountPath: /v}, {name: w, mountPath: /v/in/side}, {name: w, mountPath: /vw}]}]}}`)
	must(t, files.MakeMountPoints(ours, "v", pod), volumeutil.MakeNestedMountpoints("v", theirs, *pod))
	writer, err := volumeutil.NewAtomicWriter(theirs, "")
	must(t, err)

	file := func(text string) files.File { return files.File{Data: []byte(text), Mode: 0o600} }
	owned := files.File{Data: []byte("token"), Mode: 0o400, FsUser: otherID(os.Getuid())}
	var previous string
	for i, step := range []struct {
		set  files.Set
		same bool
	}{
		{set: files.Set{"a": file("1"), "d/e/f": file("2"), "token": owned}},
		{set: files.Set{"a": file("1"), "d/e/f": file("2"), "token": owned}, same: true},
		{set: files.Set{"a": file("1"), "d/e/f": file("3"), "token": owned}},
		{set: files.Set{"a": file("1"), "d/e/f": file("3")}},
		{set: files.Set{"a": file("1"), ".b": file("")}},
		{set: files.Set{}},
	} {
		must(t, files.Write(ours, step.set, func() error { return files.GiveToGroup(ours, group, nil, true) }),
			writer.Write(forKubelet(step.set), func(string) error {
				return kubevolume.NewVolumeOwnership(mounter{readOnly: true}, theirs, group, nil, nil).ChangePermissions()
			}))
		if diff := cmp.Diff(listing(t, theirs), listing(t, ours)); diff != "" {
			t.Errorf("step %d (-kubelet +ours):\n%s", i, diff)
		}
		version, err := os.Readlink(filepath.Join(ours, "..data"))
		if must(t, err); (version == previous) != step.same {
			t.Errorf("step %d went from version %q to %q", i, previous, version)
		}
		previous = version
	}
}

func TestAFailedWriteLeavesTheOldFiles(t *testing.T) {
	dir := t.TempDir()
	must(t, files.Write(dir, files.Set{"a": {Data: []byte("old"), Mode: 0o644}}, func() error { return nil }))
	before := listing(t, dir)
	if err := files.Write(dir, files.Set{"a": {Data: []byte("new")}}, func() error { return syscall.ENOSPC }); err == nil {
		t.Error("the write did not fail")
	}
	if diff := cmp.Diff(before, listing(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestAGroupIsAppliedAsByTheKubelet(t *testing.T) {
	outside := t.TempDir()
	untouched := listing(t, outside)
	for _, policy := range []corev1.PodFSGroupChangePolicy{corev1.FSGroupChangeAlways, corev1.FSGroupChangeOnRootMismatch} {
		ours, theirs, group := t.TempDir(), t.TempDir(), otherID(os.Getgid())
		// The second round meets a top directory that is right already.
		for _, sub := range []string{"first", "second"} {
			for _, dir := range []string{filepath.Join(ours, sub), filepath.Join(theirs, sub)} {
				must(t, os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "file"), nil, 0o400), os.Symlink(outside, filepath.Join(dir, "link")))
			}
			must(t, files.GiveToGroup(ours, group, &policy, false), kubevolume.NewVolumeOwnership(mounter{}, theirs, group, &policy, nil).ChangePermissions())
			if diff := cmp.Diff(listing(t, theirs), listing(t, ours)); diff != "" {
				t.Errorf("%s, %s round (-kubelet +ours):\n%s", policy, sub, diff)
			}
		}
	}
	if diff := cmp.Diff(untouched, listing(t, outside)); diff != "" {
		t.Errorf("a link was followed:\n%s", diff)
	}
}
