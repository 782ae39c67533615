package podfit

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Illumos is the system of a node that runs zones. It is a value of the label kubernetes.io/os
// only: the API server takes nothing but linux and windows in a pod's spec.os.
const Illumos corev1.OSName = "illumos"

// Zones describes the runtime that makes each pod an illumos zone.
func Zones() Runtime {
	lacks := map[string]string{}
	for structName, f := range zoneFields {
		for names, why := range f.refused {
			for name := range strings.FieldsSeq(names) {
				lacks[structName+"."+name] = why
			}
		}
	}
	return Runtime{OS: Illumos, Zone: true, Lacks: lacks}
}

// zoneFields sorts once more the honoured fields of those structs that a runtime reads.
// zone.go refuses values of the fields that are honoured here.
var zoneFields = map[string]fields{
	"PodSpec": {
		honoured: `activeDeadlineSeconds containers dnsConfig dnsPolicy enableServiceLinks hostAliases hostUsers hostname
			hostnameOverride imagePullSecrets initContainers nodeName os overhead readinessGates resources restartPolicy
			runtimeClassName securityContext serviceAccountName setHostnameAsFQDN shareProcessNamespace subdomain
			terminationGracePeriodSeconds volumes`,
		refused: map[string]string{
			"hostIPC hostNetwork hostPID": "a zone shares no network, processes or IPC with its host: remove it",
			"ephemeralContainers":         "no container can join a zone that is running: use kubectl exec",
		},
	},
	"Container": {
		honoured: `args command env envFrom image imagePullPolicy lifecycle livenessProbe name ports readinessProbe resizePolicy
			resources restartPolicy restartPolicyRules securityContext startupProbe stdin stdinOnce terminationMessagePath
			terminationMessagePolicy tty volumeMounts workingDir`,
	},
	"ContainerPort": {
		honoured: "containerPort hostIP name protocol",
		refused:  map[string]string{"hostPort": "this node forwards no ports to a zone: remove it, and connect to the pod's address"},
	},
	"ResourceRequirements": {honoured: "limits requests"},
	"Lifecycle":            {honoured: "postStart preStop stopSignal"},

	"PodSecurityContext": {
		honoured: `appArmorProfile fsGroup fsGroupChangePolicy runAsGroup runAsNonRoot runAsUser seLinuxOptions seccompProfile
			supplementalGroups supplementalGroupsPolicy`,
		refused: map[string]string{"sysctls": "illumos has no sysctls: remove it"},
	},
	"SecurityContext": {
		honoured: `allowPrivilegeEscalation appArmorProfile capabilities privileged procMount readOnlyRootFilesystem runAsGroup
			runAsNonRoot runAsUser seLinuxOptions seccompProfile`,
	},
	"AppArmorProfile": {honoured: "localhostProfile type"},
	"SeccompProfile":  {honoured: "localhostProfile type"},
	"Capabilities":    {refused: map[string]string{"add drop": "a zone has no Linux capabilities: remove it, or run the pod on Linux"}},

	"VolumeSource": {
		honoured: "configMap downwardAPI emptyDir ephemeral hostPath persistentVolumeClaim projected secret",
		refused:  map[string]string{"image": "illumos has no overlayfs to mount an image with: build its files into the pod's image, or run the pod on Linux"},
	},
	"EmptyDirVolumeSource": {honoured: "medium sizeLimit"},
	"HostPathVolumeSource": {honoured: "path type"},
	"VolumeMount": {
		honoured: "mountPath mountPropagation name readOnly recursiveReadOnly",
		refused:  map[string]string{"subPath subPathExpr": "a zone mounts whole volumes only: remove it, and mount the volume as a directory"},
	},
}
