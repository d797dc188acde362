package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
	"github.com/fission-tenancy/fission-tenancy/test/framework/subprocess"
)

const (
	envFile        = "env"
	logFile        = "controller.log"
	kubeconfigFile = "kubeconfig"

	// enrolledExample is the tenant of examples/ whose TenantNamespace the controller makes.
	enrolledExample = "tenantnamespace/team-c"
)

type cluster struct {
	dir                         string
	kubectlPath, controllerPath string

	plane       *controlplane.Plane
	controller  *subprocess.Process
	httpAddress string
}

// writeEnv writes the administrator's kubeconfig, and a script that points a shell at it.
func (c *cluster) writeEnv(context.Context) error {
	kubeconfig, err := filepath.Abs(c.path(kubeconfigFile))
	if err != nil {
		return err
	}
	if err := controlplane.WriteKubeconfig(c.plane.Config(), kubeconfig); err != nil {
		return err
	}
	script := fmt.Sprintf("export KUBECONFIG=%s\nexport PATH=%s:%s:\"$PATH\"\n",
		quote(kubeconfig), quote(filepath.Dir(c.controllerPath)), quote(filepath.Dir(c.kubectlPath)))
	return os.WriteFile(c.path(envFile), []byte(script), 0o600)
}

func (c *cluster) install(ctx context.Context) error {
	fmt.Println("Installing deploy/install.yaml")
	if _, err := c.kubectl(ctx, "apply", "-f", "deploy/install.yaml"); err != nil {
		return err
	}
	_, err := c.kubectl(ctx, "wait", "--for=condition=Established", "customresourcedefinitions", "--all")
	return err
}

// startController runs the program here, since no kubelet runs the Deployment's pods.
func (c *cluster) startController(ctx context.Context) error {
	fmt.Println("Running the controller as ServiceAccount fission-tenancy/tenant-controller")
	config, err := c.plane.ServiceAccountConfig(ctx, "fission-tenancy", "tenant-controller")
	if err != nil {
		return err
	}
	kubeconfig := c.path("controller.kubeconfig")
	if err := errors.Join(controlplane.WriteKubeconfig(config, kubeconfig), os.RemoveAll(c.path(logFile))); err != nil {
		return err
	}
	if c.httpAddress, err = subprocess.FreeAddress(); err != nil {
		return err
	}
	cmd := exec.Command(c.controllerPath, "--kubeconfig="+kubeconfig, "--http-address="+c.httpAddress, "--log-format=console")
	c.controller, err = subprocess.Start(cmd, c.path(logFile))
	return err
}

func (c *cluster) onboardExamples(ctx context.Context) error {
	if err := c.show(ctx, "apply", "-f", "examples/"); err != nil {
		return err
	}
	_, err := c.kubectl(ctx, "wait", "--for=create", enrolledExample)
	if err == nil {
		_, err = c.kubectl(ctx, "wait", "--for=condition=Ready", "tenantnamespaces", "--all")
	}
	if c.controller.Exited() {
		return c.controllerEnded()
	}
	if err != nil {
		return errors.Join(err, c.show(ctx, "get", "tns", "-o", "wide"))
	}
	return c.show(ctx, "get", "tns")
}

func (c *cluster) controllerEnded() error {
	return fmt.Errorf("the controller ended (%s):\n%s", c.controller.Wait(), c.controller.Tail(10))
}

func (c *cluster) stop() error {
	if c.controller != nil {
		c.controller.Stop(5 * time.Second)
	}
	return c.plane.Stop()
}

// show runs kubectl as the user would see it.
func (c *cluster) show(ctx context.Context, args ...string) error {
	output, err := c.kubectl(ctx, args...)
	if err == nil {
		fmt.Printf("\n$ kubectl %s\n%s", strings.Join(args, " "), output)
	}
	return err
}

func (c *cluster) kubectl(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, c.kubectlPath, args...)
	kubeconfig := c.plane.Kubeconfig()
	cmd.Env = append(os.Environ(), "KUBECONFIG="+kubeconfig, "KUBECACHEDIR="+filepath.Dir(kubeconfig))
	output, err := cmd.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("kubectl %s: %w\n%s", strings.Join(args, " "), err, output)
	}
	return output, nil
}

func (c *cluster) path(name string) string { return filepath.Join(c.dir, name) }

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
