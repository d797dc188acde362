package fleet

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const (
	// name is that of the team and the profile, and begins that of all else which the benchmark makes.
	name = "fleet"
	// patience bounds any one wait.
	patience = 20 * time.Minute
	// atOnce is how many requests the benchmark keeps in flight.
	atOnce = 16
)

var (
	controllerNamespace = cmp.Or(os.Getenv("E2E_CONTROLLER_NAMESPACE"), "fission-tenancy")
	fissionNamespace    = cmp.Or(os.Getenv("FISSION_NAMESPACE"), "fission")
)

// cluster is the one that KUBECONFIG names.
type cluster struct {
	*testing.T
	kube    kubernetes.Interface
	tenancy versioned.Interface
	dynamic dynamic.Interface
}

func connect(t *testing.T) *cluster {
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(clientcmd.NewDefaultClientConfigLoadingRules(), nil).ClientConfig()
	testenv.Must(t, err)
	config.QPS = -1
	return &cluster{t, kubernetes.NewForConfigOrDie(config), versioned.NewForConfigOrDie(config), dynamic.NewForConfigOrDie(config)}
}

// apply applies YAML documents, in order.
func (c *cluster) apply(format string, args ...any) error {
	for _, object := range testenv.ParseManifests(c, fmt.Sprintf(format, args...)) {
		resource, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
		options := metav1.ApplyOptions{FieldManager: name, Force: true}
		if _, err := c.dynamic.Resource(resource).Namespace(object.GetNamespace()).Apply(c.Context(), object.GetName(), object, options); err != nil {
			return err
		}
	}
	return nil
}

// share applies the two shared Environments. Functions use the first, and each revision is an edit of it.
func (c *cluster) share(revision int) {
	const environment = `---
apiVersion: fission.io/v1
kind: Environment
metadata: {name: %s, namespace: %s, labels: {tenancy.fission.io/shared: "true"}}
spec: {version: 3, poolsize: 2, terminationGracePeriod: 5, runtime: {image: %q, container: {name: %[1]s, env: [{name: REVISION, value: "%[4]d"}]}}}
`
	testenv.Must(c, c.apply(environment, name+"-used", controllerNamespace, os.Getenv("E2E_RUNTIME_IMAGE"), revision))
	testenv.Must(c, c.apply(environment, name+"-unused", controllerNamespace, os.Getenv("E2E_RUNTIME_IMAGE"), 0))
}

func (c *cluster) found() {
	c.share(0)
	testenv.Must(c, c.apply(`---
{apiVersion: %s, kind: TenantProfile, metadata: {name: %[2]s}, spec: {environmentsFrom: [%[2]s-used, %[2]s-unused]}}
---
{apiVersion: %[1]s, kind: TenantTeam, metadata: {name: %[2]s}, spec: {previews: {profile: %[2]s, max: 100}}}
---
{apiVersion: %[1]s, kind: TenantNamespace, metadata: {name: %[2]s-home}, spec: {team: %[2]s}}`, v1alpha1.SchemeGroupVersion, name))
}

func (c *cluster) applyTenant(tenant string) error {
	return c.apply("---\n{apiVersion: %s, kind: TenantNamespace, metadata: {name: %s}, spec: {profile: %s}}", v1alpha1.SchemeGroupVersion, tenant, name)
}

// deploy makes a function that answers with its path, and returns that path.
func (c *cluster) deploy(tenant, function string) string {
	path := "/" + tenant + "/" + function
	testenv.Must(c, c.apply(`---
apiVersion: fission.io/v1
kind: Package
metadata: {name: %[2]s, namespace: %[1]s}
spec: {environment: {name: %[3]s, namespace: %[1]s}, deployment: {type: literal, literal: %[4]s}}
---
apiVersion: fission.io/v1
kind: Function
metadata: {name: %[2]s, namespace: %[1]s}
spec:
  environment: {name: %[3]s, namespace: %[1]s}
  package: {packageref: {name: %[2]s, namespace: %[1]s}}
  InvokeStrategy: {StrategyType: execution, ExecutionStrategy: {ExecutorType: poolmgr}}
---
apiVersion: fission.io/v1
kind: HTTPTrigger
metadata: {name: %[2]s, namespace: %[1]s}
spec: {relativeurl: %[5]s, methods: [GET], functionref: {type: name, name: %[2]s}}`,
		tenant, function, name+"-used", base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\necho "+path+"\n")), path))
	return path
}

// await looks every so often until a condition holds.
func (c *cluster) await(what string, every time.Duration, holds func() bool) {
	c.Helper()
	if err := wait.PollUntilContextTimeout(c.Context(), every, patience, true, func(context.Context) (bool, error) { return holds(), nil }); err != nil {
		c.Fatalf("waiting for %s: %v", what, err)
	}
}

// awaitActive waits for tenants in the order in which they were applied, so that waiting costs few requests.
func (c *cluster) awaitActive(every time.Duration, tenants ...string) {
	for _, tenant := range tenants {
		c.await(tenant+" to be Active", every, func() bool {
			stored, err := c.tenancy.TenancyV1alpha1().TenantNamespaces().Get(c.Context(), tenant, metav1.GetOptions{})
			return err == nil && stored.Status.Phase == v1alpha1.PhaseActive
		})
	}
}

func (c *cluster) onboard(tenants []string) {
	var applies errgroup.Group
	applies.SetLimit(atOnce)
	for _, tenant := range tenants {
		applies.Go(func() error { return c.applyTenant(tenant) })
	}
	testenv.Must(c, applies.Wait())
	c.awaitActive(time.Second, tenants...)
}

// podsOutside counts the pods of the fleet's tenants that have no function.
func (c *cluster) podsOutside(withFunctions map[string]bool) (count int) {
	pods, err := c.kube.CoreV1().Pods("").List(c.Context(), metav1.ListOptions{})
	testenv.Must(c, err)
	for _, pod := range pods.Items {
		if strings.HasPrefix(pod.Namespace, name+"-") && !withFunctions[pod.Namespace] {
			count++
		}
	}
	return count
}
