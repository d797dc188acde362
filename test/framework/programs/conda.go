package programs

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var condaPackages = map[string]string{
	Etcd:              "etcd=3.4",
	APIServer:         "kubernetes-server=1.34",
	ControllerManager: "kubernetes-server=1.34",
	Kubectl:           "kubernetes-client=1.34",
	Helm:              "kubernetes-helm=4",
	Ko:                "ko=0.18",
	GoReleaser:        "goreleaser=2.11",
	Actionlint:        "actionlint=1.7",
}

// fromCondaForge installs the program's package into a prefix of its own, once.
func fromCondaForge(ctx context.Context, micromamba, cache, name string) (string, error) {
	spec, known := condaPackages[name]
	if !known {
		return "", fmt.Errorf("unknown program %q", name)
	}
	prefix := filepath.Join(cache, "conda-"+strings.ReplaceAll(spec, "=", "-"))
	program, complete := filepath.Join(prefix, "bin", name), filepath.Join(prefix, ".complete")
	err := WithLock(filepath.Join(cache, "conda.lock"), func() error {
		if exists(complete) && exists(program) {
			return nil
		}
		if err := condaCreate(ctx, micromamba, prefix, spec); err != nil {
			return err
		}
		return os.WriteFile(complete, nil, 0o600)
	})
	return program, err
}

func condaCreate(ctx context.Context, micromamba, prefix, spec string) error {
	fmt.Fprintf(os.Stderr, "Installing %s from conda-forge into %s\n", spec, prefix)
	if err := os.RemoveAll(prefix); err != nil {
		return err
	}
	create := exec.CommandContext(ctx, micromamba, "create", "--yes", "--quiet",
		"--prefix", prefix, "--override-channels", "--channel", "conda-forge", spec)
	if output, err := create.CombinedOutput(); err != nil {
		return fmt.Errorf("installing %s with micromamba: %w\n%s", spec, err, output)
	}
	return nil
}
