package render

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/intstr"
)

func FuzzAPortIsWhatWasWrittenOrZero(f *testing.F) {
	for _, text := range []string{"80", "53/UDP", "65535/SCTP", "65616", "-80", "+80", "0x50", "/TCP", "80/"} {
		f.Add(text, uint16(80))
	}
	f.Fuzz(func(t *testing.T, text string, valid uint16) {
		if number, protocol := parsePort(intstr.FromString(text)); number != 0 {
			written, read := strings.TrimLeft(text, "0"), fmt.Sprintf("%d/%s", number, protocol)
			if number < 0 || number > 65535 || read != written && read != written+"/TCP" && read != written+"TCP" {
				t.Errorf("%q is read as %s", text, read)
			}
		}
		if number, protocol := parsePort(intstr.FromString(fmt.Sprint(valid, "/UDP"))); number != int32(valid) || protocol != "UDP" {
			t.Errorf("%d/UDP is read as %d/%s", valid, number, protocol)
		}
	})
}
