package secretclass

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/pace"
	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/render"
)

// findings are what one pass learned of a class.
type findings struct {
	now   time.Time
	trust pki.Trust
	wait  pki.Wait
	// wanted is the signer in the authority's Secret. If there is none, unusable says why.
	wanted   *pki.Signer
	unusable string
	// awaited is set if that may well pass, as when something else is about to make the Secret.
	awaited bool
	// renews is set if the operator replaces that signer in time.
	renews    bool
	published bool
	// unpublished are namespaces whose clients do not get the bundle.
	unpublished []string
	// signs is set on a cluster that has pod certificates. anchoredAt is when the ClusterTrustBundle
	// got the roots as they stand, and unanchored says why it cannot.
	signs      bool
	anchoredAt time.Time
	unanchored string
	failure    error
}

// mayRenew does not wait for pod certificates of an old root, which can outlast the current one.
func (f *findings) mayRenew() bool {
	return !f.rotating() || f.trust.Next == nil && f.now.Before(f.trust.RetiredUntil)
}

func (f *findings) rotating() bool {
	return f.trust.Next != nil || len(f.trust.Retired) > 0
}

func (f *findings) recheck(settings *v1alpha1.AutoTLS) time.Duration {
	if f.wait.For != "" {
		return holderRecheck
	}
	moments := []time.Time{f.wait.Until}
	if current := f.trust.Current; current != nil {
		moments = append(moments, current.HalfLife(), current.Expiry().Add(-MaxLifetime(settings)), current.Expiry())
	}
	wait := pace.MaxWait
	for _, moment := range moments {
		if moment.After(f.now) {
			wait = min(wait, moment.Sub(f.now))
		}
	}
	return wait
}

func statusOf(class *v1alpha1.SecretClass, f findings) v1alpha1.SecretClassStatus {
	status := v1alpha1.SecretClassStatus{ObservedGeneration: class.Generation, Conditions: slices.Clone(class.Status.Conditions)}
	calm := metav1.Condition{Status: metav1.ConditionFalse, Reason: v1alpha1.ReasonAsExpected}
	ready, degraded, rotating := metav1.Condition{Status: metav1.ConditionTrue, Reason: v1alpha1.ReasonServing}, calm, calm
	because := func(status metav1.ConditionStatus, reason, format string, args ...any) metav1.Condition {
		return metav1.Condition{Status: status, Reason: reason, Message: fmt.Sprintf(format, args...)}
	}

	current := f.trust.Current
	if current != nil {
		status.AuthorityExpiresAt, status.TrustBundle = new(metav1.NewTime(current.Expiry())), bundleName(class.Name)
		if f.signs {
			status.SignerName = render.SignerName(class.Name)
		}
	}
	switch {
	case f.failure != nil:
		ready = because(metav1.ConditionFalse, v1alpha1.ReasonRetrying, "%v", f.failure)
	case class.Spec.AutoTLS == nil:
	case current == nil:
		ready = because(metav1.ConditionFalse, v1alpha1.ReasonAuthorityUnusable, "%s", f.unusable)
	case !f.now.Before(current.Expiry()):
		ready = because(metav1.ConditionFalse, v1alpha1.ReasonAuthorityExpired, "%s", cmp.Or(f.unusable, "the authority has expired"))
	case !f.published:
		ready = because(metav1.ConditionFalse, v1alpha1.ReasonStarting, "the trust bundle is being published")
	case f.unusable != "":
		degraded = because(metav1.ConditionTrue, v1alpha1.ReasonAuthorityUnusable, "%s; the last good one goes on signing", f.unusable)
	case f.trust.Next != nil && f.wait.For != "" && f.now.After(current.WithLeft(4)):
		degraded = because(metav1.ConditionTrue, v1alpha1.ReasonAuthorityExpiring,
			"pod %s does not trust the next authority, which signs regardless from %s; restart it", f.wait.For, expiry.Format(f.wait.Until))
	case len(f.unpublished) > 0:
		degraded = because(metav1.ConditionTrue, v1alpha1.ReasonRefused,
			"ConfigMap %s in namespace %s is something else's, or cannot be written", bundleName(class.Name), slices.Min(f.unpublished))
	case f.unanchored != "":
		degraded = because(metav1.ConditionTrue, v1alpha1.ReasonRefused, "ClusterTrustBundle %s %s", ClusterBundleName(class.Name), f.unanchored)
	case !f.renews && f.trust.Next == nil && f.now.Add(MaxLifetime(class.Spec.AutoTLS)).After(current.Expiry()):
		degraded = because(metav1.ConditionTrue, v1alpha1.ReasonAuthorityExpiring,
			"the authority expires at %s, and certificates are cut short to that; replace it", expiry.Format(current.Expiry()))
	}

	awaited := "every instance"
	if f.wait.For != "" {
		awaited = "pod " + f.wait.For
	}
	switch {
	case f.trust.Next != nil && f.wait.For == "" && !f.wait.Until.IsZero():
		rotating = because(metav1.ConditionTrue, v1alpha1.ReasonSpreadingTrust, "the next authority is in the bundle, and signs from %s", expiry.Format(f.wait.Until))
	case f.trust.Next != nil:
		rotating = because(metav1.ConditionTrue, v1alpha1.ReasonSpreadingTrust, "the next authority signs once %s trusts it", awaited)
	case f.rotating() && f.wait.For == "" && f.now.Before(f.trust.RetiredUntil):
		rotating = because(metav1.ConditionTrue, v1alpha1.ReasonReissuing,
			"the old root goes at %s, when the pod certificates that it signed have expired", expiry.Format(f.trust.RetiredUntil))
	case f.rotating():
		rotating = because(metav1.ConditionTrue, v1alpha1.ReasonReissuing, "the old root goes once %s has a certificate from the new one", awaited)
	}

	// Tools that follow kstatus give up at once on Stalled, and otherwise wait for Ready.
	stalled := calm
	if ready.Reason == v1alpha1.ReasonAuthorityExpired && f.wanted == nil || ready.Reason == v1alpha1.ReasonAuthorityUnusable && !f.awaited {
		stalled = because(metav1.ConditionTrue, ready.Reason, "%s", ready.Message)
	}

	stalled.Type = v1alpha1.ConditionStalled
	ready.Type, degraded.Type, rotating.Type = v1alpha1.ConditionReady, v1alpha1.ConditionDegraded, v1alpha1.ConditionRotating
	for _, condition := range []metav1.Condition{ready, stalled, degraded, rotating} {
		condition.ObservedGeneration, condition.LastTransitionTime = class.Generation, metav1.NewTime(f.now)
		meta.SetStatusCondition(&status.Conditions, condition)
	}
	return status
}
