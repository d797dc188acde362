package release

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const module = "github.com/fission-tenancy/fission-tenancy"

func git(t *testing.T, folder string, args ...string) string {
	t.Helper()
	args = append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)
	return testenv.Output(t, in(folder, exec.Command("git", args...), "GIT_CONFIG_GLOBAL="+os.DevNull))
}

// publish commits the working tree, but for what Git ignores, to a new repository, and tags it.
func publish(t *testing.T) string {
	t.Helper()
	origin := t.TempDir()
	git(t, origin, "init")
	git(t, testenv.Path(), "--git-dir", filepath.Join(origin, ".git"), "--work-tree=.", "add", "--all")
	git(t, origin, "commit", "--message=release")
	git(t, origin, "tag", version)
	return "file://" + origin
}

func TestGoInstallOfAClone(t *testing.T) {
	clone, bin := t.TempDir(), t.TempDir()
	git(t, clone, "clone", publish(t), ".")
	testenv.Output(t, in(clone, exec.Command("go", "install", "-buildvcs=true", "-ldflags=-w", "./cmd/..."), "GOBIN="+bin))
	testenv.Must(t, os.RemoveAll(clone))

	env.Install(t)
	checkPrograms(t, bin, "from-clone")
}

// download has Go fetch the module from a Git URL. It uses a cache of its own, to keep
// a made-up version out of the user's.
func download(t *testing.T, url string) (folder string) {
	t.Helper()
	output := testenv.Output(t, in(t.TempDir(), exec.Command("go", "mod", "download", "-modcacherw", "-json", module+"@"+version),
		"GOMODCACHE="+t.TempDir(), "GOPRIVATE="+module, "GONOPROXY="+module, "GONOSUMDB="+module, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url."+url+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module))
	var downloaded struct{ Dir string }
	testenv.Must(t, json.Unmarshal([]byte(output), &downloaded))
	return downloaded.Dir
}

func TestAnotherModuleImportsTheClients(t *testing.T) {
	source, consumer := download(t, publish(t)), t.TempDir()
	testenv.Must(t, os.CopyFS(consumer, os.DirFS("testdata/consumer")))
	sums, err := os.ReadFile(filepath.Join(source, "go.sum"))
	testenv.Must(t, err)
	testenv.Must(t, os.WriteFile(filepath.Join(consumer, "go.sum"), sums, 0o600))
	for _, args := range [][]string{
		{"mod", "init", "example.com/consumer"},
		{"mod", "edit", "-require=" + module + "@" + version, "-replace=" + module + "=" + source},
		{"build", "-mod=mod", "-ldflags=-w", "."},
	} {
		testenv.Output(t, in(consumer, exec.Command("go", args...)))
	}

	env.Install(t)
	if got := testenv.Output(t, env.Command(filepath.Join(consumer, "consumer"))); got != "from-module DispatchRemove\n" {
		t.Errorf("the consumer printed %q, want the TenantNamespace with its default", got)
	}
}
