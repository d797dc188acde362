package cluster

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// ControllerName is the name of the controller's Deployment, ServiceAccount and Lease.
const ControllerName = "tenant-controller"

const controllerBinding = "fission-tenancy-controller"

// Overrides take the place of what the controller's Deployment says. They serve
// where the controller runs outside the cluster.
type Overrides struct{ Namespace, FissionNamespace string }

// Controller is how the tenant controller is deployed.
type Controller struct {
	// Deployment is nil where there is none, or the user may not read it.
	Deployment                  *appsv1.Deployment
	Namespace, FissionNamespace string
	LeaderElect                 bool
	AcceptArchivePruning        bool
	AcceptSharedKey             bool
	External, Protected, Static []string
}

// Refusal says why a namespace is never onboarded, or returns nil.
func (c Controller) Refusal(namespace string) error {
	return marks.Refusal(namespace, c.FissionNamespace, c.Namespace, c.Protected...)
}

// Controller finds the controller's Deployment and reads its flags. Without one it gives their defaults.
func (c *Client) Controller(ctx context.Context, overrides Overrides) (Controller, error) {
	home, err := c.controllerHome(ctx, overrides)
	if err != nil {
		return Controller{}, err
	}
	deployments, err := list[*appsv1.Deployment](c.Kube.AppsV1().Deployments(home).List(ctx, Named(ControllerName)))
	if err != nil && !apierrors.IsForbidden(err) {
		return Controller{}, err
	}
	var controller Controller
	if len(deployments) > 0 {
		controller = readFlags(deployments[0])
	}
	controller.Namespace = cmp.Or(overrides.Namespace, controller.Namespace, home)
	controller.FissionNamespace = cmp.Or(overrides.FissionNamespace, controller.FissionNamespace, marks.DefaultFissionNamespace)
	return controller, nil
}

// controllerHome finds the controller's namespace by its ClusterRoleBinding, which only an
// administrator can write. Any tenant can give a Deployment the controller's name and labels.
func (c *Client) controllerHome(ctx context.Context, overrides Overrides) (string, error) {
	if overrides.Namespace != "" {
		return overrides.Namespace, nil
	}
	binding, err := c.Kube.RbacV1().ClusterRoleBindings().Get(ctx, controllerBinding, metav1.GetOptions{})
	if apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
		return marks.DefaultOwnNamespace, nil
	} else if err != nil {
		return "", err
	}
	for _, subject := range binding.Subjects {
		if subject.Kind == rbacv1.ServiceAccountKind && subject.Name == ControllerName {
			return subject.Namespace, nil
		}
	}
	return marks.DefaultOwnNamespace, nil
}

func readFlags(deployment *appsv1.Deployment) Controller {
	c := Controller{Deployment: deployment}
	flags := pflag.NewFlagSet(ControllerName, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.StringVar(&c.Namespace, "namespace", "", "")
	flags.StringVar(&c.FissionNamespace, "fission-namespace", "", "")
	flags.BoolVar(&c.LeaderElect, "leader-elect", false, "")
	flags.BoolVar(&c.AcceptArchivePruning, "accept-archive-pruning", false, "")
	flags.BoolVar(&c.AcceptSharedKey, "accept-shared-key", false, "")
	external := flags.StringSlice("external-components", nil, "")
	protected := flags.StringSlice("protected-namespaces", nil, "")
	static := flags.StringSlice("static-namespaces", nil, "")
	for _, container := range deployment.Spec.Template.Spec.Containers {
		if container.Name == ControllerName {
			// With a bad flag the controller does not start, which doctor reports.
			_ = flags.Parse(container.Args)
		}
	}
	c.External = strings.Fields(strings.Join(*external, " "))
	c.Static = strings.Fields(strings.Join(*static, " "))
	c.Protected = strings.Fields(strings.Join(*protected, " "))
	return c
}

// Setup is what decides which objects Fission needs in a tenant.
type Setup struct {
	Controller Controller
	Fission    *fission.Installation
	// ClusterRoles holds those of plan.ClusterRoles that exist.
	ClusterRoles map[string]*rbacv1.ClusterRole
	// NoMaster is as in plan.Input.
	NoMaster bool
}

// Input returns what the controller would plan a tenant's objects by. The namespace is nil where it does not exist.
func (s *Setup) Input(tenant *v1alpha1.TenantNamespace, namespace *corev1.Namespace, guardrails plan.Resolution, bindings []*rbacv1.RoleBinding) plan.Input {
	return plan.Input{
		Tenant: tenant, Namespace: namespace, Guardrails: guardrails, Bindings: ByName(bindings),
		Fission: s.Fission, NoMaster: s.NoMaster, ClusterRoles: sets.KeySet(s.ClusterRoles),
		External: s.Controller.External, AcceptSharedKey: s.Controller.AcceptSharedKey,
	}
}

// Setup reads the installations of the controller and of Fission.
func (c *Client) Setup(ctx context.Context, overrides Overrides) (*Setup, error) {
	controller, err := c.Controller(ctx, overrides)
	if err != nil {
		return nil, err
	}
	setup := &Setup{Controller: controller, ClusterRoles: map[string]*rbacv1.ClusterRole{}}
	if setup.Fission, err = c.DetectFission(ctx, controller.FissionNamespace); err != nil {
		return nil, err
	}
	if master := setup.Fission.Master; master.Optional {
		found, err := c.Metadata(ctx, secrets, Named(master.Secret), controller.FissionNamespace)
		if err != nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
		setup.NoMaster = err == nil && len(found) == 0
	}
	for _, name := range plan.ClusterRoles() {
		role, err := c.Kube.RbacV1().ClusterRoles().Get(ctx, name, metav1.GetOptions{})
		if err == nil {
			setup.ClusterRoles[name] = role
		} else if !apierrors.IsNotFound(err) {
			return nil, err
		}
	}
	return setup, nil
}

// DetectFission reads the Fission installation in a namespace.
func (c *Client) DetectFission(ctx context.Context, namespace string) (*fission.Installation, error) {
	deployments, err := list[*appsv1.Deployment](c.Kube.AppsV1().Deployments(namespace).List(ctx, metav1.ListOptions{}))
	if err != nil {
		return nil, fmt.Errorf("look for Fission: %w", err)
	}
	daemonSets, err := list[*appsv1.DaemonSet](c.Kube.AppsV1().DaemonSets(namespace).List(ctx, metav1.ListOptions{}))
	if err != nil {
		return nil, fmt.Errorf("look for Fission: %w", err)
	}
	return fission.Detect(namespace, deployments, daemonSets), nil
}
