package release

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func archiveName(project string) string {
	return fmt.Sprintf("%s_%s_%s_%s.tar.gz", project, version, runtime.GOOS, runtime.GOARCH)
}

func readFile(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	testenv.Must(t, err)
	return content
}

// checkDist checks the checksums of a folder, and returns where the main archive is unpacked.
func checkDist(t *testing.T, dist string) string {
	t.Helper()
	expect.Equal(t, archiveName("fission-tenancy")+": OK\ninstall.yaml: OK\n"+archiveName(plugin)+": OK\nuninstall.yaml: OK\n",
		testenv.Output(t, in(dist, exec.Command("sha256sum", "--check", "checksums.txt"))))
	return unpack(t, bytes.NewReader(readFile(t, dist, archiveName("fission-tenancy"))))
}

// checkKrewManifest does as krew would: it compares the checksum, unpacks the archive, and runs the program.
func checkKrewManifest(t *testing.T, dist string) {
	t.Helper()
	var krew struct {
		Spec struct {
			Platforms []struct{ Bin, URI, SHA256 string }
		}
	}
	testenv.Must(t, yaml.Unmarshal(readFile(t, dist, "tenancy.yaml"), &krew))
	expect.Equal(t, 1, len(krew.Spec.Platforms))
	platform := krew.Spec.Platforms[0]
	if !strings.Contains(string(readFile(t, dist, "checksums.txt")), platform.SHA256+"  "+filepath.Base(platform.URI)) {
		t.Errorf("the krew manifest has %+v, which checksums.txt lacks", platform)
	}
	expect.Equal(t, "https://"+module+"/releases/download/"+version+"/"+archiveName(plugin), platform.URI)
	checkVersion(t, filepath.Join(unpack(t, bytes.NewReader(readFile(t, dist, archiveName(plugin)))), platform.Bin))
}

func TestTheArchiveInstallsAndRuns(t *testing.T) {
	needTools(t)
	dist, again := filepath.Join(t.TempDir(), "a folder"), t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(again, "mine"), []byte("kept"), 0o600))
	testenv.Output(t, makeCommand("dist", "DIST="+dist))
	testenv.Output(t, makeCommand("dist", "DIST="+again))
	expect.Equal(t, string(readFile(t, dist, "checksums.txt")), string(readFile(t, again, "checksums.txt")))
	expect.Equal(t, "kept", string(readFile(t, again, "mine")))

	folder := checkDist(t, dist)
	env.Helm(t, "lint", "--strict", filepath.Join(folder, "deploy/chart"))
	env.Kubectl(t, "apply", "-f", filepath.Join(folder, "deploy/install.yaml"))
	checkPrograms(t, folder, "from-archive")
}
