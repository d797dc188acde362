package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/spf13/cobra"

	"github.com/fission-tenancy/fission-tenancy/internal/plugin/fissioncli"
)

func (a *app) fissionCommand() *cobra.Command {
	run := fissioncli.Run{IOStreams: a.IOStreams, Say: printLine}
	command := &cobra.Command{
		Use:   "fission [-n TENANT] -- COMMAND...",
		Short: "Run the fission CLI in one tenant, with a member's rights",
		Long: `Run the fission CLI from your PATH against a proxy that lives as long as the command.
The proxy confines it to one tenant, signs uploads of up to 255 MiB with that tenant's key,
and places triggers inside the tenant's routes. The command then waits for the builds
that it started, fails if one does, and prints the triggers' URLs.`,
		Example: `  kubectl tenancy fission -n pay-dev -- spec apply
  kubectl tenancy fission -n pay-dev -- function log --name hello`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	// All from the first word on is the CLI's, so the -- may be left out.
	command.Flags().SetInterspersed(false)
	command.Flags().VarP(nameValue{&run.Tenant}, "namespace", "n", "The tenant. Unset: the namespace of your context")
	command.Flags().BoolVar(&run.Wait, "wait", true, "Wait for the builds that the command starts, and for the new code to take over")
	command.Flags().DurationVar(&run.Timeout, "timeout", 15*time.Minute, "How long to wait for the builds. 0 is no limit")
	command.Args = func(_ *cobra.Command, args []string) error {
		run.Command = fissioncli.Parse(args)
		switch named := run.Command.Namespace; {
		case len(args) == 0:
			return errors.New("give a command of the fission CLI, such as: kubectl tenancy fission -n pay-dev -- spec apply")
		case named != "" && run.Tenant != "" && named != run.Tenant:
			return fmt.Errorf("the command names both %s and %.100q: give -n once", run.Tenant, named)
		case named != "":
			if err := (nameValue{&run.Tenant}).Set(named); err != nil {
				return fmt.Errorf("%.100q is no tenant's name: %w", named, err)
			}
		}
		*a.kubeconfig.Context = cmp.Or(run.Command.Context, *a.kubeconfig.Context)
		return nil
	}
	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		a.started = true
		if err := run.Command.Refusal(); err != nil {
			return err
		}
		if run.Program, err = exec.LookPath("fission"); err != nil {
			return fmt.Errorf("the fission CLI is not on your PATH: get it from https://fission.io/docs/installation/#install-fission-cli (%w)", err)
		}
		if run.Config, err = a.restConfig(); err != nil {
			return err
		}
		if run.Tenant = cmp.Or(run.Tenant, os.Getenv("FISSION_DEFAULT_NAMESPACE")); run.Tenant == "" {
			if run.Tenant, _, err = a.kubeconfig.ToRawKubeConfigLoader().Namespace(); err != nil {
				return err
			}
		}
		run.Overrides = a.overrides
		return run.Do(command.Context())
	}
	return command
}
