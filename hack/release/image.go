package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"github.com/spf13/cobra"
)

// nonRoot is numeric, so that the kubelet can check it against runAsNonRoot.
const nonRoot = "65532:65532"

var imagePlatforms = []string{"linux/amd64", "linux/arm64"}

func imageCommand() *cobra.Command {
	var b builder
	cmd := &cobra.Command{
		Use:   "image REPOSITORY",
		Short: "Push the controller's image, tagged with the version, and print REPOSITORY@DIGEST",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			image, err := planImage(&b, args[0])
			if err != nil {
				return err
			}
			pushed, err := image.push(cmd.Context())
			if err == nil {
				fmt.Println(pushed)
			}
			return err
		},
	}
	b.addFlags(cmd, imagePlatforms...)
	return cmd
}

// plannedImage is an image whose name and platforms have been checked.
type plannedImage struct {
	builder *builder
	tag     name.Tag
	targets []v1.Platform
}

func planImage(b *builder, repositoryName string) (plannedImage, error) {
	targets, err := b.targets()
	if err != nil {
		return plannedImage{}, err
	}
	for _, target := range targets {
		if target.OS != "linux" {
			return plannedImage{}, fmt.Errorf("platform %q: an image must be for linux", target)
		}
	}
	// Strict, so that a name without a host is never taken to mean Docker Hub.
	repository, err := name.NewRepository(repositoryName, name.StrictValidation)
	if err != nil {
		return plannedImage{}, fmt.Errorf("image %q must be a registry and a path with no tag, such as registry.example.com/tenant-controller: %w", repositoryName, err)
	}
	return plannedImage{builder: b, tag: repository.Tag(b.version), targets: targets}, nil
}

func (p plannedImage) push(ctx context.Context) (name.Digest, error) {
	if err := remote.CheckPushPermission(p.tag, authn.DefaultKeychain, http.DefaultTransport); err != nil {
		return name.Digest{}, fmt.Errorf("cannot push to %s: %w", p.tag.Repository, err)
	}
	index, err := buildIndex(ctx, p.builder, p.targets)
	if err != nil {
		return name.Digest{}, err
	}
	if err := remote.WriteIndex(p.tag, index, remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain)); err != nil {
		return name.Digest{}, fmt.Errorf("push %s: %w", p.tag, err)
	}
	digest, err := index.Digest()
	return p.tag.Digest(digest.String()), err
}

func buildIndex(ctx context.Context, b *builder, targets []v1.Platform) (v1.ImageIndex, error) {
	index := mutate.IndexMediaType(empty.Index, types.OCIImageIndex)
	for _, target := range targets {
		image, err := buildImage(ctx, b, target)
		if err != nil {
			return nil, err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &target}})
	}
	return index, nil
}

// buildImage needs no base image: the program is static, and trusts only the cluster's own CA.
func buildImage(ctx context.Context, b *builder, target v1.Platform) (v1.Image, error) {
	layer, err := buildLayer(ctx, b, target)
	if err != nil {
		return nil, err
	}
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	image, err := mutate.ConfigFile(base, &v1.ConfigFile{
		OS:           target.OS,
		Architecture: target.Architecture,
		RootFS:       v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{"/" + controller},
			User:       nonRoot,
			Labels: map[string]string{
				"org.opencontainers.image.title":    controller,
				"org.opencontainers.image.version":  b.version,
				"org.opencontainers.image.licenses": "Apache-2.0",
			},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, layer)
}

func buildLayer(ctx context.Context, b *builder, target v1.Platform) (v1.Layer, error) {
	files, err := readTrees("LICENSE")
	if err != nil {
		return nil, err
	}
	binary, err := b.build(ctx, controller, target)
	if err != nil {
		return nil, err
	}
	packed, err := tarGz(append(files, binary), b.quick)
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(packed)), nil }
	return tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer))
}
