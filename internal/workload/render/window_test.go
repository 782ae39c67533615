package render

import (
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
)

func TestNextWindow(t *testing.T) {
	// The first of January 2030 is a Tuesday. Berlin's clocks skip from 02:00 to 03:00 on the last of March, a Sunday.
	for _, r := range []struct{ name, windows, now, want string }{
		{"later today", `{from: "02:00", to: "03:00"}`, "01-01T01:00", "01-01T02:00"},
		{"open", `{from: "02:00", to: "03:00"}`, "01-01T02:59", "01-01T02:00"},
		{"just closed", `{from: "02:00", to: "03:00"}`, "01-01T03:00", "01-02T02:00"},
		{"past midnight, it is of the day before", `{days: [Mon], from: "22:00", to: "02:00"}`, "01-08T01:00", "01-07T22:00"},
		{"a week ahead", `{days: [Tue], from: "02:00", to: "03:00"}`, "01-01T04:00", "01-08T02:00"},
		{"a whole day", `{days: [Tue], from: "00:00", to: "00:00"}`, "01-01T23:59", "01-01T00:00"},
		{"the day is the zone's", `{days: [Wed], from: "01:00", to: "02:00", timeZone: Asia/Tokyo}`, "01-01T00:00", "01-01T16:00"},
		{"summer time", `{from: "04:00", to: "05:00", timeZone: Europe/Berlin}`, "03-30T12:00", "03-31T02:00"},
		{"an hour that is skipped", `{days: [Sun], from: "02:00", to: "03:00", timeZone: Europe/Berlin}`, "03-30T12:00", "04-07T00:00"},
		{"the earliest of several", `{days: [Fri], from: "01:00", to: "02:00"}, {days: [Thu], from: "05:00", to: "06:00"}`, "01-01T00:00", "01-03T05:00"},
	} {
		var windows []v1alpha1.Window
		now, err := time.Parse(time.RFC3339, "2030-"+r.now+":00Z")
		if err != nil || yaml.UnmarshalStrict([]byte("["+r.windows+"]"), &windows) != nil {
			t.Fatalf("%s is not a valid row", r.name)
		}
		if got := NextWindow(windows, now).UTC().Format("01-02T15:04"); got != r.want {
			t.Errorf("%s: it opens at %s, want %s", r.name, got, r.want)
		}
	}
}
