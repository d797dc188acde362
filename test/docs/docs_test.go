package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const root = "../.."

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(root, pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("%s matches %v (%v)", pattern, paths, err)
	}
	return paths
}

func manual(t *testing.T) (pages []string) {
	t.Helper()
	return append(glob(t, "docs/*.md"), glob(t, "docs/*/*.md")...)
}

// captures returns the first group of every match, sorted and without repeats.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestTroubleshootingHasEveryReason(t *testing.T) {
	var source strings.Builder
	for _, path := range glob(t, "apis/tenancy/v1alpha1/*.go") {
		source.WriteString(read(t, path))
	}
	reasons := captures(`\bReason\w+ += "(\w+)"`, source.String())
	documented := captures("(?m)^\\| `(\\w+)` \\| \\S", read(t, filepath.Join(root, "docs/operators/troubleshooting.md")))
	if diff := cmp.Diff(reasons, documented); diff != "" || len(reasons) == 0 {
		t.Errorf("reasons (-in the API +on the page):\n%s", diff)
	}
}

func anchors(page string) (slugs []string) {
	for _, heading := range captures(`(?m)^#+ (.+)$`, page) {
		slugs = append(slugs, strings.ReplaceAll(regexp.MustCompile(`[^-\w ]`).ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
	}
	return slugs
}

func TestLinksLeadSomewhere(t *testing.T) {
	code := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	for _, page := range append(manual(t), glob(t, "*.md")...) {
		for _, link := range captures(`\]\(([^):\s]+)\)`, code.ReplaceAllString(read(t, page), "")) {
			file, anchor, _ := strings.Cut(link, "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil || (anchor != "" && !slices.Contains(anchors(read(t, target)), anchor)) {
				t.Errorf("%s links to %s", page, link)
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	readme := read(t, filepath.Join(root, "README.md"))
	for _, page := range manual(t) {
		if link := "(" + strings.TrimPrefix(page, root+"/") + ")"; !strings.Contains(readme, link) {
			t.Errorf("the README lacks %s", link)
		}
	}
}

func TestTheFirstStepIsTheSameEverywhere(t *testing.T) {
	_, manifest, _ := strings.Cut(read(t, filepath.Join(root, "examples/team-a.yaml")), "\n")
	for _, file := range []string{"README.md", "docs/tutorial.md", "deploy/chart/templates/NOTES.txt"} {
		text := read(t, filepath.Join(root, file))
		if !strings.Contains(text, manifest) || !strings.Contains(text, "kubectl wait --for=condition=Ready tns/") {
			t.Errorf("%s does not apply and wait for:\n%s", file, manifest)
		}
	}
}
