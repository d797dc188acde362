package e2e

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const tutorial = "tutorial.md"

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// standIns maps what the manual fetches from the internet to what this run uses in its place. An empty one changes nothing.
var standIns = map[string]string{
	`https://\S+/releases/download/[^/]+`:   os.Getenv("E2E_RELEASE_URL"),
	`oci://\S+`:                             os.Getenv("E2E_CHART"),
	`github.com/fission/fission/crds/[^']+`: os.Getenv("E2E_FISSION_CRDS"),
	publishedChart:                          fissionChart + " " + helmArgs,
	`ghcr.io/fission/node-env`:              runtimeImage,
	`echo 'module.exports .*'`:              `printf '#!/bin/sh\necho hello\n'`,
}

// follow runs the commands under some headings of a page of the manual, in one shell.
func (u user) follow(page string, headings ...string) (output string, err error) {
	text, err := os.ReadFile(testenv.Path("docs", page))
	if err != nil {
		return "", err
	}
	var script string
	for _, heading := range headings {
		_, section, _ := strings.Cut(string(text), "# "+heading+"\n")
		section, _, _ = strings.Cut(section, "\n##")
		blocks := shellBlock.FindAllStringSubmatch(section, -1)
		if len(blocks) == 0 {
			return "", fmt.Errorf("%s has no commands under %q", page, heading)
		}
		for _, block := range blocks {
			script += block[1]
		}
	}
	for published, standIn := range standIns {
		if standIn != "" {
			script = regexp.MustCompile(published).ReplaceAllLiteralString(script, standIn)
		}
	}
	if fissionChart != publishedChart {
		script = strings.Replace(script, "helm repo add", "# helm repo add", 1)
	}
	return u.try("", "timeout", "15m", "bash", "-eo", "pipefail", "-c", script)
}

// installByTheTutorial is for an empty cluster.
func installByTheTutorial() error {
	folder, err := os.MkdirTemp("", "tutorial-")
	if err != nil {
		return err
	}
	output, err := user{folder: folder}.follow(tutorial, "1. Get the release", "2. Install Fission", "3. Install the controller")
	fmt.Print(output)
	return errors.Join(err, os.RemoveAll(folder))
}

func TestTheTutorial(t *testing.T) {
	if allowTenants || controllerNamespace != "fission-tenancy" || fissionNamespace != "fission" {
		t.Skip("The tutorial's names may be in use, or may not fit this cluster.")
	}
	if newTenant(t, "probe", "{}").static(t) {
		t.Skip("The tutorial has a dynamic Fission.")
	}
	reader := user{folder: t.TempDir()}.withPlugin(t)
	// A reader has none of these.
	reader.variables += "\nFISSION_NAMESPACE=\nFISSION_ROUTER_URL=\nFISSION_STORAGESVC_URL="
	t.Cleanup(func() {
		_, err := reader.follow(tutorial, "7. Clean up")
		testenv.Must(t, err)
	})
	output, err := reader.follow(tutorial, "4. Add a tenant", "5. Hand it to a team", "6. Deploy a function as the team")
	testenv.Must(t, err)
	t.Log(output)
	if !strings.Contains(output, "team-a   Active   True       True     True         Provisioned") || !strings.HasSuffix(output, "\nhello\n") {
		t.Error("That is not what the tutorial shows.")
	}
}
