package soak

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// lenientWitness takes statuses that have only the fields that a story is about.
func lenientWitness() *witness {
	w := newWitness("")
	w.checkStatus = func(*v1alpha1.TenantNamespace) error { return nil }
	return w
}

func TestTheWitnessJudgesBudgetsRoutesAndDeletions(t *testing.T) {
	for story, want := range map[string]string{
		"budget=30 a=10 b=20":                         "",
		"budget=30 a=20 b=20":                         "exceeds the budget",
		"budget=40 budget=30 a=20 b=20":               "",
		"budget=40 budget=30 converge a=20 b=20":      "exceeds the budget",
		"budget=40 a=20 b=20 budget=20 converge b=10": "",

		"routes=/x,/xy":  "",
		"routes=/x,/x":   "overlaps",
		"routes=/x/y,/x": "overlaps",

		"make delete":                             "was deleted",
		"make announce delete":                    "",
		"claim=1h preview delete":                 "was deleted",
		"claim=0s preview delete":                 "",
		"claim=1h preview unclaim delete":         "",
		"claim=1h preview declare unclaim delete": "was deleted",
		"claim=0s make preview delete":            "was deleted",
	} {
		w, namespace := lenientWitness(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "a", UID: "1"}}
		now := metav1.Now().Format(time.RFC3339)
		for step := range strings.FieldsSeq(story) {
			switch verb, value, _ := strings.Cut(step, "="); verb {
			case "budget":
				w.seeTeam(fmt.Appendf(nil, `{"metadata":{"name":"t"},"spec":{"budget":{"pods":%q}}}`, value))
			case "a", "b":
				w.seeRecord(verb, fmt.Appendf(nil, `{"status":{"team":"t","allotted":{"pods":%q}}}`, value))
			case "converge":
				w.converged()
			case "routes":
				first, second, _ := strings.Cut(value, ",")
				for name, route := range map[string]string{"a": first, "b": second} {
					w.seeRoutes(name, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{v1alpha1.AnnotationRoutes: route}}})
				}
			case "claim":
				w.seeClaim(fmt.Appendf(nil, `{"metadata":{"uid":"c","creationTimestamp":%q},"spec":{"lifetime":%q}}`, now, value))
			case "unclaim":
				w.seeClaim(fmt.Appendf(nil, `{"metadata":{"uid":"c","deletionTimestamp":%q}}`, now))
			case "declare":
				w.seeRecord("a", []byte(`{"metadata":{"managedFields":[{"manager":"user"}]}}`))
			case "announce":
				w.expectLoss("a", namespaceID)
			case "preview":
				namespace.Annotations = map[string]string{v1alpha1.AnnotationClaimUID: "c"}
			case "delete":
				namespace.DeletionTimestamp = new(metav1.Now())
			}
			if step == "make" || step == "preview" || step == "delete" {
				w.seeNamespace(w.of("a"), namespace)
			}
		}
		if finding := w.verdict(); (finding == nil) != (want == "") || mentions(finding, want) != nil {
			t.Errorf("%s: the finding should say %q, and is %v", story, want, finding)
		}
	}
}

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
		w := lenientWitness()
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
				w.seeRecord("a", fmt.Appendf(nil, `{"status":{"phase":%q,"reason":%q,"namespaceUID":"1"}}`, phase, reason))
			}
		}
		if finding := w.verdict(); (finding == nil) != excused {
			t.Errorf("%s: excused should be %t, and the finding is %v", story, excused, finding)
		}
	}
}
