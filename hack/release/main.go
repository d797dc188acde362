// Command release builds what is handed to users: the controller's image, which it
// can also deploy, and the release archives. Run it from the root of the source tree.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	root := &cobra.Command{Use: "release", SilenceErrors: true, SilenceUsage: true}
	root.AddCommand(imageCommand(), deployCommand(), distCommand())
	return root.ExecuteContext(ctx)
}
