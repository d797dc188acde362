package entries

import (
	"fmt"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

func TestCompare(t *testing.T) {
	before := Entries{}.Add("", map[string]any{"list": []string{"a", "b"}, "deep": map[string]any{"gone": 1, "empty": "x"}}).
		AddGuardrails([]plan.Entry{{Path: "members.ada", Value: "Owner"}})
	after := Entries{}.Add("", map[string]any{"list": []string{"b", "a"}, "deep": map[string]any{"new": true, "empty": ""}, "none": []string{}}).
		AddGuardrails([]plan.Entry{{Path: "members.ada", Value: "Owner"}, {Path: "members.ada", Value: "Viewer"}})

	const want = `[~ deep.empty: x → "" - deep.gone: 1 + deep.new: true ~ members.ada: Owner → Owner, Viewer]`
	if got := fmt.Sprint(Compare(before, after)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
