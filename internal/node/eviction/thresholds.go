package eviction

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	evictionapi "k8s.io/kubernetes/pkg/kubelet/eviction/api"

	"github.com/podstead/podstead/internal/shared/quantity"
)

// Signal is the kubelet's name for how much of something is left.
type Signal = evictionapi.Signal

// The signals that the node watches.
const (
	Memory = evictionapi.SignalMemoryAvailable
	Disk   = evictionapi.SignalNodeFsAvailable
	Inodes = evictionapi.SignalNodeFsInodesFree
	PIDs   = evictionapi.SignalPIDAvailable
)

// signals holds what differs between them. The defaults are far below the kubelet's, whose tenth of
// a large disk is plenty, and whose pods have other nodes to go to.
var signals = map[Signal]struct {
	resource  corev1.ResourceName
	condition corev1.NodeConditionType
	format    resource.Format
	// The default threshold is percent of the capacity, up to most.
	percent, most int64
	// fastest is how much a busy pod can take in a second.
	fastest int64
}{
	Memory: {corev1.ResourceMemory, corev1.NodeMemoryPressure, resource.BinarySI, 5, 256 << 20, 1 << 30},
	Disk:   {corev1.ResourceEphemeralStorage, corev1.NodeDiskPressure, resource.BinarySI, 5, 1 << 30, 1 << 30},
	Inodes: {"inodes", corev1.NodeDiskPressure, resource.DecimalSI, 5, 50_000, 50_000},
	PIDs:   {"pids", corev1.NodePIDPressure, resource.DecimalSI, 10, 2000, 2000},
}

// Thresholds is the value of --eviction-hard. A signal that it lacks has its default.
type Thresholds map[Signal]threshold

// threshold has either an amount or a percentage.
type threshold struct {
	text    string
	amount  int64
	percent float64
}

// For returns a signal's threshold. Zero means that it is off.
func (t Thresholds) For(signal Signal, capacity int64) int64 {
	if set, ok := t[signal]; ok {
		return set.amount + int64(float64(capacity)*set.percent/100)
	}
	return min(capacity/100*signals[signal].percent, signals[signal].most)
}

// Type implements pflag.Value.
func (*Thresholds) Type() string { return "signal<amount,..." }

func (t *Thresholds) String() string {
	var statements []string
	for _, signal := range slices.Sorted(maps.Keys(*t)) {
		statements = append(statements, string(signal)+"<"+(*t)[signal].text)
	}
	return strings.Join(statements, ",")
}

// Set implements pflag.Value.
func (t *Thresholds) Set(list string) error {
	if *t == nil {
		*t = Thresholds{}
	}
	for statement := range strings.SplitSeq(list, ",") {
		name, text, found := strings.Cut(statement, "<")
		if !found {
			return fmt.Errorf("%q needs a <, as in '%s<5%%'", statement, Disk)
		}
		signal := Signal(strings.TrimSpace(name))
		if _, known := signals[signal]; !known {
			return fmt.Errorf("%q is not %s, %s, %s or %s; images and containers count as nodefs", signal, Memory, Disk, Inodes, PIDs)
		}
		parsed, ok := parseThreshold(strings.TrimSpace(text))
		if !ok {
			return fmt.Errorf("%s needs an amount or a percentage, as in '%[1]s<5%%', not %q; 0%% turns it off", signal, text)
		}
		(*t)[signal] = parsed
	}
	return nil
}

func parseThreshold(text string) (parsed threshold, ok bool) {
	parsed.text = text
	if number, isShare := strings.CutSuffix(text, "%"); isShare {
		percent, err := strconv.ParseFloat(number, 64)
		// The kubelet takes 100% for "off" too.
		if percent < 100 {
			parsed.percent = percent
		}
		return parsed, err == nil && percent >= 0 && percent <= 100
	}
	amount, err := resource.ParseQuantity(text)
	if err == nil {
		parsed.amount, err = quantity.Bytes(amount)
	}
	// The bound keeps sums of thresholds from overflowing.
	return parsed, err == nil && parsed.amount > 0 && parsed.amount < 1<<60
}

// show rounds an amount down to what a person would write.
func show(signal Signal, amount int64) string {
	format := signals[signal].format
	if format != resource.BinarySI {
		return strconv.FormatInt(amount, 10)
	}
	if amount >= 1<<20 {
		amount &^= 1<<20 - 1
	}
	return resource.NewQuantity(amount, format).String()
}
