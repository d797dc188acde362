package release

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func TestTheArchiveInstallsAndRuns(t *testing.T) {
	dist := filepath.Join(t.TempDir(), "a folder")
	testenv.Output(t, makeCommand("dist", "DIST="+dist))

	name := fmt.Sprintf("fission-tenancy_%s_%s_%s.tar.gz", version, runtime.GOOS, runtime.GOARCH)
	archive, err := os.ReadFile(filepath.Join(dist, name))
	testenv.Must(t, err)
	checksums, err := os.ReadFile(filepath.Join(dist, "checksums.txt"))
	testenv.Must(t, err)
	if want := fmt.Sprintf("%x  %s\n", sha256.Sum256(archive), name); string(checksums) != want {
		t.Errorf("checksums.txt is %q, want %q", checksums, want)
	}

	folder := unpack(t, bytes.NewReader(archive))
	env.Helm(t, "lint", "--strict", filepath.Join(folder, "deploy/chart"))
	env.Kubectl(t, "apply", "-f", filepath.Join(folder, "deploy/install.yaml"))
	checkPrograms(t, folder, "from-archive")
}
