package render

import (
	"cmp"
	"slices"
	"time"
	_ "time/tzdata" // The operator's image has no zone files.

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podstead/podstead/api/v1alpha1"
)

// NextWindow is when the earliest window that has not closed opens. That is not after now if one is open, or if there are none.
func NextWindow(windows []v1alpha1.Window, now time.Time) (opens time.Time) {
	for _, window := range windows {
		zone, err := time.LoadLocation(window.TimeZone)
		if err != nil {
			continue
		}
		year, month, today := now.In(zone).Date()
		on := func(day int, clock v1alpha1.TimeOfDay) time.Time {
			parsed, _ := time.Parse("15:04", string(clock)) // The schema has checked it.
			return time.Date(year, month, day, parsed.Hour(), parsed.Minute(), 0, 0, zone)
		}
		// Two weeks, since a change to summer time can leave nothing of one day's window.
		for day := today - 1; day <= today+14; day++ {
			from, to := on(day, window.From), on(day, window.To)
			if window.To <= window.From {
				to = on(day+1, window.To)
			}
			weekday := v1alpha1.Weekday(on(day, "12:00").Format("Mon"))
			if to.After(now) && to.After(from) && (len(window.Days) == 0 || slices.Contains(window.Days, weekday)) {
				opens = slices.MinFunc([]time.Time{cmp.Or(opens, from), from}, time.Time.Compare)
				break
			}
		}
	}
	return opens
}

func validateWindows(windows []v1alpha1.Window, at *field.Path) (problems field.ErrorList) {
	for i, window := range windows {
		problems = append(problems, validateTimeZone(window.TimeZone, at.Index(i).Child("timeZone"))...)
	}
	return problems
}

// validateTimeZone is for a name that the API server knows, and this program does not.
func validateTimeZone(name string, at *field.Path) field.ErrorList {
	// Local would mean one thing to the CLI, and another to the operator.
	if _, err := time.LoadLocation(name); err != nil || name == "Local" {
		return field.ErrorList{field.Invalid(at, name, "give a name from the time zone database, such as Europe/Berlin or UTC")}
	}
	return nil
}
