package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/fission-tenancy/fission-tenancy/test/framework/programs"
)

func deployCommand() *cobra.Command {
	var b builder
	cmd := &cobra.Command{
		Use:   "deploy REPOSITORY [-- HELM FLAGS]",
		Short: "Push the controller's image, and install or upgrade the chart with it in the current cluster",
		Args:  cobra.MinimumNArgs(1),
		RunE:  func(cmd *cobra.Command, args []string) error { return deploy(cmd.Context(), &b, args[0], args[1:]) },
	}
	b.addFlags(cmd, imagePlatforms...)
	return cmd
}

func deploy(ctx context.Context, b *builder, repository string, helmFlags []string) error {
	image, err := planImage(b, repository)
	if err != nil {
		return err
	}
	helm, err := programs.Find(ctx, programs.Helm)
	if err != nil {
		return err
	}
	upgrade := func(output io.Writer, flags ...string) error {
		cmd := exec.CommandContext(ctx, helm, "upgrade", "--install", "fission-tenancy", "deploy/chart",
			"--namespace=fission-tenancy", "--create-namespace", "--reset-then-reuse-values")
		cmd.Args = append(append(cmd.Args, helmFlags...), flags...)
		cmd.Stdout, cmd.Stderr = output, os.Stderr
		return cmd.Run()
	}

	// A bad value or an unreachable cluster shows now, and not after minutes of compiling.
	if err := upgrade(io.Discard, "--dry-run=server"); err != nil {
		return fmt.Errorf("nothing was pushed or installed, since helm's dry run failed (to replace an installation from install.yaml, see docs/upgrade.md): %w", err)
	}
	pushed, err := image.push(ctx)
	if err != nil {
		return err
	}
	err = upgrade(os.Stdout, "--set-string=image.repository="+pushed.Context().Name(), "--set-string=image.digest="+pushed.DigestStr())
	if err != nil {
		return fmt.Errorf("%s is pushed, but helm failed: %w", pushed, err)
	}
	return nil
}
