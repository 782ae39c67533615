package simulation

import (
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/workload"
	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/test/framework/model"
)

const (
	maxReplicas = 4
	// sourceKey is the one key of every source. Its value is the container that it is for, the instance or "any", and a number.
	sourceKey = "key"
)

// scenario is one seed: a Workload, its neighbours, and what happens to them.
type scenario struct {
	*world
	checker *checker
	// theirs holds what belongs to another owner, and nameConflicts those of them that have a name which the Workload may want.
	theirs        map[types.UID]bool
	nameConflicts []model.Object
	// latest holds the value of each source, by name.
	latest  map[string]string
	changes int
	// badSuffix is added to each new value.
	badSuffix string
	// expiring is set if some grant is of a certificate or token.
	expiring bool

	// longFault, if set, is a fault that takes longer than a disturbance. While focus is set, that is the only disturbance.
	longFault, focus func()
	// disturbance, if set, takes the place of the usual ones.
	disturbance func()
	// lostNode is the one that is lost now, if any.
	lostNode string
	// plain is set if there are pods that no Workload made.
	plain bool
	// moreReplicas are added to each number of them.
	moreReplicas int32
}

var baseSpec = sync.OnceValue(func() *v1alpha1.WorkloadSpec {
	spec := &v1alpha1.WorkloadSpec{}
	return must(spec, yaml.UnmarshalStrict([]byte(`{image: "app:1", memory: 1Gi, cpu: 1, provides: {db: 5432}, probes: {readiness: {tcpSocket: {port: db}}},
		volumes: [{name: data, size: 1Gi}], sidecars: [{name: side, image: "side:1", memory: 8Mi, cpu: 1m}],
		pod: {labels: {app: w}}, rollout: {}, service: {}, volumeRetention: {}}`), spec))
})

func newEmptyScenario(seed uint64, tracing bool) *scenario {
	s := &scenario{world: newWorld(seed, epoch), theirs: map[types.UID]bool{}, latest: map[string]string{}}
	s.tracing, s.checker = tracing, newChecker(s)
	s.operator.audit.differs = func(how string) {
		s.checker.fail(parksRightly, "leaving out parked instances changes the plan:\n%s", how)
	}
	return s
}

// newScenario gives each seed only some of the features, which finds more than giving all to each.
func newScenario(seed uint64, tracing bool, moreReplicas int32) *scenario {
	s := newEmptyScenario(seed, tracing)
	s.moreReplicas, s.operator.cache.watchesNodes = moreReplicas, moreReplicas > 0
	s.OldKubelet, s.Distroless = s.chance(15), s.chance(20)
	s.operator.fullReadRatio = int(seed%2) * workload.DefaultFullReadRatio
	s.operator.faultRate, s.operator.interfere = pick(s.world, 3, 10, 20), s.interfere
	s.neighbour(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
	for _, node := range nodes {
		s.neighbour(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node}})
	}
	s.neighbour(&corev1.ConfigMap{ObjectMeta: named("other-owner")})

	spec := baseSpec().DeepCopy()
	spec.Replicas = new(pick[int32](s.world, 2, 3, 3) + moreReplicas)
	spec.Rollout = &v1alpha1.Rollout{
		MaxUnavailable:          new(intstr.FromInt32(pick[int32](s.world, 1, 1, 2))),
		MinReadySeconds:         pick[int32](s.world, 0, 0, 3),
		DrainSeconds:            new(pick[int32](s.world, 0, 2)),
		ProgressDeadlineSeconds: new(pick[int32](s.world, 10, 600)),
		InPlace:                 new(s.chance(85)),
		StartOrder:              pick(s.world, v1alpha1.Parallel, v1alpha1.Parallel, v1alpha1.Parallel, v1alpha1.Ordered),
	}
	spec.VolumeRetention = &v1alpha1.VolumeRetention{WhenScaled: s.retention(), WhenDeleted: s.retention()}
	spec.Service = &v1alpha1.Service{PerInstance: s.chance(10), PublishNotReadyAddresses: s.chance(10)}
	spec.Sidecars[0].Essential = s.chance(20)
	if s.chance(10) {
		spec.Instances = []v1alpha1.InstanceTemplate{{Name: "big", CPU: new(resource.MustParse("2"))}}
	}
	if s.chance(55) {
		spec.Pod.DisruptionBudget = s.someBudget()
	} else if s.chance(30) {
		s.neighbour(&policyv1.PodDisruptionBudget{ObjectMeta: named("theirs"), Spec: policyv1.PodDisruptionBudgetSpec{
			MaxUnavailable: new(intstr.FromInt32(1)), Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "w"}},
		}})
	}
	// The grants have one name and one path, so that only their containers tell them apart.
	kind, granted := s.random.IntN(grantKinds), s.chance(55)
	switch roll := s.random.IntN(100); {
	case roll < 10:
		s.longFault = s.crashLate
	case roll < 14:
		s.longFault, kind, granted = s.outlastCredentials, pick(s.world, certificateGrant, tokenGrant), true
	case roll < 24:
		s.longFault = s.restore
		if s.chance(40) {
			kind, granted = pick(s.world, certificateGrant, tokenGrant), true
		}
	case roll < 27:
		s.longFault, kind, granted = s.rotateAuthority, certificateGrant, true
	case roll < 30:
		s.longFault, kind, granted = s.hangCommand, reloadGrant, true
	case roll < 54:
		s.takeName()
	}
	s.watchers, s.operator.commands.hangs = append(s.watchers, s.fillVolumes), pick(s.world, 0, 30)
	if s.chance(10) {
		s.addPlainPods()
	}
	if s.longFault == nil && s.chance(8) {
		spec.Pod.Labels[v1alpha1.LabelRestartOnChange], spec.Pod.ExtraVolumes = "true", []corev1.Volume{s.watchedVolume()}
	}
	if granted {
		spec.Grants = s.someGrant(v1alpha1.MainContainer, kind)
		if s.chance(50) {
			spec.Sidecars[0].Grants = s.someGrant("side", s.random.IntN(grantKinds))
		}
	}
	if s.chance(40) {
		s.watchers = append(s.watchers, s.raceForBudget)
	}
	s.say("the spec is %s", lazyJSON{spec})
	must(s.Create(&v1alpha1.Workload{ObjectMeta: named(name), Spec: *spec}, model.Options{}))
	return s
}

func named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

func (s *scenario) neighbour(object model.Object) {
	s.as(byNeighbour, func() { s.theirs[must(s.Create(object, model.Options{})).GetUID()] = true })
}

func (s *scenario) retention() v1alpha1.Retention {
	return pick(s.world, v1alpha1.Retain, v1alpha1.Delete)
}

func (s *scenario) someBudget() *v1alpha1.DisruptionBudget {
	return pick(s.world,
		&v1alpha1.DisruptionBudget{MaxUnavailable: new(intstr.FromInt32(1))},
		&v1alpha1.DisruptionBudget{MaxUnavailable: new(intstr.FromInt32(1))},
		&v1alpha1.DisruptionBudget{MaxUnavailable: new(intstr.FromString("50%"))},
		&v1alpha1.DisruptionBudget{MinAvailable: new(intstr.FromInt32(2))})
}

// The kinds of grant that have no name here mount a whole Secret.
const (
	certificateGrant = iota
	tokenGrant
	searchGrant
	subPathGrant
	lastEnvGrant = 5
	reloadGrant  = 9
	grantKinds   = 10
)

func (s *scenario) someGrant(container string, kind int) []v1alpha1.Grant {
	reload := &v1alpha1.Rotation{Tolerates: v1alpha1.ToleratesReload, Command: []string{reloadCommand}}
	grant := v1alpha1.Grant{Name: "g", MountPath: "/g", Rotation: pick(s.world, nil, nil, &v1alpha1.Rotation{Tolerates: v1alpha1.ToleratesReplace}, reload)}
	if kind == reloadGrant {
		grant.Rotation = reload
	}
	switch kind {
	case certificateGrant:
		grant.SecretClass, grant.Lifetime = tlsClass, &metav1.Duration{Duration: 40 * time.Minute}
		s.expiring = true
		s.addAuthority()
	case tokenGrant:
		grant.ServiceAccount = v1alpha1.ObjectName(container)
		s.expiring = true
		s.neighbour(&corev1.ServiceAccount{ObjectMeta: named(container)})
		if roots := (&corev1.ConfigMap{ObjectMeta: named("kube-root-ca.crt"), Data: map[string]string{pki.RootsKey: "roots"}}); s.Current(roots) == nil {
			s.neighbour(roots)
		}
	case searchGrant:
		grant.SecretClass = v1alpha1.ObjectName(container)
		s.addSearch(container)
	default:
		grant.Secret = v1alpha1.ObjectName(container)
		s.setSource(container, "")
		s.setConfigMap(container)
		if kind == subPathGrant {
			grant.SubPath, grant.Rotation = sourceKey, nil
		} else if kind <= lastEnvGrant {
			grant.MountPath, grant.Env, grant.Rotation = "", map[string]v1alpha1.Key{"G": sourceKey}, nil
		}
	}
	return []v1alpha1.Grant{grant}
}

// addSearch makes a class that has one Secret for w-0, and one for all others.
func (s *scenario) addSearch(container string) {
	s.neighbour(&v1alpha1.SecretClass{
		ObjectMeta: metav1.ObjectMeta{Name: container},
		Spec:       v1alpha1.SecretClassSpec{AllowedNamespaces: &metav1.LabelSelector{}, K8sSearch: &v1alpha1.K8sSearch{}},
	})
	s.setSource(container, "")
	s.setSource(container, "w-0")
}

// setSource gives new content to the Secret for a container of one instance or, with none, of any.
func (s *scenario) setSource(container, instance string) {
	secret := &corev1.Secret{ObjectMeta: named(container + instance)}
	secret.Labels = map[string]string{v1alpha1.LabelClass: container}
	if instance == "" {
		instance = anyInstance
	} else {
		secret.Labels[v1alpha1.LabelScopePod] = instance
	}
	secret.Data = map[string][]byte{sourceKey: []byte(s.nextValue(secret.Name, container, instance))}
	s.save(secret)
}

func (s *scenario) setConfigMap(container string) {
	configMap := &corev1.ConfigMap{ObjectMeta: named(container + "-config")}
	configMap.Data = map[string]string{sourceKey: s.nextValue(configMap.Name, container, anyInstance)}
	s.save(configMap)
}

func (s *scenario) nextValue(source, container, instance string) string {
	s.changes++
	s.latest[source] = fmt.Sprint(container, " ", instance, " ", s.changes, s.badSuffix)
	return s.latest[source]
}

func (s *scenario) save(source model.Object) {
	if s.Current(source) == nil {
		s.neighbour(source)
	} else {
		must(s.Update(source, model.Options{}))
	}
}

// takeName takes a name that the Workload may want, with an object that has either no labels, or the Workload's and another controller.
func (s *scenario) takeName() {
	ordinal := s.random.IntN(maxReplicas)
	instance := fmt.Sprint("w-", ordinal)
	conflicting := pick[model.Object](s.world,
		&corev1.Pod{ObjectMeta: named(instance), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "theirs", Image: "theirs"}}}},
		&corev1.PersistentVolumeClaim{ObjectMeta: named("data-" + instance), Spec: corev1.PersistentVolumeClaimSpec{
			Resources: corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
		}},
		&corev1.Secret{ObjectMeta: named(instance + ".main.g"), Data: map[string][]byte{sourceKey: []byte("theirs any 0")}},
		&corev1.Service{ObjectMeta: named(pick(s.world, name, instance))})
	if s.chance(70) {
		conflicting.SetLabels(map[string]string{v1alpha1.LabelWorkload: name, v1alpha1.LabelInstance: instance, v1alpha1.LabelOrdinal: fmt.Sprint(ordinal)})
		conflicting.SetOwnerReferences(s.otherOwner())
	}
	s.neighbour(conflicting)
	s.nameConflicts = append(s.nameConflicts, conflicting)
}

func (s *scenario) otherOwner() []metav1.OwnerReference {
	return []metav1.OwnerReference{*metav1.NewControllerRef(s.Get("ConfigMap", namespace, "other-owner"), corev1.SchemeGroupVersion.WithKind("ConfigMap"))}
}

// pods are the Workload's instances.
func (s *scenario) pods() (pods []*corev1.Pod) {
	for _, pod := range s.instancePods() {
		if !s.theirs[pod.UID] {
			pods = append(pods, pod)
		}
	}
	return pods
}
