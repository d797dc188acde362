package previews

import (
	"math/rand/v2"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"
)

func TestNoTwoBranchesShareAName(t *testing.T) {
	random, owners := rand.New(rand.NewPCG(1, 2)), map[string]string{}
	parts := []string{"a", "A", "x", "-", "--", "/", "_", ".", "é", "7", strings.Repeat("long", 7)}
	var check func(branch string, depth int)
	check = func(branch string, depth int) {
		for _, name := range ClaimNames(branch) {
			if owner, taken := owners[name]; (taken && owner != branch) || len(validation.IsDNS1123Label(name)) > 0 {
				t.Fatalf("%q gets the name %q, beside %q", branch, name, owner)
			}
			// Somebody may name a branch after another's claim.
			if owners[name] = branch; depth > 0 {
				check(name, depth-1)
			}
		}
	}
	for range 2000 {
		var branch string
		for range 1 + random.IntN(6) {
			branch += parts[random.IntN(len(parts))]
		}
		check(branch, 1)
	}
}

// Claims are stored under these names, so they must never change.
func TestTheNamesOfABranch(t *testing.T) {
	for branch, want := range map[string]string{
		"pr-7":                                "pr-7 pr-7--c1cec5c4a6 x--c1cec5c4a6",
		"refs/heads/feature/JIRA-123_fix\r\n": "feature-jira-123-fix--a248506be1 x--a248506be1",
	} {
		if got := strings.Join(ClaimNames(Branch(branch)), " "); got != want {
			t.Errorf("%q: %s, want %s", branch, got, want)
		}
	}
}
