package diagnose

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/message"
	"github.com/podstead/podstead/internal/shared/moment"
	"github.com/podstead/podstead/internal/workload/plan"
)

const cannotStop = "the node cannot stop it"

// failures are the reasons of the events that explain a pod or a claim, and what each means.
var failures = map[string]plan.Note{
	"FailedAttachVolume":            {Reason: v1alpha1.ReasonVolumeUnavailable, Message: "a volume cannot be attached"},
	"FailedMount":                   {Reason: v1alpha1.ReasonVolumeUnavailable, Message: "a volume cannot be mounted"},
	"FailedMapVolume":               {Reason: v1alpha1.ReasonVolumeUnavailable, Message: "a block volume cannot be mapped"},
	"FailedCreatePodSandBox":        {Message: "the node cannot create its sandbox"},
	"FailedCreatePodContainer":      {Message: "the node cannot create its cgroup"},
	"FailedPrepareDynamicResources": {Message: "the node cannot prepare its devices"},
	"NetworkNotReady":               {Message: "the node's network is not ready"},
	"FailedKillPod":                 {Message: cannotStop},

	"ProvisioningFailed": {Reason: v1alpha1.ReasonVolumeUnavailable, Message: "provisioning failed"},
	"FailedBinding":      {Reason: v1alpha1.ReasonVolumeUnavailable, Message: "no volume can be bound to it"},
	"VolumeMismatch":     {Reason: v1alpha1.ReasonVolumeUnavailable, Message: "the volume that it names does not match it"},
}

// progress are the reasons of events that show a pod to be past any earlier failure to start.
var progress = []string{"Pulling", "Pulled", "Created", "Started"}

// awaitsProvisioner is repeated for as long as a claim is not bound, so it is no news beside a failure.
const awaitsProvisioner = "ExternalProvisioning"

// quotable is all of an event's message that may be repeated: names of objects, and fixed phrases. The rest
// is the output of drivers and mount commands, which can hold credentials.
var quotable = anyOf(
	`volume "`+objectName+`"`,
	`(?:secret|configmap|persistentvolume|storageclass\.storage\.k8s\.io)s? "`+objectName+`" not found`,
	`references non-existent (?:secret|config) key`,
	`matched zero ClusterTrustBundles`,
	`driver name [a-zA-Z0-9.-]{1,63} not found`,
	`no runtime for "`+labelName+`" is configured`,
	phrase(message.VolumeNeedsRoom, amount, amount)+`(?:; `+phrase(message.VolumeOtherClass, "local-directory")+`)?`,
	phrase(message.VolumeNoLoopDevices), phrase(message.VolumeNoTools), phrase(message.VolumeNoPreallocate),
	phrase(message.VolumeMissing, volumeFile), phrase(message.VolumeSparse, volumeFile, amount), phrase(message.VolumeTruncated, volumeFile, number, number),
	phrase(message.VolumeNoFilesystem, volumeFile), phrase(message.VolumeUntrusted, volumeFile), phrase(message.VolumeAmbiguous, volumeFile),
	phrase(message.VolumeFinishRestore), phrase(message.VolumeFilesDoNotFit), phrase(message.VolumeCheckTheCopy),
	`code = (?:NotFound|DeadlineExceeded|ResourceExhausted|PermissionDenied|Unauthenticated|FailedPrecondition|InvalidArgument|OutOfRange|Unavailable)\b`,
	`(?i:Multi-Attach error|already exclusively attached|already used by pod|already bound to a different claim|no storage class is set`+
		`|hostPath type check failed|does not exist|no such file or directory|permission denied|access denied|read-only file system`+
		`|no space left on device|input/output error|wrong fs type|bad superblock|quota exceeded|exceeded quota|connection refused|no route to host|timed out`+
		`|failed to setup network|cni plugin not initialized|no IP addresses available|failed to assign an IP address|failed to get sandbox image)`,
)

const maxQuotes = 4

// These match what a kubelet, or Podstead's node, says of a pod certificate.
var (
	certificateRefused = anyOf(`(` + phrase(message.KubeletRefused) + `|` + phrase(message.NodeRefused) + `)(denied|failed): reason="([A-Za-z]{1,63})"`)
	certificatePending = anyOf(phrase(message.KubeletUnanswered), phrase(message.NodeUnanswered))
)

// classAtFault is what may be repeated of the event in which our signer says why it leaves a request unanswered.
var classAtFault = anyOf(
	phrase(message.ClassMissing, objectName), phrase(message.ClassNotAutoTLS, objectName), phrase(message.ClassNoAuthority, objectName),
	phrase(message.ClassNotAllowed, objectName, labelName), phrase(message.ClassLifetimeShort, objectName),
	phrase(message.ClassExpires, objectName, `[0-9TZ:-]{20}`), phrase(message.ClassSeeStatus, objectName),
)

// The patterns of what a phrase may hold.
const (
	objectName = `[a-z0-9.-]{1,253}`
	labelName  = `[a-z0-9-]{1,63}`
	amount     = `[0-9.]{1,16}[MG]i`
	number     = `[0-9]{1,19}`
)

var volumeFile = phrase(message.VolumeFile)

// phrase matches a format, given the patterns of its arguments.
func phrase(format string, patterns ...any) string {
	return fmt.Sprintf(regexp.QuoteMeta(format), patterns...)
}

// anyOf is compiled when it is first needed, which spares every command's start 4 ms.
func anyOf(patterns ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) })
}

// LastFailure says what the events of one pod or claim know of why it is stuck, or is nil. It holds nothing secret.
func LastFailure(events []corev1.Event) *plan.Note {
	var last *corev1.Event
	var waits bool
	for i := range events {
		event := &events[i]
		waits = waits || event.Reason == awaitsProvisioner
		_, failed := failures[event.Reason]
		if (failed || slices.Contains(progress, event.Reason)) && (last == nil || supersedesEvent(event, last)) {
			last = event
		}
	}
	switch {
	case last == nil && waits:
		return &plan.Note{Reason: v1alpha1.ReasonVolumeUnavailable, Message: "the provisioner of its storage class has not made a volume; check that it runs"}
	case last == nil || slices.Contains(progress, last.Reason):
		return nil
	}
	failure := failures[last.Reason]
	details := []string{last.Reason}
	for _, quote := range quotable().FindAllString(last.Message, maxQuotes) {
		if !slices.Contains(details, quote) {
			details = append(details, quote)
		}
	}
	failure.Message += " (" + strings.Join(details, ": ") + ")"
	failure.Message += aboutCertificate(last.Message)
	if cause := whySignerWaits(events); cause != "" && certificatePending().MatchString(last.Message) {
		failure.Message += ": " + cause
	}
	return &failure
}

// whySignerWaits ignores what the signer said before the pod last got further.
func whySignerWaits(events []corev1.Event) string {
	var last *corev1.Event
	for i := range events {
		event := &events[i]
		if (event.Reason == message.ReasonCertificatePending || slices.Contains(progress, event.Reason)) && (last == nil || supersedesEvent(event, last)) {
			last = event
		}
	}
	if last == nil || last.Reason != message.ReasonCertificatePending {
		return ""
	}
	return classAtFault().FindString(last.Message)
}

func aboutCertificate(event string) string {
	switch found := certificateRefused().FindStringSubmatch(event); {
	case found == nil && certificatePending().MatchString(event):
		return ": its signer has not issued the pod certificate"
	case found == nil:
		return ""
	case found[1] == message.NodeRefused:
		return ": its signer " + found[2] + " the pod certificate as " + found[3]
	default:
		return ": its signer " + found[2] + " the pod certificate as " + found[3] + ", and the kubelet does not ask again, so delete the pod once that is fixed"
	}
}

// supersedesEvent lets progress win a tie, as times are in whole seconds.
func supersedesEvent(event, other *corev1.Event) bool {
	order := lastSeen(event).Compare(lastSeen(other))
	return order > 0 || order == 0 && slices.Contains(progress, event.Reason)
}

// lastSeen reads the fields of both APIs for events.
func lastSeen(event *corev1.Event) time.Time {
	seen := moment.Later(event.LastTimestamp.Time, event.EventTime.Time)
	if event.Series != nil {
		seen = moment.Later(seen, event.Series.LastObservedTime.Time)
	}
	return seen
}
