package overview

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/podstead/podstead/api/v1alpha1"
)

const progressCells = 20

// memberPhases leaves out a full member, which is no news.
var memberPhases = map[v1alpha1.MemberPhase]string{
	v1alpha1.MemberFounding: "founding member", v1alpha1.MemberJoining: "joining", v1alpha1.MemberAdded: "not yet a full member",
	v1alpha1.MemberLeaving: "leaving", v1alpha1.MemberLeft: "no longer a member",
}

// Tree draws each Workload with its instances, containers, grants and backups.
func (r Report) Tree(now time.Time, style Style) string {
	var out strings.Builder
	for i := range r.Workloads {
		if i > 0 {
			out.WriteString("\n")
		}
		root := workloadNode(&r.Workloads[i], now)
		d := drawing{out: &out, Style: style}
		d.measure(root, 0)
		d.draw(root, "", "")
	}
	return out.String()
}

func workloadNode(w *Workload, now time.Time) node {
	n := node{label: "pw/" + w.Name, state: string(w.State), colour: colourOf(w.State), detail: fmt.Sprintf("%d of %d serving", w.Replicas.Ready, w.Replicas.Desired)}
	// An instance is done once it is back in service, whole, with nothing left to do.
	var done, wanted, outdated int
	for i := range w.Instances {
		each := &w.Instances[i]
		n.children = append(n.children, instanceNode(each, now))
		if each.Wanted {
			wanted++
			troubled := slices.ContainsFunc(each.Containers, func(c Container) bool { return c.State == Failing || c.State == Restarting })
			if each.Updated && each.Message == "" && len(each.next) == 0 && !troubled {
				done++
			} else if !each.Updated && each.Revision != "" {
				outdated++
			}
		}
	}
	// The status does not say which instances lack new content, so this errs toward too few.
	done = max(done-w.rotating, 0)
	if done < wanted && (w.State == Reconciling || outdated > 0) {
		filled := progressCells * done / wanted
		n.detail += fmt.Sprintf(", %d done %s%s", done, strings.Repeat("█", filled), strings.Repeat("░", progressCells-filled))
	}
	if w.State != Ready && w.Message != "" {
		n.notes = append(n.notes, note{n.colour, w.Why()})
	}
	if w.Held != nil && w.Held.Message != w.Message {
		n.notes = append(n.notes, note{yellow, w.Held.String()})
	}
	if degraded := meta.FindStatusCondition(w.Conditions, v1alpha1.ConditionDegraded); w.State != Degraded && meta.IsStatusConditionTrue(w.Conditions, v1alpha1.ConditionDegraded) &&
		!strings.Contains(w.Message, degraded.Message) {
		n.notes = append(n.notes, note{yellow, degraded.Reason + ": " + degraded.Message})
	}
	said := func(text string) bool {
		return slices.ContainsFunc(n.notes, func(each note) bool { return strings.Contains(each.text, text) })
	}
	for _, warning := range w.Warnings {
		if !said(warning) {
			n.notes = append(n.notes, note{red, "Warning: " + warning})
		}
	}
	if w.Backup != nil {
		n.children = append(n.children, w.Backup.nodes(now, said)...)
	}
	return n
}

// Why is the reason and message of the Workload's state, on one line.
func (w *Workload) Why() string {
	return Cause{w.Reason, w.Message}.String()
}

func instanceNode(each *Instance, now time.Time) node {
	n := node{label: each.Name, state: string(each.State), colour: colourOf(each.State)}
	n.detail = join(", ",
		string(each.ReplicationRole),
		when(each.Lagging, "lagging"),
		memberPhases[each.Member],
		when(each.Rebuilding, "being rebuilt"),
		when(each.Template != "", "template "+each.Template),
		when(each.Node != "", "on "+each.Node),
		when(!each.CreatedAt.IsZero(), "age "+span(each.CreatedAt, now)),
		when(each.Wanted && !each.Updated && each.Revision != "" && each.State != Stopping, "old revision"),
	)
	// A failing container says it better.
	explained := slices.ContainsFunc(each.Containers, func(c Container) bool { return c.State == Failing && strings.HasSuffix(each.Message, c.Message) })
	if each.Message != "" && !explained && each.State != Stopping && (each.State != Draining || len(each.next) == 0) {
		n.notes = append(n.notes, note{n.colour, strings.TrimPrefix(each.Message, each.Name+" ")})
	}
	for _, next := range each.next {
		n.notes = append(n.notes, note{yellow, next})
	}
	for i := range each.Containers {
		n.children = append(n.children, containerNode(&each.Containers[i], now))
	}
	for _, volume := range each.Volumes {
		n.children = append(n.children, volumeNode(volume, now))
	}
	return n
}

func containerNode(c *Container, now time.Time) node {
	n := node{label: c.Name, state: string(c.State), colour: colourOf(c.State)}
	unready := c.State == Running && !c.Ready && c.Kind != KindInit
	if unready {
		n.colour = yellow
	}
	n.detail = join(", ",
		when(unready, "not ready"),
		when(c.Kind == KindInit || c.Kind == KindInjected, string(c.Kind)),
		when(c.State != Failing, c.Message),
		when(!c.StartedAt.IsZero(), "up "+span(c.StartedAt, now)),
		when(c.Restarts > 0, count(int(c.Restarts), "restart")),
		c.Memory.detail(),
		c.Image,
	)
	if c.State == Failing {
		n.notes = []note{{red, strings.TrimPrefix(c.Message, "container "+c.Name+" ")}}
	}
	for _, grant := range c.Grants {
		n.children = append(n.children, grantNode(grant, now))
	}
	return n
}

func grantNode(grant Grant, now time.Time) node {
	n := node{label: "grant " + grant.Name}
	var expiry string
	switch {
	case grant.ExpiresAt.IsZero():
	case grant.ExpiresAt.After(now):
		n.state, n.colour, expiry = "Valid", green, "expires in "+span(now, grant.ExpiresAt)
	default:
		n.state, n.colour, expiry = "Expired", red, "expired "+span(grant.ExpiresAt, now)+" ago"
	}
	if grant.Rotating && n.colour != red {
		n.state, n.colour = "Rotating", yellow
	}
	n.detail = join(", ", expiry, when(!grant.RotatedAt.IsZero(), "rotated "+span(grant.RotatedAt, now)+" ago"), "from "+grant.Source.Kind+" "+grant.Source.Name)
	return n
}

func span(from, to time.Time) string {
	return duration.HumanDuration(max(to.Sub(from), 0))
}
