package render

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
)

// defaultGrantMode lets the pod's fsGroup read, and is strict enough for PostgreSQL's key file.
const defaultGrantMode = 0o640

// Granted is a grant together with the container that holds it.
type Granted struct {
	v1alpha1.Grant
	Container string
	Kind      ContainerKind
}

// Grants lists the grants of every container.
func (t *Template) Grants() []Granted {
	var all []Granted
	for container := range t.eachContainer {
		for _, grant := range container.Grants {
			all = append(all, Granted{grant, container.Name, container.Kind})
		}
	}
	return all
}

// ID tells a grant from the others of its instance. No part of it can hold a dot.
func (g Granted) ID() string {
	return g.Container + "." + g.Name
}

// SecretName names the instance's own copy of the grant's content. Each grant has a Secret to
// itself, so that it can be mounted whole and gain a key without the pod's spec changing.
func (g Granted) SecretName(of instance.Instance) string {
	return of.Name + "." + g.ID()
}

// Prepare is nil unless new content must be prepared for.
func (g Granted) Prepare() *v1alpha1.Prepare {
	return orZero(g.Rotation).Prepare
}

// PreparedName names the Secret with the content that has been prepared for. No instance's Secret has three dots.
func (g Granted) PreparedName(workload string) string {
	return workload + "." + g.ID() + ".prepared"
}

// Tolerates is how the grant is rotated.
func (g Granted) Tolerates() v1alpha1.Tolerance {
	return cmp.Or(orZero(g.Rotation).Tolerates, v1alpha1.ToleratesRestart)
}

// Interrupts is true if new content takes the pod out of service.
func (g Granted) Interrupts() bool {
	tolerates := g.Tolerates()
	return tolerates == v1alpha1.ToleratesReplace || g.Kind == KindInit || tolerates == v1alpha1.ToleratesRestart && g.Kind != KindOptional
}

// NamedKeys are the keys that the grant names, and which its source must therefore have.
func (g Granted) NamedKeys() []v1alpha1.Key {
	keys := slices.AppendSeq(g.fileKeys(), maps.Values(g.Env))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// UsesEveryKey reports whether the container gets keys that the grant does not name.
func (g Granted) UsesEveryKey() bool {
	return g.MountPath != "" && len(g.fileKeys()) == 0
}

// Mounts reports whether the container gets this key as a file.
func (g Granted) Mounts(key string) bool {
	return g.UsesEveryKey() || slices.Contains(g.fileKeys(), v1alpha1.Key(key))
}

// Uses reports whether the container gets this key at all.
func (g Granted) Uses(key string) bool {
	return g.UsesEveryKey() || slices.Contains(g.NamedKeys(), v1alpha1.Key(key))
}

// HasScope reports whether a grant from a SecretClass has this scope.
func (g Granted) HasScope(scope v1alpha1.Scope) bool {
	if len(g.Scope) == 0 {
		return scope == v1alpha1.ScopePod || scope == v1alpha1.ScopeService
	}
	return slices.Contains(g.Scope, scope)
}

func (g Granted) fileKeys() []v1alpha1.Key {
	if g.SubPath != "" {
		return []v1alpha1.Key{g.SubPath}
	}
	return slices.Clone(g.Keys)
}

// GrantSecret renders the Secret, still empty, for an instance's copy of a grant's content.
func GrantSecret(workload *v1alpha1.Workload, grant Granted, of instance.Instance) *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: ownedMeta(workload, grant.SecretName(of)), Type: corev1.SecretTypeOpaque}
	secret.Labels[v1alpha1.LabelInstance] = of.Name
	// Its changes are rotations, which restart-on-change must not answer with an eviction.
	secret.Labels[v1alpha1.LabelIgnoreChanges] = "true"
	return secret
}

func grantMount(grant Granted, of instance.Instance) privateMount {
	source := &corev1.SecretVolumeSource{SecretName: grant.SecretName(of), DefaultMode: new(ptr.Deref(grant.Mode, defaultGrantMode))}
	for _, key := range grant.fileKeys() {
		source.Items = append(source.Items, corev1.KeyToPath{Key: string(key), Path: string(key)})
	}
	return privateMount{
		purpose: "grant",
		source:  corev1.VolumeSource{Secret: source},
		mount:   corev1.VolumeMount{MountPath: string(grant.MountPath), SubPath: string(grant.SubPath), ReadOnly: true},
	}
}

func grantEnv(container Container, of instance.Instance) []corev1.EnvVar {
	var env []corev1.EnvVar
	for _, grant := range container.Grants {
		secret := corev1.LocalObjectReference{Name: Granted{Grant: grant, Container: container.Name}.SecretName(of)}
		for _, variable := range sortedKeys(grant.Env) {
			env = append(env, corev1.EnvVar{Name: variable, ValueFrom: &corev1.EnvVarSource{
				SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: secret, Key: string(grant.Env[variable])},
			}})
		}
	}
	return env
}

// PreparedSecret renders the one that PreparedName names, with no data.
func PreparedSecret(workload *v1alpha1.Workload, grant Granted) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: ownedMeta(workload, grant.PreparedName(workload.Name)), Type: corev1.SecretTypeOpaque}
}
