package podfit

// fields sorts the fields of one struct, by their JSON names. A field that is in no class,
// as after an upgrade of the API, is refused.
type fields struct {
	// honoured fields do here what they do on a kubelet, unless values.go refuses their value.
	honoured string
	// elsewhere fields, and all below them, are the control plane's business.
	elsewhere string
	// ignored fields are for another kind of host, and mean nothing to a kubelet on this one either.
	ignored string
	// refused gives the reason for each list of names.
	refused map[string]string
}

const (
	noClaims = "this node has no dynamic resource allocation: remove it"
	noOwners = "this node does not set the owner of files: use securityContext.fsGroup"
)

// podFields has each struct below a PodSpec, by its name in k8s.io/api/core/v1.
var podFields = map[string]fields{
	"PodSpec": {
		honoured: `activeDeadlineSeconds containers dnsConfig dnsPolicy enableServiceLinks ephemeralContainers hostAliases
			hostIPC hostNetwork hostPID hostUsers hostname hostnameOverride imagePullSecrets initContainers nodeName os overhead
			readinessGates resources restartPolicy runtimeClassName securityContext serviceAccountName setHostnameAsFQDN
			shareProcessNamespace subdomain terminationGracePeriodSeconds volumes`,
		elsewhere: `affinity automountServiceAccountToken evictionResponders nodeSelector preemptionPolicy priority
			priorityClassName schedulerName schedulingGates schedulingGroup serviceAccount tolerations topologySpreadConstraints`,
		refused: map[string]string{"resourceClaims": noClaims},
	},
	"HostAlias":            {honoured: "hostnames ip"},
	"LocalObjectReference": {honoured: "name"},
	"PodDNSConfig":         {honoured: "nameservers options searches"},
	"PodDNSConfigOption":   {honoured: "name value"},
	"PodOS":                {honoured: "name"},
	"PodReadinessGate":     {honoured: "conditionType"},

	"Container":                       containerFields,
	"EphemeralContainerCommon":        containerFields,
	"EphemeralContainer":              {honoured: "targetContainerName"},
	"ContainerPort":                   {honoured: "containerPort hostIP hostPort name protocol"},
	"ContainerResizePolicy":           {honoured: "resourceName restartPolicy"},
	"ContainerRestartRule":            {honoured: "action exitCodes"},
	"ContainerRestartRuleOnExitCodes": {honoured: "operator values"},
	"ResourceRequirements":            {honoured: "limits requests", refused: map[string]string{"claims": noClaims}},

	"ConfigMapEnvSource":    {honoured: "optional"},
	"ConfigMapKeySelector":  {honoured: "key optional"},
	"EnvFromSource":         {honoured: "configMapRef prefix secretRef"},
	"EnvVar":                {honoured: "name value valueFrom"},
	"EnvVarSource":          {honoured: "configMapKeyRef fieldRef fileKeyRef resourceFieldRef secretKeyRef"},
	"FileKeySelector":       {honoured: "key optional path volumeName"},
	"ObjectFieldSelector":   {honoured: "apiVersion fieldPath"},
	"ResourceFieldSelector": {honoured: "containerName divisor resource"},
	"SecretEnvSource":       {honoured: "optional"},
	"SecretKeySelector":     {honoured: "key optional"},

	"Probe":            {honoured: "failureThreshold initialDelaySeconds periodSeconds successThreshold terminationGracePeriodSeconds timeoutSeconds"},
	"ProbeHandler":     {honoured: "exec grpc httpGet tcpSocket"},
	"Lifecycle":        {honoured: "postStart preStop stopSignal"},
	"LifecycleHandler": {honoured: "exec httpGet sleep", refused: map[string]string{"tcpSocket": "no node runs such a hook: use exec, httpGet or sleep"}},
	"ExecAction":       {honoured: "command"},
	"GRPCAction":       {honoured: "mode port service"},
	"HTTPGetAction":    {honoured: "host httpHeaders path port protocol scheme"},
	"HTTPHeader":       {honoured: "name value"},
	"SleepAction":      {honoured: "seconds"},
	"TCPSocketAction":  {honoured: "host port"},

	"PodSecurityContext": {
		honoured: `appArmorProfile fsGroup fsGroupChangePolicy runAsGroup runAsNonRoot runAsUser seLinuxOptions seccompProfile
			supplementalGroups supplementalGroupsPolicy sysctls`,
		ignored: "seLinuxChangePolicy windowsOptions",
	},
	"SecurityContext": {
		honoured: `allowPrivilegeEscalation appArmorProfile capabilities privileged procMount readOnlyRootFilesystem runAsGroup
			runAsNonRoot runAsUser seLinuxOptions seccompProfile`,
		ignored: "windowsOptions",
	},
	"AppArmorProfile": {honoured: "localhostProfile type"},
	"Capabilities":    {honoured: "add drop"},
	"SeccompProfile":  {honoured: "localhostProfile type"},
	"Sysctl":          {honoured: "name value"},
	// A runtime on a host that enforces SELinux lacks these.
	"SELinuxOptions": {ignored: "level role type user"},

	"Volume": {honoured: "name"},
	"VolumeSource": {
		honoured: "configMap downwardAPI emptyDir ephemeral hostPath image persistentVolumeClaim projected secret",
		refused: map[string]string{
			`awsElasticBlockStore azureDisk azureFile cephfs cinder csi fc flexVolume flocker gcePersistentDisk gitRepo glusterfs
			iscsi nfs photonPersistentDisk portworxVolume quobyte rbd scaleIO storageos vsphereVolume`: "this node has only " +
				"emptyDir, secret, configMap, downwardAPI, projected, hostPath, image, persistentVolumeClaim and ephemeral volumes",
		},
	},
	"VolumeMount": {
		honoured: "mountPath mountPropagation name readOnly recursiveReadOnly subPath subPathExpr",
		refused:  map[string]string{"bindMountOptions": "this node does not set mount options: remove it"},
	},
	"VolumeProjection": {
		honoured: "clusterTrustBundle configMap downwardAPI podCertificate secret serviceAccountToken",
	},
	"ClusterTrustBundleProjection": {honoured: "labelSelector name optional path signerName", refused: map[string]string{"user": noOwners}},
	"PodCertificateProjection": {
		honoured: "certificateChainPath credentialBundlePath keyPath keyType maxExpirationSeconds signerName userAnnotations",
		refused:  map[string]string{"user": noOwners},
	},
	"ConfigMapProjection":               {honoured: "items optional"},
	"ConfigMapVolumeSource":             {honoured: "defaultMode items optional", refused: map[string]string{"defaultUser": noOwners}},
	"DownwardAPIProjection":             {honoured: "items"},
	"DownwardAPIVolumeFile":             {honoured: "fieldRef mode path resourceFieldRef", refused: map[string]string{"user": noOwners}},
	"DownwardAPIVolumeSource":           {honoured: "defaultMode items", refused: map[string]string{"defaultUser": noOwners}},
	"EmptyDirVolumeSource":              {honoured: "medium sizeLimit", refused: map[string]string{"mode": "this node does not set an emptyDir's mode: remove it"}},
	"EphemeralVolumeSource":             {elsewhere: "volumeClaimTemplate"},
	"HostPathVolumeSource":              {honoured: "path type"},
	"ImageVolumeSource":                 {honoured: "pullPolicy reference"},
	"KeyToPath":                         {honoured: "key mode path", refused: map[string]string{"user": noOwners}},
	"PersistentVolumeClaimVolumeSource": {honoured: "claimName readOnly"},
	"ProjectedVolumeSource":             {honoured: "defaultMode sources", refused: map[string]string{"defaultUser": noOwners}},
	"SecretProjection":                  {honoured: "items optional"},
	"SecretVolumeSource":                {honoured: "defaultMode items optional secretName", refused: map[string]string{"defaultUser": noOwners}},
	"ServiceAccountTokenProjection":     {honoured: "audience expirationSeconds path", refused: map[string]string{"user": noOwners}},
}

var containerFields = fields{
	honoured: `args command env envFrom image imagePullPolicy lifecycle livenessProbe name ports readinessProbe resizePolicy
		resources restartPolicy restartPolicyRules securityContext startupProbe stdin stdinOnce terminationMessagePath
		terminationMessagePolicy tty volumeMounts workingDir`,
	refused: map[string]string{"volumeDevices": "this node has no block volumes: use volumeMounts"},
}
