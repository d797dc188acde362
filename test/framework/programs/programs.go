package programs

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// The programs that Find knows.
const (
	Etcd              = "etcd"
	APIServer         = "kube-apiserver"
	ControllerManager = "kube-controller-manager"
	Kubectl           = "kubectl"
	Helm              = "helm"
	Ko                = "ko"
	GoReleaser        = "goreleaser"
	Actionlint        = "actionlint"
)

// Find returns the path of a program. It takes the first of: the folder
// $KUBEBUILDER_ASSETS; conda-forge's build, where micromamba is on the PATH;
// the makers' release, or their source. It never takes the program from the PATH, whose version is unknown.
func Find(ctx context.Context, name string) (string, error) {
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
		if _, err := os.Stat(assets); err != nil {
			return "", fmt.Errorf("KUBEBUILDER_ASSETS: %w", err)
		}
		if path := filepath.Join(assets, name); exists(path) {
			return filepath.Abs(path)
		}
	}
	cache, err := cacheDir()
	if err != nil {
		return "", err
	}
	if micromamba, err := exec.LookPath("micromamba"); err == nil {
		return fromCondaForge(ctx, micromamba, cache, name)
	}
	if source, built := goPackages[name]; built {
		return fromSource(ctx, source, cache, name)
	}
	official, err := releaseOf(name, runtime.GOOS+"-"+runtime.GOARCH)
	if err != nil {
		return "", err
	}
	return fromRelease(ctx, official, cache, name)
}

func cacheDir() (string, error) {
	base, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(base, "fission-tenancy")
	return dir, os.MkdirAll(dir, 0o750)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
