// Command tenant-controller onboards namespaces to Fission, as TenantNamespaces ask.
package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/go-logr/zapr"
	"github.com/spf13/pflag"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"

	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/internal/logging"
	"github.com/fission-tenancy/fission-tenancy/internal/version"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

func main() { os.Exit(run()) }

func run() int {
	opts, err := parseOptions(os.Args[1:], os.LookupEnv)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		fmt.Print(usage())
		return 0
	case err != nil:
		fmt.Fprintf(os.Stderr, "tenant-controller: %s (see --help)\n", strings.ReplaceAll(err.Error(), "\n", "; "))
		return exitUsage
	case opts.version:
		fmt.Println("tenant-controller", version.Version)
		return 0
	}

	if debug.SetMemoryLimit(-1) == 0 {
		// The chart sets GOMEMLIMIT from the pod's limit, which a node that enforces none may give as 0. The collector would then never rest.
		debug.SetMemoryLimit(math.MaxInt64)
	}
	log := logging.Escape(newLogger(opts.logLevel, opts.logFormat))
	klog.SetLoggerWithOptions(zapr.NewLogger(log.Named("client-go")), klog.ContextualLogger(true))
	if err := serve(opts, log); err != nil {
		log.Error("Exiting", zap.String("cause", err.Error()))
		return exitFailed
	}
	log.Info("Stopped")
	return 0
}

func serve(opts *options, log *zap.Logger) error {
	restConfig, err := loadKubeconfig(opts.kubeconfig)
	if err != nil {
		return err
	}
	restConfig.QPS, restConfig.Burst = opts.qps, opts.burst
	config := opts.config
	config.RESTConfig, config.Logger = restConfig, log

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// With the handler gone, a second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	return controllers.Run(ctx, config)
}

func loadKubeconfig(path string) (*rest.Config, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = path
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{}).ClientConfig()
	switch {
	case clientcmd.IsEmptyConfig(err):
		return nil, errors.New("no cluster is configured: pass a --kubeconfig with a current context, set KUBECONFIG, or run in a pod with a ServiceAccount token")
	case err != nil:
		return nil, fmt.Errorf("cannot load the kubeconfig: %w", err)
	}
	return config, nil
}

// newLogger does not sample, which would drop the lines of most tenants in a burst.
func newLogger(level zapcore.Level, format string) *zap.Logger {
	fields := zap.NewProductionEncoderConfig()
	fields.EncodeTime, fields.EncodeDuration = zapcore.ISO8601TimeEncoder, zapcore.StringDurationEncoder
	encoder := zapcore.NewJSONEncoder(fields)
	if format == formatConsole {
		encoder = zapcore.NewConsoleEncoder(fields)
	}
	return zap.New(zapcore.NewCore(encoder, zapcore.Lock(os.Stderr), level))
}
