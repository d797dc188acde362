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

func imageCommand() *cobra.Command {
	var b builder
	cmd := &cobra.Command{
		Use:   "image REPOSITORY",
		Short: "Push the controller's image, tagged with the version, and print REPOSITORY@DIGEST",
		Args:  cobra.ExactArgs(1),
		RunE:  func(cmd *cobra.Command, args []string) error { return pushImage(cmd.Context(), &b, args[0]) },
	}
	b.addFlags(cmd, "linux/amd64", "linux/arm64")
	return cmd
}

func pushImage(ctx context.Context, b *builder, repositoryName string) error {
	targets, err := b.targets()
	if err != nil {
		return err
	}
	// Strict, so that a name without a host is never taken to mean Docker Hub.
	repository, err := name.NewRepository(repositoryName, name.StrictValidation)
	if err != nil {
		return fmt.Errorf("image %q must be a registry and a path with no tag, such as registry.example.com/tenant-controller: %w", repositoryName, err)
	}
	tag := repository.Tag(b.version)
	if err := remote.CheckPushPermission(tag, authn.DefaultKeychain, http.DefaultTransport); err != nil {
		return fmt.Errorf("cannot push to %s: %w", repository, err)
	}
	index, err := buildIndex(ctx, b, targets)
	if err != nil {
		return err
	}
	if err := remote.WriteIndex(tag, index, remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain)); err != nil {
		return fmt.Errorf("push %s: %w", tag, err)
	}
	digest, err := index.Digest()
	if err != nil {
		return err
	}
	fmt.Println(repository.Digest(digest.String()))
	return nil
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
	packed, err := tarGz(append(files, binary))
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(packed)), nil }
	return tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer))
}
