package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/spf13/cobra"
)

const (
	controller = "tenant-controller"
	plugin     = "kubectl-tenancy"

	versionVariable = "github.com/fission-tenancy/fission-tenancy/internal/version.Version"
)

// validVersion is what can stand in an image tag, a file name and a linker flag alike.
var validVersion = regexp.MustCompile(`^\w[\w.-]{0,127}$`)

// builder compiles the programs.
type builder struct {
	version   string
	platforms string
	quick     bool
}

func (b *builder) addFlags(cmd *cobra.Command, platforms ...string) {
	flags := cmd.Flags()
	flags.StringVar(&b.version, "version", "", "the version to stamp")
	flags.StringVar(&b.platforms, "platforms", strings.Join(platforms, ","), "the platforms to build for, separated by commas or spaces")
	flags.BoolVar(&b.quick, "quick", false,
		"for tests: compile as a plain `go build` does and so reuse its cache, and do not compress; the programs may need this machine's C library")
}

// targets checks the flags before anything slow starts.
func (b *builder) targets() ([]v1.Platform, error) {
	if !validVersion.MatchString(b.version) {
		return nil, fmt.Errorf("version %q must be letters, digits, dots, dashes and underscores, such as v1.2.3", b.version)
	}
	platforms := strings.Fields(strings.ReplaceAll(b.platforms, ",", " "))
	if len(platforms) == 0 {
		return nil, errors.New("no platform to build for")
	}
	slices.Sort(platforms)
	var targets []v1.Platform
	for _, platform := range slices.Compact(platforms) {
		system, arch, _ := strings.Cut(platform, "/")
		if system == "" || arch == "" || strings.Contains(arch, "/") {
			return nil, fmt.Errorf("platform %q must be OS/ARCH, such as linux/arm64", platform)
		}
		targets = append(targets, v1.Platform{OS: system, Architecture: arch})
	}
	return targets, nil
}

// build compiles one program of cmd/.
func (b *builder) build(ctx context.Context, program string, target v1.Platform) (file, error) {
	folder, err := os.MkdirTemp("", "fission-tenancy-build-")
	if err != nil {
		return file{}, err
	}
	defer func() { _ = os.RemoveAll(folder) }()

	name := program
	if target.OS == "windows" {
		name += ".exe"
	}
	output := filepath.Join(folder, name)
	cmd := exec.CommandContext(ctx, "go", "build", "-o", output, "-ldflags", "-s -w -X "+versionVariable+"="+b.version)
	cmd.Env = append(os.Environ(), "GOOS="+target.OS, "GOARCH="+target.Architecture)
	if !b.quick {
		cmd.Args = append(cmd.Args, "-trimpath")
		cmd.Env = append(cmd.Env, "CGO_ENABLED=0")
	}
	cmd.Args = append(cmd.Args, "./cmd/"+program)
	cmd.Stderr = os.Stderr

	fmt.Fprintf(os.Stderr, "building %s %s for %s\n", program, b.version, target)
	if err := cmd.Run(); err != nil {
		return file{}, fmt.Errorf("build %s for %s: %w", program, target, err)
	}
	content, err := os.ReadFile(output)
	return file{name: name, mode: 0o755, content: content}, err
}
