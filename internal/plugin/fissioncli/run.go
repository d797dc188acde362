// Package fissioncli runs Fission's own CLI for a member of one tenant.
//
// That CLI lists across all namespaces and signs uploads with Fission's master key, and a member
// may do neither. So it runs against a proxy on loopback, which makes each request with the member's credentials.
package fissioncli

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

// Run is one run of the CLI.
type Run struct {
	genericiooptions.IOStreams
	// Say prints one line for people.
	Say func(w io.Writer, format string, args ...any)

	Program   string
	Command   Command
	Config    *rest.Config
	Tenant    string
	Overrides cluster.Overrides
	// Wait says whether to wait for the builds that the command starts. A Timeout of zero is no limit.
	Wait    bool
	Timeout time.Duration
}

// ExitError is the exit code of a CLI that failed, and has said why.
type ExitError int

func (e ExitError) Error() string { return fmt.Sprintf("fission exited with %d", int(e)) }

var stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT}

// Do runs the CLI, and then sees to it that what it has written is what answers.
func (r Run) Do(ctx context.Context) error {
	// From here on a signal must not end this process before the folder is removed.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, stopSignals...)
	defer signal.Stop(signals)
	folder, err := os.MkdirTemp("", "kubectl-tenancy-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)

	p, err := newProxy(ctx, r, folder)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	// Any user of the machine can connect, so each path begins with a secret. It is in no command line, which all can read.
	secret := "/" + rand.Text()
	server := &http.Server{Handler: p.handler(secret), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	defer server.Close()

	exit := r.execute(ctx, p, "http://"+listener.Addr().String()+secret, signals)

	// A Package whose build does not start would stay broken, so this comes whatever the exit.
	if err := p.packages.startBuilds(ctx); err != nil || exit != nil {
		if exit != nil && err != nil {
			r.Say(r.ErrOut, "error: %v", err)
		}
		return cmp.Or(exit, err)
	}
	if r.Wait {
		waiting, stop := signal.NotifyContext(ctx, stopSignals...)
		defer stop()
		if err := p.packages.awaitBuilds(waiting, r.Timeout); err != nil {
			return err
		}
		if err := p.awaitRollout(waiting); err != nil {
			return err
		}
	}
	return p.printURLs(ctx)
}

// execute runs the CLI to its end, and passes on each signal.
func (r Run) execute(ctx context.Context, p *proxy, address string, signals <-chan os.Signal) error {
	// The context has the name that the command line asks for, if it does.
	name, kubeconfig := cmp.Or(r.Command.Context, r.Tenant), filepath.Join(p.folder, "kubeconfig")
	if err := clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: address}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, Namespace: r.Tenant}},
		CurrentContext: name,
	}, kubeconfig); err != nil {
		return err
	}
	cli := exec.CommandContext(ctx, r.Program, r.Command.arguments()...)
	cli.Stdin, cli.Stdout, cli.Stderr = r.In, r.Out, r.ErrOut
	cli.Env = append(os.Environ(), "KUBECONFIG="+kubeconfig, "FISSION_DEFAULT_NAMESPACE=", "FISSION_STORAGESVC_URL="+address, "FISSION_ROUTER_URL="+address,
		"FISSION_NAMESPACE="+anyFissionNamespace)
	if r.Command.is("spec apply") {
		cli.Env = append(cli.Env, "TMPDIR="+p.folder, "TMP="+p.folder)
	}
	if r.Command.is("archive get-url") {
		// It would print the proxy's address, which ends with this command.
		var printed bytes.Buffer
		cli.Stdout = &printed
		defer func() {
			if tenant, err := p.tenant(); err == nil {
				fmt.Fprint(r.Out, strings.ReplaceAll(printed.String(), address, "http://"+fission.Storage+"."+tenant.fissionNamespace))
			}
		}()
	}
	if err := cli.Start(); err != nil {
		return err
	}

	ended := make(chan error, 1)
	go func() { ended <- cli.Wait() }()
	for {
		select {
		case received := <-signals:
			_ = cli.Process.Signal(received) // It may have just ended.
		case err := <-ended:
			exit, exited := errors.AsType[*exec.ExitError](err)
			if !exited {
				return err
			}
			if status, known := exit.Sys().(syscall.WaitStatus); known && status.Signaled() {
				return ExitError(128 + int(status.Signal())) // As a shell reports it.
			}
			return ExitError(exit.ExitCode())
		}
	}
}
