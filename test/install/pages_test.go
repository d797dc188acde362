package install

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/programs"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

var codeSpan = regexp.MustCompile("`([^`]+)`")

func readPage(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(testenv.Path("docs", page))
	testenv.Must(t, err)
	return string(text)
}

// section returns the text of a page from a heading to the next.
func section(t *testing.T, page, heading string) string {
	t.Helper()
	_, text, found := strings.Cut(readPage(t, page), "# "+heading+"\n")
	if !found {
		t.Fatalf("docs/%s has no heading %q", page, heading)
	}
	text, _, _ = strings.Cut(text, "\n#")
	return text
}

// codeIn returns what stands between backquotes.
func codeIn(text string) (spans []string) {
	for _, match := range codeSpan.FindAllStringSubmatch(text, -1) {
		spans = append(spans, match[1])
	}
	return spans
}

var (
	releasedChart    = regexp.MustCompile(`oci://\S+ --version (\S+)`)
	releasedManifest = regexp.MustCompile(`https://\S+/download/(\S+)/install.yaml`)
)

// follow runs the commands under a heading of the page on installing. A source tree stands in for the release that they name.
func follow(t *testing.T, env *testenv.Env, tree, heading string) {
	t.Helper()
	const page, image = "operators/install.md", "registry.example.com/tenant-controller"
	_, script, found := strings.Cut(section(t, page, heading), "```sh\n")
	if !found {
		t.Fatalf("docs/%s has no commands under %q", page, heading)
	}
	script, _, _ = strings.Cut(script, "```")
	script = releasedChart.ReplaceAllString(script, "deploy/chart --set-string image.repository="+image+",image.tag=v$1")
	script = releasedManifest.ReplaceAllString(script, "<(sed 's|registry.invalid/tenant-controller:.*|"+image+":$1|' deploy/install.yaml)")

	cmd := env.Command("bash", "-euo", "pipefail", "-c", script)
	cmd.Dir = tree
	cmd.Env = append(cmd.Env, "PATH="+strings.Join([]string{
		filepath.Dir(testenv.Program(t, programs.Kubectl)), filepath.Dir(testenv.Program(t, programs.Helm)), os.Getenv("PATH"),
	}, string(filepath.ListSeparator)))
	testenv.Output(t, cmd)
}
