package main

import (
	"archive/tar"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// stubCompiler stands in for `go build -o FILE`. The program that it writes says how it was called.
func stubCompiler(t *testing.T) {
	t.Helper()
	folder := t.TempDir()
	const script = "#!/bin/sh\necho \"$GOOS/$GOARCH CGO_ENABLED=$CGO_ENABLED $*\" >\"$3\"\n"
	must(t, os.WriteFile(filepath.Join(folder, "go"), []byte(script), 0o700))
	t.Setenv("PATH", folder)
	t.Setenv("CGO_ENABLED", "1")
}

func TestAReleaseIsStaticAndHoldsNoPaths(t *testing.T) {
	stubCompiler(t)
	b := builder{version: "v1.2.3"}
	program, err := b.build(t.Context(), plugin, v1.Platform{OS: "windows", Architecture: "arm64"})
	must(t, err)
	call := strings.Fields(string(program.content))
	for _, want := range []string{"windows/arm64", "CGO_ENABLED=0", "-trimpath", versionVariable + "=v1.2.3", "./cmd/" + plugin} {
		if !slices.Contains(call, want) {
			t.Errorf("no %s in %q", want, call)
		}
	}
	if program.name != plugin+".exe" {
		t.Errorf("the program is called %s", program.name)
	}
}

func TestTheIndexHasEachPlatformsOwnProgram(t *testing.T) {
	stubCompiler(t)
	t.Chdir("../..")
	b := &builder{version: "v1.2.3", platforms: strings.Join(imagePlatforms, ",")}
	targets, err := b.targets()
	must(t, err)
	index, err := buildIndex(t.Context(), b, targets)
	must(t, err)
	manifest, err := index.IndexManifest()
	must(t, err)

	var platforms []string
	for _, entry := range manifest.Manifests {
		platform := entry.Platform.String()
		platforms = append(platforms, platform)
		image, err := index.Image(entry.Digest)
		must(t, err)
		config, err := image.ConfigFile()
		must(t, err)
		if call := programOf(t, image); config.Platform().String() != platform || !strings.HasPrefix(call, platform+" CGO_ENABLED=0 ") {
			t.Errorf("the image for %s is configured for %s, and was built with %s", platform, config.Platform(), call)
		}
	}
	if want := []string{"linux/amd64", "linux/arm64"}; !slices.Equal(platforms, want) {
		t.Errorf("the index has %q, want %q", platforms, want)
	}
}

func programOf(t *testing.T, image v1.Image) string {
	t.Helper()
	files := mutate.Extract(image)
	defer func() { _ = files.Close() }()
	for archive := tar.NewReader(files); ; {
		header, err := archive.Next()
		must(t, err)
		if header.Name == controller {
			content, err := io.ReadAll(archive)
			must(t, err)
			return string(content)
		}
	}
}
