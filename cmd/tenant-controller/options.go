package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"go.uber.org/zap/zapcore"

	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

const (
	staticFlag     = "static-namespaces"
	staticVariable = "FISSION_RESOURCE_NAMESPACES"

	formatJSON    = "json"
	formatConsole = "console"
)

type options struct {
	config     controllers.Config
	kubeconfig string
	qps        float32
	burst      int
	logLevel   zapcore.Level
	logFormat  string
	version    bool

	// static holds every use of its flag, so that a second one adds to the first rather than offboard it.
	static []string
}

func (o *options) flags() *pflag.FlagSet {
	o.config = controllers.DefaultConfig()
	c := &o.config
	f := pflag.NewFlagSet("tenant-controller", pflag.ContinueOnError)
	f.SetOutput(io.Discard)
	f.SortFlags = false

	f.StringVar(&o.kubeconfig, "kubeconfig", "", "Path of a kubeconfig. Unset: $KUBECONFIG, ~/.kube/config, then the pod's ServiceAccount.")
	f.StringVar(&c.HTTPAddress, "http-address", ":8080", "Address of /healthz, /readyz and /metrics. Empty serves nothing.")
	f.BoolVar(&c.LeaderElect, "leader-elect", false, "Write only while holding the Lease. Needed with more than one replica.")
	f.StringVar(&c.Namespace, "namespace", c.Namespace, "The controller's own namespace, which holds the Lease.")

	f.StringVar(&c.FissionNamespace, "fission-namespace", c.FissionNamespace, "Where Fission is installed.")
	f.StringVar(&c.RouterURL, "router-url", "", "The `URL` at which callers reach Fission's router, for status.url. Unset: its Service.")
	f.BoolVar(&c.RequireFission, "require-fission", false, "Keep tenants Pending while no Fission is installed.")
	f.BoolVar(&c.AcceptArchivePruning, "accept-archive-pruning", false, "Onboard tenants even though Fission's pruner would delete their archives.")
	f.BoolVar(&c.AcceptSharedKey, "accept-shared-key", false, "Give Owners and Developers access even though Fission shares its master key with tenants, or has none.")

	f.StringSliceVar(&c.ProtectedNamespaces, "protected-namespaces", nil, "Comma-separated `names` that are never onboarded. A * stands for any text.")
	f.BoolVar(&c.Previews, "previews", false, "Serve TenantClaims, and delete the namespaces of those that expire.")

	f.StringArrayVar(&o.static, staticFlag, nil, "Comma-separated `names` to enroll without a label. Unset: $"+staticVariable+". An empty list offboards those enrolled by an earlier one.")
	f.StringVar((*string)(&c.EnrollmentRemovalStrategy), "enrollment-removal-strategy", string(c.EnrollmentRemovalStrategy), "Removal strategy of enrolled TenantNamespaces: DispatchRemove or TrackOnly.")
	f.DurationVar(&c.RemovedRetention, "removed-retention", c.RemovedRetention, "How long an enrolled TenantNamespace stays once Removed.")

	f.StringSliceVar(&c.ExternalComponents, "external-components", nil, "Comma-separated `components` that report from other processes: executor, router, buildermgr.")
	f.DurationVar(&c.ExternalRemovalTimeout, "external-removal-timeout", c.ExternalRemovalTimeout, "How long a removal waits for their reports.")

	f.DurationVar(&c.RetryInterval, "retry-interval", c.RetryInterval, "Longest wait between two tries of a failing tenant.")
	f.DurationVar(&c.ResyncInterval, "resync-interval", c.ResyncInterval, "How often every tenant is checked against the caches.")
	f.IntVar(&c.Workers, "workers", c.Workers, "How many new or edited tenants are worked on at once. Bulk work and retries each get as many.")
	f.Float32Var(&o.qps, "kube-api-qps", 0, "Cap on requests a second. 0 leaves the pace to the API server.")
	f.IntVar(&o.burst, "kube-api-burst", 0, "Requests that may exceed that cap in a burst. 0 allows one second's worth.")

	f.TextVar(&o.logLevel, "log-level", zapcore.InfoLevel, "Least `level` to log: debug, info, warn or error.")
	f.StringVar(&o.logFormat, "log-format", formatJSON, "Format of the log: json or console.")
	f.BoolVar(&o.version, "version", false, "Print the version and exit.")
	return f
}

func usage() string {
	return "Onboards namespaces to Fission, as TenantNamespaces ask.\n\nUsage: tenant-controller [flags]\n\n" +
		new(options).flags().FlagUsages()
}

func parseOptions(args []string, lookupEnv func(string) (string, bool)) (*options, error) {
	o := &options{}
	flags := o.flags()
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	if o.version {
		return o, nil
	}
	if flags.NArg() > 0 {
		return nil, fmt.Errorf("unexpected argument %q: write a flag as --name=value, and quote a value that has spaces", flags.Arg(0))
	}
	for _, names := range []*[]string{&o.config.ExternalComponents, &o.config.ProtectedNamespaces} {
		for i, name := range *names {
			(*names)[i] = strings.TrimSpace(name)
		}
		*names = slices.DeleteFunc(*names, func(name string) bool { return name == "" })
	}
	return o, errors.Join(o.readStaticList(lookupEnv), o.check(), refuseZeros(flags), nameFlags(o.config.Validate()))
}

// settingFlags gives the flag of each setting, as Config.Validate calls it.
var settingFlags = map[string]string{
	"namespace":                   "namespace",
	"Fission namespace":           "fission-namespace",
	"router URL":                  "router-url",
	"enrollment removal strategy": "enrollment-removal-strategy",
	"protected namespace":         "protected-namespaces",
	"removed retention":           "removed-retention",
	"external component":          "external-components",
	"external removal timeout":    "external-removal-timeout",
	"retry interval":              "retry-interval",
	"resync interval":             "resync-interval",
	"number of workers":           "workers",
}

// nameFlags rewords the lines of an error of Config.Validate for somebody who typed flags.
func nameFlags(err error) error {
	if err == nil {
		return nil
	}
	text := "\n" + err.Error()
	for setting, flag := range settingFlags {
		text = strings.ReplaceAll(text, "\ninvalid "+setting+" ", "\ninvalid --"+flag+" ")
	}
	return errors.New(text[1:])
}

// readStaticList leaves the list nil only where neither the flag nor the variable is set.
func (o *options) readStaticList(lookupEnv func(string) (string, bool)) error {
	source, text, set := "--"+staticFlag, strings.Join(o.static, ","), o.static != nil
	if !set {
		source = staticVariable
		if text, set = lookupEnv(staticVariable); !set {
			return nil
		}
	}
	names, err := marks.ParseList(text)
	if err != nil {
		return fmt.Errorf("invalid %s: %w", source, err)
	}
	o.config.StaticNamespaces = names
	return nil
}

func (o *options) check() error {
	switch qps := float64(o.qps); {
	case o.logFormat != formatJSON && o.logFormat != formatConsole:
		return fmt.Errorf("invalid --log-format %q: use json or console", o.logFormat)
	case o.logLevel > zapcore.ErrorLevel:
		return fmt.Errorf("invalid --log-level %q: use debug, info, warn or error", o.logLevel)
	case qps < 0 || math.IsNaN(qps) || math.IsInf(qps, 0):
		return fmt.Errorf("invalid --kube-api-qps %v: use a positive number, or 0 for no cap", o.qps)
	case o.burst < 0:
		return fmt.Errorf("invalid --kube-api-burst %d: use a positive number", o.burst)
	case o.burst > 0 && qps == 0:
		return errors.New("--kube-api-burst has no effect without --kube-api-qps")
	}
	return nil
}

// refuseZeros catches the values that a Config would read as "use the default".
// Somebody who types --removed-retention=0 does not mean 24 hours.
func refuseZeros(flags *pflag.FlagSet) error {
	var problems []error
	flags.Visit(func(flag *pflag.Flag) {
		zeros := []string{"", "0", "0s"}
		if flag.Value.Type() == "string" {
			zeros = zeros[:1]
		}
		if flag.Name != "http-address" && slices.Contains(zeros, flag.Value.String()) && !slices.Contains(zeros, flag.DefValue) {
			problems = append(problems, fmt.Errorf("invalid --%s: it cannot be zero or empty; leave it out for the default, %s", flag.Name, flag.DefValue))
		}
	})
	return errors.Join(problems...)
}
