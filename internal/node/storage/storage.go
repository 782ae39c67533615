// Package storage provisions volumes on the node's own disk: for each claim, a filesystem of its size or a plain directory.
package storage

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/record"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/klog/v2"
	"k8s.io/utils/ptr"
)

const (
	// ClassName is the name of the default class.
	ClassName = "local"
	// DirectoryClassName is the name of the class whose volumes are plain directories.
	DirectoryClassName = "local-directory"
	// Provisioner is what a StorageClass names to be served by Run.
	Provisioner = "podstead.dev/local"

	// nodeAnnotation names the node that holds a volume's directory.
	nodeAnnotation = "podstead.dev/node"
	// finalizer keeps a volume that is deleted before its claim until its reclaim policy has been carried out.
	finalizer = "podstead.dev/local-volume"

	workers = 4
	// retryLimit is the longest that a claim waits after space has been freed.
	retryLimit = 10 * time.Second
	// recheckInterval is how often each file is checked for holes.
	recheckInterval = time.Minute
)

// Config is what Run needs.
type Config struct {
	// Client has the permissions of Rules.
	Client   kubernetes.Interface
	NodeName string
	// Dir holds the claims' data.
	Dir string
	// DefaultBackend serves the classes that name none, and is File if empty. Only Podstead's node can use a File.
	DefaultBackend Backend
	// UsesFile, if set, is called before a File is made and when one is seen, until it has succeeded.
	UsesFile func() error
}

// Class returns the default StorageClass.
func Class() *storagev1.StorageClass {
	return &storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{
			Name:        ClassName,
			Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"},
		},
		Provisioner:          Provisioner,
		ReclaimPolicy:        ptr.To(corev1.PersistentVolumeReclaimDelete),
		VolumeBindingMode:    ptr.To(storagev1.VolumeBindingWaitForFirstConsumer),
		AllowVolumeExpansion: new(true),
	}
}

// DirectoryClass returns the StorageClass whose volumes are plain directories.
func DirectoryClass() *storagev1.StorageClass {
	class := Class()
	class.ObjectMeta = metav1.ObjectMeta{Name: DirectoryClassName}
	class.Parameters = map[string]string{backendParameter: string(Directory)}
	return class
}

// Rules returns the cluster-wide permissions that Run needs.
func Rules() []rbacv1.PolicyRule {
	rule := func(group, resource string, verbs ...string) rbacv1.PolicyRule {
		return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: verbs}
	}
	return []rbacv1.PolicyRule{
		rule("", "persistentvolumes", "get", "list", "watch", "create", "update", "delete"),
		rule("", "persistentvolumeclaims", "get", "list", "watch"),
		rule("", "persistentvolumeclaims/status", "update"),
		rule("", "nodes", "get"),
		rule("", "events", "create", "patch"),
		rule(storagev1.GroupName, "storageclasses", "get"),
	}
}

// provisioner uses its caches only to learn what deserves a look. It acts on fresh reads.
type provisioner struct {
	Config
	core    typedcorev1.CoreV1Interface
	claims  corelisters.PersistentVolumeClaimLister
	volumes corelisters.PersistentVolumeLister
	events  record.EventRecorder
	// queue holds claims, volumes, which have no namespace, and sweepKey.
	queue workqueue.TypedRateLimitingInterface[cache.ObjectName]
	// provisioning is held for reading while a directory is without its volume.
	provisioning sync.RWMutex
}

var sweepKey = cache.ObjectName{}

// Run provisions, expands and reclaims the node's volumes until ctx ends.
func Run(ctx context.Context, config Config) error {
	if config.UsesFile == nil {
		config.UsesFile = func() error { return nil }
	}
	config.UsesFile = untilItSucceeds(config.UsesFile)
	var err error
	if config.Dir, err = filepath.Abs(config.Dir); err != nil {
		return err
	}
	// Each volume is open to any user of its pod, so this is what keeps the host's users out.
	if err := os.MkdirAll(config.Dir, 0o700); err != nil {
		return fmt.Errorf("creating the directory for claims: %w", err)
	}
	broadcaster := record.NewBroadcaster(record.WithContext(ctx))
	defer broadcaster.Shutdown()
	broadcaster.StartRecordingToSink(&typedcorev1.EventSinkImpl{Interface: config.Client.CoreV1().Events("")})

	claims := coreinformers.NewPersistentVolumeClaimInformer(config.Client, metav1.NamespaceAll, 0, nil)
	volumes := coreinformers.NewPersistentVolumeInformer(config.Client, 0, nil)
	p := &provisioner{
		Config:  config,
		core:    config.Client.CoreV1(),
		claims:  corelisters.NewPersistentVolumeClaimLister(claims.GetIndexer()),
		volumes: corelisters.NewPersistentVolumeLister(volumes.GetIndexer()),
		events:  broadcaster.NewRecorder(scheme.Scheme, corev1.EventSource{Component: Provisioner, Host: config.NodeName}),
	}

	var running sync.WaitGroup
	defer running.Wait()
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[cache.ObjectName](20*time.Millisecond, retryLimit))
	p.queue = queue
	defer queue.ShutDown()
	enqueue := func(object any) {
		if name, err := cache.ObjectToName(object); err == nil {
			queue.Add(name)
		}
	}
	handler := cache.ResourceEventHandlerFuncs{AddFunc: enqueue, UpdateFunc: func(_, object any) { enqueue(object) }}
	if _, err := volumes.AddEventHandler(handler); err != nil {
		return err
	}
	handler.DeleteFunc = func(any) { queue.Add(sweepKey) }
	if _, err := claims.AddEventHandler(handler); err != nil {
		return err
	}
	// They are not waited for: one that is backing off outlasts ctx.
	go claims.RunWithContext(ctx)
	go volumes.RunWithContext(ctx)
	if !cache.WaitFor(ctx, "", claims.HasSyncedChecker(), volumes.HasSyncedChecker()) {
		return nil
	}
	if err := p.sweep(ctx); err != nil {
		klog.ErrorS(err, "Looking for directories that never became volumes")
	}
	for range workers {
		running.Go(func() { p.work(ctx) })
	}
	<-ctx.Done()
	return nil
}

func untilItSucceeds(f func() error) func() error {
	var mu sync.Mutex
	var succeeded bool
	return func() (err error) {
		mu.Lock()
		defer mu.Unlock()
		if !succeeded {
			err = f()
			succeeded = err == nil
		}
		return err
	}
}

func (p *provisioner) work(ctx context.Context) {
	for {
		name, closed := p.queue.Get()
		if closed {
			return
		}
		if err := p.sync(ctx, name); err != nil && ctx.Err() == nil {
			klog.V(2).InfoS("Will try again", "object", name, "err", err)
			p.queue.AddRateLimited(name)
		} else {
			p.queue.Forget(name)
		}
		p.queue.Done(name)
	}
}

func (p *provisioner) sync(ctx context.Context, name cache.ObjectName) error {
	switch {
	case ctx.Err() != nil:
		return nil
	case name == sweepKey:
		return p.sweep(ctx)
	case name.Namespace == "":
		return p.syncVolume(ctx, name)
	}
	return p.syncClaim(ctx, name)
}
