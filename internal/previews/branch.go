package previews

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

var (
	notInAName = regexp.MustCompile(`[^a-z0-9]+`)
	// hashed matches the names that end in a branch's hash. A branch that looks like one gets a hash of its own.
	hashed = regexp.MustCompile(`--[0-9a-f]{10}$`)
)

// longestStem leaves room in a namespace's name, and in a host's label, for the team and the hash.
const longestStem = 24

// Branch is a branch's name without what CI systems put around it.
func Branch(typed string) string {
	return strings.TrimPrefix(strings.TrimSpace(typed), "refs/heads/")
}

// ClaimNames gives the names that the claim of a branch may have, the most readable first. No other branch has any of them.
// A later one serves where an earlier one is taken or too long, as for a branch dev beside the tenant TEAM-dev.
func ClaimNames(branch string) (names []string) {
	if len(validation.IsDNS1123Label(branch)) == 0 && !hashed.MatchString(branch) {
		names = append(names, branch)
	}
	hash := fmt.Sprintf("--%.5x", sha256.Sum256([]byte(branch)))
	stem := strings.Trim(notInAName.ReplaceAllString(strings.ToLower(branch), "-"), "-")
	if stem = strings.TrimRight(stem[:min(len(stem), longestStem)], "-"); stem != "" && stem != "x" {
		names = append(names, stem+hash)
	}
	return append(names, "x"+hash)
}
