// Command embedded follows tenants as an executor, a router and a buildermgr
// would, and reports as all three. It runs no function and builds nothing: a
// route answers with the name of its function, and builds are log lines.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/fission-tenancy/fission-tenancy/controllers/follower"
	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned"
)

var (
	listen           = flag.String("listen", "127.0.0.1:8888", "address that serves the tenants' routes and /readyz")
	components       = flag.String("components", "executor,router,buildermgr", "components to run; only one process at a time may run executor")
	namespace        = flag.String("namespace", "fission", "Fission's namespace, which holds this process's Lease")
	staticNamespaces = flag.String("static-namespaces", os.Getenv("FISSION_RESOURCE_NAMESPACES"), "namespaces to serve whatever their TenantNamespaces say")
	leaseDuration    = flag.Duration("lease-duration", 15*time.Second, "how long this process's reports count once it is killed")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "embedded:", err)
		os.Exit(1)
	}
}

func run() error {
	if flag.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q: separate names with commas", flag.Arg(0))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	logger, err := zap.NewProduction(zap.WithCaller(false), zap.AddStacktrace(zap.PanicLevel))
	if err != nil {
		return err
	}
	// $KUBECONFIG, or the pod's ServiceAccount.
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(clientcmd.NewDefaultClientConfigLoadingRules(), nil).ClientConfig()
	if err != nil {
		return err
	}
	config.QPS = -1 // client-go's default of five requests a second would make tenants queue.

	tenants, err := newFollower(config, logger)
	if err != nil {
		return err
	}
	tenants.PreRegister(ctx)
	logger.Info("Pre-registered", zap.String("instance", tenants.Instance()), zap.Strings("tenants", tenants.Resolver().Snapshot()))

	parts := &process{config: config, logger: logger, tenants: tenants, routes: http.NotFoundHandler()}
	subscribers, err := parts.build(ctx, strings.Fields(strings.ReplaceAll(*components, ",", " ")))
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return tenants.Run(ctx, subscribers...) })
	group.Go(func() error { return serve(ctx, withReadyz(parts.routes, tenants), logger) })
	return group.Wait()
}

func newFollower(config *rest.Config, logger *zap.Logger) (*follower.Follower, error) {
	kube, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	tenancy, err := versioned.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	return follower.New(follower.Config{
		Kube:             kube,
		Tenancy:          tenancy,
		Logger:           logger,
		StaticNamespaces: strings.Split(*staticNamespaces, ","),
		FissionNamespace: *namespace,
		LeaseNamespace:   *namespace,
		LeaseDuration:    *leaseDuration,
	})
}

// withReadyz keeps traffic from a new replica until it has the routes of every tenant.
func withReadyz(routes http.Handler, tenants *follower.Follower) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/readyz" {
			routes.ServeHTTP(w, r)
		} else if !tenants.Ready() {
			http.Error(w, "still adding tenants", http.StatusServiceUnavailable)
		}
	})
}

func serve(ctx context.Context, handler http.Handler, logger *zap.Logger) error {
	listener, err := net.Listen("tcp", *listen)
	if err != nil {
		return err
	}
	logger.Info("Serving", zap.Stringer("address", listener.Addr()))
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
