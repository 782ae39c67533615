package volume

import corev1 "k8s.io/api/core/v1"

// asProjected puts all four kinds of volume whose files come from the API server
// in their most general form. It returns nil for any other kind.
func asProjected(v *corev1.Volume) *corev1.ProjectedVolumeSource {
	one := func(mode *int32, user *int64, source corev1.VolumeProjection) *corev1.ProjectedVolumeSource {
		return &corev1.ProjectedVolumeSource{DefaultMode: mode, DefaultUser: user, Sources: []corev1.VolumeProjection{source}}
	}
	switch {
	case v.Secret != nil:
		return one(v.Secret.DefaultMode, v.Secret.DefaultUser, corev1.VolumeProjection{Secret: &corev1.SecretProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: v.Secret.SecretName}, Items: v.Secret.Items, Optional: v.Secret.Optional,
		}})
	case v.ConfigMap != nil:
		return one(v.ConfigMap.DefaultMode, v.ConfigMap.DefaultUser, corev1.VolumeProjection{ConfigMap: &corev1.ConfigMapProjection{
			LocalObjectReference: v.ConfigMap.LocalObjectReference, Items: v.ConfigMap.Items, Optional: v.ConfigMap.Optional,
		}})
	case v.DownwardAPI != nil:
		return one(v.DownwardAPI.DefaultMode, v.DownwardAPI.DefaultUser, corev1.VolumeProjection{
			DownwardAPI: &corev1.DownwardAPIProjection{Items: v.DownwardAPI.Items},
		})
	}
	return v.Projected
}
