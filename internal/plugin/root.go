package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/fissioncli"
	"github.com/fission-tenancy/fission-tenancy/internal/version"
)

// Exit codes, beside 0.
const (
	exitError = 1
	exitUsage = 2
	// exitUnwell means that the command did its work, and the cluster is not as it should be.
	exitUnwell = 3

	// diff exits as kubectl diff does.
	exitDiffers    = 1
	exitDiffFailed = 2
)

// completionProgram is the name under which kubectl asks a plugin for completions.
const completionProgram = "kubectl_complete-tenancy"

// requestTimeout is the API server's own limit. It keeps a server that hangs from holding a script for ever.
const requestTimeout = time.Minute

// unwellError ends a command with exitUnwell.
type unwellError struct{ error }

// errDiffers ends diff with exitDiffers. It is not printed.
var errDiffers = errors.New("the manifests differ from the cluster")

// app holds what the commands share.
type app struct {
	genericiooptions.IOStreams
	kubeconfig *genericclioptions.ConfigFlags
	overrides  cluster.Overrides
	format     string
	// started is true once the command line has been accepted.
	started bool
}

// Main runs the plugin and returns its exit code. args begins with the program's name.
func Main(ctx context.Context, args []string, streams genericiooptions.IOStreams) int {
	program, args := filepath.Base(args[0]), args[1:]
	if strings.TrimSuffix(program, ".exe") == completionProgram {
		args = append([]string{cobra.ShellCompRequestCmd}, args...)
	}
	a := &app{IOStreams: streams, kubeconfig: genericclioptions.NewConfigFlags(false)}
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if errors.Is(err, errDiffers) {
		return exitDiffers
	}
	if exit, passedOn := errors.AsType[fissioncli.ExitError](err); passedOn {
		return int(exit)
	}
	for line := range strings.Lines("error: " + err.Error()) {
		printLine(a.ErrOut, "%s", strings.TrimSuffix(line, "\n"))
	}
	switch {
	case !a.started:
		printLine(a.ErrOut, "See '%s --help'.", command.CommandPath())
		return exitUsage
	case command.Name() == "diff":
		return exitDiffFailed
	case errors.As(err, &unwellError{}):
		return exitUnwell
	default:
		return exitError
	}
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:         "kubectl-tenancy",
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl tenancy"},
		Long: `Onboard namespaces to Fission, offboard them, and find out what is wrong.

Exit codes: 0 success, 1 an error, 2 a bad command line, 3 a tenant or the
installation is not as it should be. diff exits as kubectl diff does, and
fission as the fission CLI did.`,
		Version:       version.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.ErrOut)
	root.SetVersionTemplate("kubectl-tenancy {{.Version}}\n")
	// cobra's own flag would take -v, which to kubectl's users means verbosity.
	root.Flags().Bool("version", false, "Print the plugin's version")

	flags := root.PersistentFlags()
	// Tenants are named as arguments, and nothing here uses the discovery cache.
	a.kubeconfig.Namespace, a.kubeconfig.CacheDir = nil, nil
	a.kubeconfig.AddFlags(flags)
	flags.Lookup("request-timeout").Usage = "How long to wait for a single request, such as 10s. 0 is the API server's own limit, a minute"
	flags.Var(nameValue{&a.overrides.Namespace}, "controller-namespace",
		"The tenant controller's namespace. Unset: where its Deployment is, or fission-tenancy")
	flags.Var(nameValue{&a.overrides.FissionNamespace}, "fission-namespace",
		"Where Fission is installed. Unset: what the controller's Deployment says, or fission")

	addGroup(root, "Change tenants", a.onboardCommand(), a.offboardCommand(), a.suspendCommand(), a.resumeCommand(), a.archivesCommand())
	addGroup(root, "Ship as a member", a.fissionCommand(), a.previewCommand())
	addGroup(root, "Look, and change nothing", a.statusCommand(), a.usageCommand(), a.accessCommand(), a.diffCommand(), a.doctorCommand(), a.importCommand())
	root.AddCommand(&cobra.Command{
		Use:   "version",
		Short: "Print the plugin's version",
		Args:  cobra.NoArgs,
		Run:   func(*cobra.Command, []string) { printLine(a.Out, "kubectl-tenancy %s", version.Version) },
	})
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
	}
	root.AddCommand(commands...)
}

// command completes a command that talks to the cluster and has an --output flag.
func (a *app) command(command *cobra.Command, run func(context.Context, *cluster.Client) error) *cobra.Command {
	addChoice(command, &a.format, "output", "o", "Output format", formatJSON, formatYAML)
	command.RunE = func(command *cobra.Command, _ []string) error {
		a.started = true
		client, err := a.connect()
		if err != nil {
			return err
		}
		return run(command.Context(), client)
	}
	return command
}

func (a *app) connect() (*cluster.Client, error) {
	config, err := a.restConfig()
	if err != nil {
		return nil, err
	}
	return cluster.New(config)
}

func (a *app) restConfig() (*rest.Config, error) {
	config, err := restConfig(a.kubeconfig)
	if err != nil {
		return nil, err
	}
	config.Timeout = cmp.Or(config.Timeout, requestTimeout)
	config.UserAgent = "kubectl-tenancy/" + version.Version
	config.WarningHandler = rest.NewWarningWriter(a.ErrOut, rest.WarningWriterOptions{Deduplicate: true})
	return config, nil
}

// restConfig refuses to fall back on localhost:8080, whose "connection refused" hides the cause.
func restConfig(flags *genericclioptions.ConfigFlags) (*rest.Config, error) {
	config, err := flags.ToRESTConfig()
	if err != nil {
		return nil, fmt.Errorf("cannot load the kubeconfig: %w", err)
	}
	if config.Host != clientcmd.ClusterDefaults.Server || *flags.APIServer != "" || *flags.Context != "" || *flags.ClusterName != "" {
		return config, nil
	}
	if raw, err := flags.ToRawKubeConfigLoader().RawConfig(); err == nil && raw.CurrentContext == "" {
		return nil, errors.New("no cluster is configured: set KUBECONFIG or a current context, or pass --kubeconfig or --context")
	}
	return config, nil
}
