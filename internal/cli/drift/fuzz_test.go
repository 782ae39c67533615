package drift

import (
	"strings"
	"testing"
)

func FuzzALedgerHoldsOnlyEntriesWithAPatternAndAReason(f *testing.F) {
	f.Add("accepted:\n- {namespace: kube-*, reason: not ours}\n- &a {image: 'a/[b-c]?', reason: x}\n- *a\n")
	f.Add("accepted:\n-\n- {pod: a}\n---\naccepted: []")
	f.Add("<<: {accepted: [{pod: a, reason: b}]}")
	f.Fuzz(func(t *testing.T, text string) {
		ledger, err := ReadLedger("ledger", strings.NewReader(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "ledger:") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		for _, e := range ledger.Accepted {
			if e.line < 1 || strings.TrimSpace(e.Reason) == "" || e.Namespace+e.Pod+e.Container+e.Image == "" {
				t.Errorf("it has %+v", e)
			}
		}
	})
}
