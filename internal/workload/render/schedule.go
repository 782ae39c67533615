package render

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podstead/podstead/api/v1alpha1"
)

// minInterval keeps "@every" from running Jobs back to back by a slip.
const minInterval = 10 * time.Second

// ScheduleText is a schedule with its time zone, as the cron library reads it. It is empty if the schedule is.
func ScheduleText(schedule v1alpha1.Schedule, timeZone string) string {
	if schedule == "" {
		return ""
	}
	return "CRON_TZ=" + cmp.Or(timeZone, "UTC") + " " + strings.TrimSpace(string(schedule))
}

// NextRun is the first time of a ScheduleText that is later than after. It is zero if there is none.
func NextRun(text string, after time.Time) time.Time {
	schedule, err := cron.ParseStandard(text)
	if err != nil {
		return time.Time{}
	}
	return schedule.Next(after).UTC()
}

func validateSchedule(schedule v1alpha1.Schedule, at *field.Path) field.ErrorList {
	if schedule == "" {
		return nil
	}
	parsed, err := cron.ParseStandard(ScheduleText(schedule, ""))
	every, isInterval := parsed.(cron.ConstantDelaySchedule)
	var problem string
	switch {
	case err != nil:
		problem = fmt.Sprintf(`%v; give minute (0-59), hour (0-23), day of month, month and day of week (0-6, from Sunday), such as "0 3 * * *"`, err)
	case isInterval && every.Delay < minInterval:
		problem = "give an interval of at least " + minInterval.String()
	case parsed.Next(time.Unix(0, 0)).IsZero():
		problem = "there is no such date; correct the day or the month"
	default:
		return nil
	}
	return field.ErrorList{field.Invalid(at, schedule, problem)}
}
