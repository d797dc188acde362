package soak

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"
)

func TestExcusesExpire(t *testing.T) {
	for story, excused := range map[string]bool{
		"lose":                             false,
		"announce lose":                    true,
		"announce lose converge":           false,
		"announce converge lose":           false,
		"announce lose Removed/Offboarded": false,
		"announce lose Removed/Released":   true,
		"Removed/Offboarded announce lose Removed/Offboarded": true,
	} {
		w := &witness{tenants: map[string]*testimony{}, deleted: map[types.UID]bool{}}
		tenant := w.of("a")
		for _, id := range access {
			tenant.seeAccess(id, true)
		}
		for step := range strings.FieldsSeq(story + " Active/Provisioned") {
			switch step {
			case "announce":
				w.expectLoss("a", keys)
			case "lose":
				tenant.seeAccess(keys, false)
			case "converge":
				w.converged()
			default:
				phase, reason, _ := strings.Cut(step, "/")
				w.seeRecord(tenant, fmt.Appendf(nil, `{"status":{"phase":%q,"reason":%q,"namespaceUID":"1"}}`, phase, reason))
			}
		}
		if finding := w.verdict(); (finding == nil) != excused {
			t.Errorf("%s: excused should be %t, and the finding is %v", story, excused, finding)
		}
	}
}
