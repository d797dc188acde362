// Command baseimage pushes the image that ko builds on, and prints its name. Run it from the root of the source tree.
//
//	baseimage REPOSITORY "PLATFORM..."
//
// The controller is static, and trusts only the cluster's own CA, so the base needs nothing but the license and a user.
// ko cannot start from an empty image, and its default is one that a build would have to fetch and to trust.
package main

import (
	"archive/tar"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"testing/fstest"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal(`usage: baseimage REPOSITORY "PLATFORM..."`)
	}
	pushed, err := push(os.Args[1], strings.Fields(cmp.Or(os.Args[2], "linux/amd64 linux/arm64")))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pushed)
}

func push(target string, platforms []string) (pushed name.Digest, err error) {
	// Strict, so that a name without a host is never taken to mean Docker Hub.
	repository, err := name.NewRepository(target, name.StrictValidation)
	if err != nil {
		return pushed, fmt.Errorf("image %q must be a registry and a path with no tag, such as registry.example.com/tenant-controller: %w", target, err)
	}
	license, err := licenseLayer()
	if err != nil {
		return pushed, err
	}

	index := mutate.IndexMediaType(empty.Index, types.OCIImageIndex)
	for _, platform := range platforms {
		arch, forLinux := strings.CutPrefix(platform, "linux/")
		if !forLinux {
			return pushed, fmt.Errorf("platform %q: an image must be for linux", platform)
		}
		config := &v1.ConfigFile{OS: "linux", Architecture: arch, RootFS: v1.RootFS{Type: "layers"}, Config: v1.Config{
			// The user is numeric, so that the kubelet can check it against runAsNonRoot.
			User:   "65532:65532",
			Labels: map[string]string{"org.opencontainers.image.title": "tenant-controller", "org.opencontainers.image.licenses": "Apache-2.0"},
		}}
		image, err := mutate.ConfigFile(mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON), config)
		if err == nil {
			image, err = mutate.AppendLayers(image, license)
		}
		if err != nil {
			return pushed, err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: config.Platform()}})
	}

	digest, err := index.Digest()
	if err != nil {
		return pushed, err
	}
	pushed = repository.Digest(digest.String())
	if err := remote.WriteIndex(pushed, index, remote.WithAuthFromKeychain(authn.DefaultKeychain)); err != nil {
		return pushed, fmt.Errorf("cannot push to %s: %w", repository, err)
	}
	return pushed, nil
}

func licenseLayer() (v1.Layer, error) {
	text, err := os.ReadFile("LICENSE")
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	if err := errors.Join(archive.AddFS(fstest.MapFS{"LICENSE": {Data: text, Mode: 0o644}}), archive.Close()); err != nil {
		return nil, err
	}
	return tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(packed.Bytes())), nil }, tarball.WithMediaType(types.OCILayer))
}
