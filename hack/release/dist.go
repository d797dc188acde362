package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/spf13/cobra"
)

// shipped goes into every archive, beside the programs.
var shipped = []string{"LICENSE", "deploy/namespace.yaml", "deploy/install.yaml", "deploy/uninstall.yaml", "deploy/chart"}

func distCommand() *cobra.Command {
	var b builder
	cmd := &cobra.Command{
		Use:   "dist FOLDER",
		Short: "Write an archive for each platform, and checksums.txt",
		Args:  cobra.ExactArgs(1),
		RunE:  func(cmd *cobra.Command, args []string) error { return writeDist(cmd.Context(), &b, args[0]) },
	}
	b.addFlags(cmd, "linux/amd64", "linux/arm64", "darwin/arm64")
	return cmd
}

func writeDist(ctx context.Context, b *builder, folder string) error {
	targets, err := b.targets()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	var checksums bytes.Buffer
	for _, target := range targets {
		archive, err := buildArchive(ctx, b, target)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("fission-tenancy_%s_%s_%s.tar.gz", b.version, target.OS, target.Architecture)
		if err := os.WriteFile(filepath.Join(folder, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(folder, name))
	}
	return os.WriteFile(filepath.Join(folder, "checksums.txt"), checksums.Bytes(), 0o644)
}

func buildArchive(ctx context.Context, b *builder, target v1.Platform) ([]byte, error) {
	files, err := readTrees(shipped...)
	if err != nil {
		return nil, err
	}
	for _, program := range []string{controller, plugin} {
		binary, err := b.build(ctx, program, target)
		if err != nil {
			return nil, err
		}
		files = append(files, binary)
	}
	return tarGz(files, b.quick)
}
