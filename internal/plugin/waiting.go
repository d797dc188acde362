package plugin

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"
)

// waiting holds the flags of a command that follows the controller.
type waiting struct {
	wait    bool
	timeout time.Duration
}

// addWaitFlags adds them to a command, and returns their check.
func (w *waiting) addWaitFlags(command *cobra.Command) cobra.PositionalArgs {
	command.Flags().BoolVar(&w.wait, "wait", true, "Follow the controller until it is done. --wait=false returns once the change is written")
	command.Flags().DurationVar(&w.timeout, "timeout", 2*time.Minute, "How long to wait for the controller. 0 is no limit")
	return func(*cobra.Command, []string) error {
		if w.timeout < 0 {
			return fmt.Errorf("invalid --timeout %s: use a positive time, or 0 for no limit", w.timeout)
		}
		return nil
	}
}

// limit returns a context that ends after --timeout.
func (w *waiting) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if w.timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, w.timeout)
}
