// Package message holds the wording that one component writes to an event or a status, and another looks for there.
// A Workload's status repeats only such phrases, since the rest of an event can hold credentials.
package message

// Reasons.
const (
	// ReasonNodeShutdown is that of a container which was stopped with Podstead's node.
	ReasonNodeShutdown = "NodeShutdown"
	// ReasonStatusUnknown is that of a container of which a kubelet, or Podstead's node, has no record.
	ReasonStatusUnknown = "ContainerStatusUnknown"
	// ReasonCertificatePending is that of the event in which a SecretClass says why it leaves a request unanswered.
	ReasonCertificatePending = "CertificatePending"
)

// VolumeFile is the file in which Podstead's node keeps a claim.
const VolumeFile = "podstead-volume.img"

// What Podstead's node says of a claim. Those with verbs are formats.
const (
	VolumeNeedsRoom     = "the claim needs %s, and the disk can spare %s: free some space or ask for less"
	VolumeOtherClass    = "or use the StorageClass %s"
	VolumeNoLoopDevices = "this host has no loop devices"
	VolumeNoTools       = "install e2fsprogs and xfsprogs"
	VolumeNoPreallocate = "its filesystem cannot preallocate a file"
	VolumeMissing       = "%s is missing"
	VolumeSparse        = "%s is sparse, and its disk cannot hold all of it: free %s there"
	VolumeTruncated     = "%s has only %v of its %v bytes: finish copying it"
	VolumeNoFilesystem  = "%s holds neither ext4 nor XFS, and is left as it is: restore it from a backup"
	VolumeUntrusted     = "%s may have been written by a pod"
	VolumeAmbiguous     = "holds both %s and other files, and either may be the volume's data: move away what is not"
	VolumeFinishRestore = "finish restoring that under the right name"
	VolumeFilesDoNotFit = "if its files do not fit, expand the claim"
	VolumeCheckTheCopy  = "copy the file and run e2fsck on it"
)

// What a node says of a pod certificate. A refusal goes on with `denied: reason="..."` or `failed: reason="..."`.
const (
	KubeletRefused    = "PodCertificateRequest was permanently "
	KubeletUnanswered = "credential bundle is not issued yet"
	NodeRefused       = "marked the PodCertificateRequest as "
	NodeUnanswered    = "has not answered PodCertificateRequest"
)

// Why a SecretClass signs no pod certificate. Each is a format that starts with the class's name.
const (
	ClassMissing       = "there is no SecretClass %s; create it"
	ClassNotAutoTLS    = "SecretClass %s has no autoTls"
	ClassNoAuthority   = "SecretClass %s has no authority yet"
	ClassNotAllowed    = "the allowedNamespaces of SecretClass %s does not select namespace %s"
	ClassLifetimeShort = "raise autoTls.maxLifetime of SecretClass %s"
	ClassExpires       = "the authority of SecretClass %s expires at %s"
	ClassSeeStatus     = "see the status of SecretClass %s"
)
