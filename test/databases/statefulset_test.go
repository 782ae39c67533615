package databases

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
)

// statefulSet runs an example's containers, scripts and hooks on its claims, with no operator.
type statefulSet struct {
	*fixture
	pods []string
}

func (f *fixture) becomeStatefulSet() *statefulSet {
	s, pod := &statefulSet{f, f.instances()}, f.pod(f.instance(0))
	labels := map[string]string{"app": f.name, v1alpha1.LabelWorkload: f.name}
	set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: f.name}, Spec: appsv1.StatefulSetSpec{
		Replicas: new(int32(len(s.pods))), ServiceName: pod.Spec.Subdomain, PodManagementPolicy: appsv1.ParallelPodManagement,
		Selector:             &metav1.LabelSelector{MatchLabels: labels},
		Template:             corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: pod.Spec},
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: f.claimOf(pod.Name).Spec}},
	}}
	spec := &set.Spec.Template.Spec
	spec.NodeName, spec.Hostname, spec.ReadinessGates, spec.TopologySpreadConstraints = "", "", nil, nil
	spec.Volumes = slices.DeleteFunc(spec.Volumes, func(volume corev1.Volume) bool { return volume.PersistentVolumeClaim != nil })
	for _, volume := range spec.Volumes {
		if volume.Secret != nil {
			s.shareSecret(spec, volume)
		}
	}

	f.Delete(f.name, &v1alpha1.Workload{})
	f.AwaitPods()
	f.Apply(`{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: %s}}}`, spec.Subdomain, f.name)
	check(f.t, f.Client().Create(f.t.Context(), set))
	s.settle()
	return s
}

// shareSecret puts all instances' copies of a grant in one Secret, from which each pod mounts its own directory.
func (s *statefulSet) shareSecret(spec *corev1.PodSpec, volume corev1.Volume) {
	suffix := strings.TrimPrefix(volume.Secret.SecretName, s.pods[0])
	shared := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "shared" + suffix}, Data: map[string][]byte{}}
	for _, pod := range s.pods {
		var own corev1.Secret
		check(s.t, s.Get(s.t.Context(), pod+suffix, &own))
		for key, value := range own.Data {
			shared.Data[pod+key] = value
			volume.Secret.Items = append(volume.Secret.Items, corev1.KeyToPath{Key: pod + key, Path: pod + "/" + key})
		}
	}
	check(s.t, s.Client().Create(s.t.Context(), shared))
	volume.Secret.SecretName = shared.Name
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		if i := slices.IndexFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool { return mount.Name == volume.Name }); i >= 0 {
			container.VolumeMounts[i].SubPathExpr = "$(POD)"
		}
	}
}

// plainService returns the address of one that selects the StatefulSet's ready pods, narrowed by labels in YAML.
func (f *fixture) plainService(port int, labels string) string {
	f.Apply(`{apiVersion: v1, kind: Service, metadata: {name: plain}, spec: {ports: [{port: %d}], selector: {app: %s, %s}}}`, port, f.name, labels)
	return f.clusterIP("plain")
}

func (s *statefulSet) ips() map[string]string {
	ips := map[string]string{}
	for _, pod := range s.pods {
		ips[pod] = s.ip(pod)
	}
	return ips
}

func (s *statefulSet) settle() {
	s.t.Helper()
	s.Eventually("the StatefulSet to be ready", func(ctx context.Context) error {
		var set appsv1.StatefulSet
		if err := s.Get(ctx, s.name, &set); err != nil {
			return err
		}
		if status := set.Status; status.ObservedGeneration < set.Generation || int(min(status.UpdatedReplicas, status.ReadyReplicas)) < len(s.pods) {
			return fmt.Errorf("its status is %+v", status)
		}
		return nil
	})
	// Ready does not mean that the followers could take over.
	time.Sleep(12 * time.Second)
}

func (s *statefulSet) rollOut() {
	var set appsv1.StatefulSet
	check(s.t, s.Get(s.t.Context(), s.name, &set))
	patch, image := client.MergeFrom(set.DeepCopy()), s.newImage()
	for _, containers := range [][]corev1.Container{set.Spec.Template.Spec.InitContainers, set.Spec.Template.Spec.Containers} {
		for i := range containers {
			containers[i].Image = image
		}
	}
	check(s.t, s.Client().Patch(s.t.Context(), &set, patch))
	s.settle()
}
