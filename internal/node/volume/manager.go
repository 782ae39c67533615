// Package volume makes the volumes of a node's pods and keeps their files current.
//
// All state is in one directory for each pod, so a new Manager takes over where
// the last one stopped:
//
//	UID/memory/NAME        Secret, ConfigMap, downwardAPI and projected files, on one tmpfs
//	UID/empty/NAME         emptyDirs
//	UID/claims/NAME        symbolic links to the claims that have been prepared
//	UID/claims/NAME.in-file  present if that claim is kept in a file, and so must be mounted
//	UID/volume-subpaths/   bind mounts that pin each subPath
package volume

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/record"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/utils/clock"

	"github.com/podstead/podstead/internal/node/certificates"
	"github.com/podstead/podstead/internal/node/keylock"
	"github.com/podstead/podstead/internal/node/tree"
)

const (
	memoryDir = "memory"
	emptyDir  = "empty"
	claimsDir = "claims"
)

// Config is what a Manager needs.
type Config struct {
	// Dir belongs to the Manager alone.
	Dir    string
	Client kubernetes.Interface
	// Allocatable stands in for limits that a pod does not set.
	Allocatable corev1.ResourceList
	// Recorder, if set, is told of failures that no caller sees.
	Recorder record.EventRecorder
	// Wake, if set, is called when a volume that failed SetUp has been filled after all. It must not block.
	Wake func(types.UID)
}

// Manager looks after the volumes of one node. It is safe for concurrent use.
type Manager struct {
	config  Config
	clock   clock.Clock
	watches *watches
	bundles *certificates.Bundles
	issuer  *certificates.Issuer
	ctx     context.Context
	cancel  context.CancelFunc
	// claims are locked by path.
	claims keylock.Set

	mu   sync.Mutex
	pods map[types.UID]*podVolumes
}

// podVolumes are the volumes of one pod.
type podVolumes struct {
	dir string
	// ctx ends when the pod's files are no longer to be followed.
	ctx       context.Context
	cancel    context.CancelFunc
	followers sync.WaitGroup

	mu sync.Mutex
	// paths holds the volumes that are ready, by name.
	paths       map[string]string
	projections map[string]*projection
}

// NewManager returns a Manager. It follows a pod that it finds in Dir from the first SetUp of that pod.
func NewManager(config Config) (*Manager, error) {
	if err := os.MkdirAll(config.Dir, 0o700); err != nil {
		return nil, err
	}
	var err error
	if config.Dir, err = realPath(config.Dir); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	m := &Manager{
		config: config, clock: clock.RealClock{}, watches: newWatches(config.Client),
		ctx: ctx, cancel: cancel, pods: map[types.UID]*podVolumes{},
	}
	m.bundles, m.issuer = certificates.NewBundles(ctx, config.Client), certificates.NewIssuer(ctx, config.Client, clock.RealClock{}, m.warn)
	return m, nil
}

// Close stops following sources. Files and mounts stay for the pods that use them.
func (m *Manager) Close() {
	m.cancel()
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, p := range m.pods {
		p.stop()
	}
}

// SetUp makes every volume that the pod's containers mount, and keeps their files
// following their sources until TearDown. Call it again whenever the pod changes:
// that is cheap, and a volume that is ready never fails it.
func (m *Manager) SetUp(ctx context.Context, pod *corev1.Pod) error {
	p, err := m.volumesOf(pod.UID)
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.ctx.Err(); err != nil {
		return fmt.Errorf("the pod's volumes are no longer looked after: %w", err)
	}
	for _, files := range p.projections {
		files.observe(pod)
	}

	var failures []error
	mounted := mountedVolumes(pod)
	for i := range pod.Spec.Volumes {
		v := &pod.Spec.Volumes[i]
		if !mounted.Has(v.Name) || v.Image != nil || p.paths[v.Name] != "" {
			continue
		}
		path, err := m.setUpVolume(ctx, p, pod, v)
		if err != nil {
			failures = append(failures, fmt.Errorf("volume %q: %w", v.Name, err))
			continue
		}
		p.paths[v.Name] = path
	}
	return errors.Join(failures...)
}

func (m *Manager) setUpVolume(ctx context.Context, p *podVolumes, pod *corev1.Pod, v *corev1.Volume) (string, error) {
	switch {
	case asProjected(v) != nil:
		return m.setUpProjection(ctx, p, pod, v)
	case v.EmptyDir != nil:
		dir := filepath.Join(p.dir, emptyDir, v.Name)
		return dir, setUpEmptyDir(dir, pod, v.EmptyDir, m.config.Allocatable)
	case v.HostPath != nil:
		return v.HostPath.Path, setUpHostPath(v.HostPath)
	case v.PersistentVolumeClaim != nil, v.Ephemeral != nil:
		return m.setUpClaim(ctx, p, pod, v)
	}
	return "", errors.New("this node has no such kind of volume")
}

// TearDown removes a pod's volumes, once its containers have stopped. Claims and host paths are left as they are.
func (m *Manager) TearDown(uid types.UID) error {
	dir, err := m.podDir(uid)
	if err != nil {
		return err
	}
	m.mu.Lock()
	p := m.pods[uid]
	delete(m.pods, uid)
	m.mu.Unlock()
	if p != nil {
		p.stop()
	}
	if err := unmountBelow(dir); err != nil {
		return err
	}
	return tree.Remove(dir)
}

// Pods lists the pods that have anything to tear down.
func (m *Manager) Pods() ([]types.UID, error) {
	dirs, err := os.ReadDir(m.config.Dir)
	var uids []types.UID
	for _, dir := range dirs {
		uids = append(uids, types.UID(dir.Name()))
	}
	return uids, err
}

// UnmountAll leaves a Manager's directory as a reboot would: nothing is mounted, and emptyDirs on disk remain.
func UnmountAll(dir string) error {
	dir, err := realPath(dir)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return unmountBelow(dir)
}

func (m *Manager) volumesOf(uid types.UID) (*podVolumes, error) {
	dir, err := m.podDir(uid)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if p := m.pods[uid]; p != nil {
		return p, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	p := &podVolumes{dir: dir, paths: map[string]string{}, projections: map[string]*projection{}}
	p.ctx, p.cancel = context.WithCancel(m.ctx)
	m.pods[uid] = p
	return p, nil
}

func (m *Manager) podDir(uid types.UID) (string, error) {
	dir := filepath.Join(m.config.Dir, string(uid))
	if filepath.Dir(dir) != m.config.Dir || filepath.Base(dir) != string(uid) {
		return "", fmt.Errorf("%q is not a pod's UID", uid)
	}
	return dir, nil
}

// stop returns once nothing writes to the pod's directory.
func (p *podVolumes) stop() {
	p.cancel()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.followers.Wait()
}

func (m *Manager) warn(pod *corev1.Pod, reason, format string, args ...any) {
	if m.config.Recorder != nil {
		m.config.Recorder.Eventf(pod, corev1.EventTypeWarning, reason, format, args...)
	}
}

func mountedVolumes(pod *corev1.Pod) sets.Set[string] {
	names := sets.New[string]()
	for container := range podutil.ContainerIter(&pod.Spec, podutil.AllContainers) {
		for _, mount := range container.VolumeMounts {
			names.Insert(mount.Name)
		}
	}
	return names
}

func fsGroupOf(pod *corev1.Pod) *int64 {
	if pod.Spec.SecurityContext == nil {
		return nil
	}
	return pod.Spec.SecurityContext.FSGroup
}

// realPath spells a path as the mount table does.
func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}
