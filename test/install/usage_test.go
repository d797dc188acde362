package install

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// tour is a cluster whose controller's requests are recorded.
type tour struct {
	cluster
	proxy   *faultproxy.Proxy
	storage *standin.Storage
}

// The test takes the controller through all its features, under a webhook that stamps each of its writes.
// A right that goes unused should be taken out of the role, or else its feature added here.
func TestEveryRightIsUsedAndNoWriteIsRefused(t *testing.T) {
	c := tour{cluster: newCluster(t)}
	c.ApplyFile(t, "deploy/namespace.yaml")
	c.ApplyYAML(t, render(t, everyFeature))
	asControllerOf(t, c.Env).refused(protected, create("Secret", "kube-system/fission-internal-auth-keys", ""))
	c.checkPreviewPolicies()
	stampWrites(t, c.Env)
	c.proxy = c.Proxy(t)
	c.storage = standin.ServeStorage(c.proxy)
	loseEachFirstWrite(c.proxy)
	controller := c.StartControllerBehind(t, c.proxy, func(config *controllers.Config) {
		config.LeaderElect, config.RetryInterval, config.RemovedRetention = true, time.Second, time.Millisecond
		config.Previews = true
	})

	c.CreateNamespace(t, "misspelt", map[string]string{v1alpha1.LabelManaged: "yes"})
	c.guardrails()
	c.teams()
	installed := c.dynamicFission()
	c.shipping()
	c.published()
	c.staticFission(installed)
	controller.Stop()
	c.StartControllerBehind(t, c.proxy, func(config *controllers.Config) { config.ExternalComponents = []string{v1alpha1.ComponentRouter} })

	granted := grantedRights(t, everyFeature)
	testenv.Eventually(t, "every right to be used", func() (unused error) {
		for r := range granted {
			// The API server uses bind, on the controller's behalf; TestPolicyOnBindings sees to it.
			if r.verb != "bind" && len(c.proxy.Requests(r.requests())) == 0 {
				unused = errors.Join(unused, fmt.Errorf("%+v", r))
			}
		}
		return unused
	})
	for _, request := range c.proxy.Requests(faultproxy.Match{}) {
		if request.Code == http.StatusForbidden {
			t.Errorf("refused: %s", request)
		}
	}
}

// requests matches the uses of a right. One update stands for all the names, which share their code, and so does one of the RoleBindings for storage.
func (r right) requests() faultproxy.Match {
	qualified, _, _ := strings.Cut(r.resource, "/")
	plural, _, _ := strings.Cut(qualified, ".")
	match := faultproxy.Match{Verb: r.verb, Resource: plural + r.resource[len(qualified):], Namespace: r.namespace}
	if r.verb != "update" && !strings.HasPrefix(r.name, plan.StorageRole) {
		match.Name = r.name
	}
	return match
}

// loseEachFirstWrite has the controller lose races, after which it reads the object live.
func loseEachFirstWrite(proxy *faultproxy.Proxy) {
	seen := map[[3]string]bool{}
	proxy.Inject(faultproxy.Match{Verb: faultproxy.Write, If: func(r faultproxy.Request) bool {
		key := [3]string{r.Verb, r.Resource, r.Name}
		first := !seen[key]
		seen[key] = true
		return first && r.Resource != "leases" && r.Resource != "events"
	}}, faultproxy.Status(http.StatusConflict, "a lost race"))
}

const guardedTenant = `
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantNamespace
metadata: {name: guarded}
spec:
  members: [{kind: User, name: %[1]s, role: Owner}, {kind: Group, name: %[1]s, role: Developer}, {kind: ServiceAccount, name: %[1]s, role: Viewer}]
  quota: {pods: %[2]d}
  containerDefaults: {limits: {cpu: %[2]d}}
  networkIsolation: Isolated
  podSecurity: baseline
  serviceAccounts: {imagePullSecrets: [{name: %[1]s}]}
  namespaceMetadata: {labels: {owner: %[1]s}}
`

func (c tour) guardrails() {
	t := c.t
	for i, name := range []string{"first", "second"} {
		c.ApplyYAML(t, fmt.Sprintf(guardedTenant, name, i+1))
		c.WaitPhase(t, "guarded", v1alpha1.PhaseActive)
	}
	c.Kubectl(t, "patch", "networkpolicy", "fission-tenancy", "--namespace=guarded", "--type=merge", `--patch={"spec":{"ingress":[{}]}}`)
	c.waitDone(faultproxy.Match{Verb: "update", Resource: "networkpolicies"})

	c.ApplyYAML(t, "{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantProfile, metadata: {name: default}, spec: {quota: {pods: 1}}}")
	c.CreateTenant(t, "plain")
	c.WaitCondition(t, "plain", v1alpha1.ConditionGuardrailsReady, metav1.ConditionTrue)
	c.CreateTenant(t, "lost", func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.Profile = "missing" })
	c.WaitPhase(t, "lost", v1alpha1.PhaseFailed)
	c.Kubectl(t, "delete", "tenantprofile", "default")
	c.waitDone(faultproxy.Match{Verb: "get", Resource: "customresourcedefinitions", Name: "tenantprofiles.tenancy.fission.io"})
	c.DeleteTenant(t, "lost")
}

const team = `
---
{apiVersion: v1, kind: Secret, metadata: {name: registry, namespace: fission-tenancy, labels: {tenancy.fission.io/shared: "true"}},
  type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{"auths": {"%s.example.com": {}}}'}}
---
{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantProfile, metadata: {name: paying}, spec: {routes: {pathPrefixes: ["/$(NAMESPACE)"]}}}
---
{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: pay}, spec: {previews: {profile: paying}}}
---
{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: pay-dev}, spec: {team: pay, profile: paying, pullSecretFrom: registry}}
`

func (c tour) teams() {
	t := c.t
	c.CreateTenant(t, "pay-early", func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.Team = "pay" })
	c.WaitReason(t, "pay-early", v1alpha1.PhaseFailed, v1alpha1.ReasonTeamNotFound)
	c.ApplyYAML(t, fmt.Sprintf(team, "first"))
	c.WaitPhase(t, "pay-dev", v1alpha1.PhaseActive)
	c.waitDone(faultproxy.Match{Verb: "patch", Resource: "serviceaccounts", Name: "default"})
	c.ApplyYAML(t, fmt.Sprintf(team, "second"))
	c.waitDone(faultproxy.Match{Verb: "update", Resource: "secrets", Name: v1alpha1.PullSecretName})

	c.ApplyYAML(t, "{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantClaim, metadata: {name: pr-7, namespace: pay-dev}, spec: {lifetime: 1h}}")
	c.WaitPhase(t, "pay-pr-7", v1alpha1.PhaseActive)
	c.Kubectl(t, "delete", "tenantclaim", "pr-7", "--namespace=pay-dev", "--wait=false")
	c.waitDone(faultproxy.Match{Verb: "delete", Resource: "namespaces"})
	c.DeleteTenant(t, "pay-dev")
}

// otherTriggers are what offboarding stops besides routes. The kind MessageQueueTrigger is not served, so nothing collects what it owns.
const otherTriggers = `
---
{apiVersion: fission.io/v1, kind: TimeTrigger, metadata: {name: hourly, namespace: team}, spec: {cron: "@hourly", functionref: {type: name, name: hello}}}
---
{apiVersion: fission.io/v1, kind: KubernetesWatchTrigger, metadata: {name: pods, namespace: team}, spec: {type: pod, functionref: {type: name, name: hello}}}
---
{apiVersion: keda.sh/v1alpha1, kind: ScaledObject,
  metadata: {name: queue, namespace: team, ownerReferences: [{apiVersion: fission.io/v1, kind: MessageQueueTrigger, name: queue, uid: queue}]}}
`

func (c tour) dynamicFission() *standin.Fission {
	t := c.t
	installed := standin.Install(t, c.Env, standin.Options{Triggers: true, RouterRole: true})
	standin.InstallCRDs(t, c.Env, "KubernetesWatchTrigger", "WorkflowRun", "ScaledObject")
	c.CreateNamespace(t, "team", map[string]string{v1alpha1.LabelManaged: "true"})
	c.waitActiveIn("team", v1alpha1.FissionModeDynamic)
	c.Kubectl(t, "patch", "secret", fission.KeysSecret, "--namespace=team", `--patch={"stringData":{"fetcherKey":"wrong"}}`)
	c.waitDone(faultproxy.Match{Verb: "update", Resource: "secrets", Name: fission.KeysSecret})
	c.Kubectl(t, "patch", "fissiontenant", "team", "--type=merge", `--patch={"metadata":{"finalizers":["`+fission.FinalizerTenant+`"]}}`)
	standin.ApplyFunction(t, c.Env, "team", "hello")
	standin.ApplyTrigger(t, c.Env, "team", "hello", "hello")
	c.ApplyYAML(t, otherTriggers)
	standin.CreatePool(t, c.Env, "team", "pool", 1)
	standin.CreateSpecialisedPod(t, c.Env, "team", "specialised")
	standin.CreateBuilder(t, c.Env, "team", "builder")
	standin.CreateFunctionWorkload(t, c.Env, "team", "scaled", "newdeploy")
	standin.BeginRestore(t, c.Env, "restored")()
	c.waitActiveIn("restored", v1alpha1.FissionModeDynamic)
	standin.RestoreWorkloads(t, c.Env, "team", "restored", "executorType: poolmgr, functionUid: former")
	for _, resource := range []string{"replicasets", "endpointslices"} {
		c.waitDone(faultproxy.Match{Verb: "delete", Resource: resource})
	}

	c.LabelNamespace(t, "team", v1alpha1.LabelManaged, "")
	c.WaitTenantGone(t, "team")
	c.LabelNamespace(t, "team", v1alpha1.LabelManaged, "true")
	c.waitActiveIn("team", v1alpha1.FissionModeDynamic)

	// The namespace can go only if the controller may take Fission's finalizer off this Function.
	standin.ApplyFunction(t, c.Env, "team", "last")
	c.DeleteNamespace(t, "team")
	c.DeleteTenant(t, "guarded")
	c.WaitTenantGone(t, "guarded")
	c.WaitNamespaceGone(t, "team")
	return installed
}

// shipper takes the names of its Developers, of whom there are enough for two to share a RoleBinding for storage.
const shipper = `
{apiVersion: fission.io/v1, kind: Environment, metadata: {name: node, namespace: fission-tenancy, labels: {tenancy.fission.io/shared: "true"}}, spec: {version: 3, poolsize: 1}}
---
{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: pay-ship}, spec: {team: pay, environmentsFrom: [node], members: [%s]}}
`

func (c tour) shipping() {
	t := c.t
	var members string
	for i := range 20 {
		members += fmt.Sprintf("{kind: User, name: u%d, role: Developer},", i)
		if i == 0 || i == 19 {
			c.ApplyYAML(t, fmt.Sprintf(shipper, members))
			c.WaitAllowed(t, testenv.Access{User: fmt.Sprint("u", i), Verb: "get", Resource: "services/proxy", Namespace: standin.Namespace, Name: fission.StorageService})
		}
	}
	c.ApplyYAML(t, "{apiVersion: fission.io/v1, kind: Function, metadata: {name: hello, namespace: pay-ship}, spec: {environment: {name: node}}}")
	c.waitDone(faultproxy.Match{Verb: "patch", Resource: "environments"})

	standin.Restart(t, c.Env, fission.Storage)
	c.ApplyYAML(t, "{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantClaim, metadata: {name: pr-8, namespace: pay-ship}, spec: {lifetime: 1h}}")
	c.WaitPhase(t, "pay-pr-8", v1alpha1.PhaseActive)
	c.storage.Put("pay-pr-8", 1)
	c.Kubectl(t, "delete", "tenantclaim/pr-8", "function/hello", "--namespace=pay-ship", "--wait=false")
	c.waitDone(faultproxy.Match{Verb: "delete", Resource: "services/proxy"})
	c.DeleteTenant(t, "pay-ship")
	c.waitDone(faultproxy.Match{Verb: "delete", Resource: "environments"})
}

// published brings the kinds that nothing before needed, and what Fission's router makes for triggers.
func (c tour) published() {
	standin.InstallCRDs(c.t, c.Env, "MessageQueueTrigger", "HTTPRoute")
	const metadata = "metadata: {name: shop, namespace: fission, labels: {triggerName: shop, triggerNamespace: plain}}"
	c.ApplyYAML(c.t, "{apiVersion: networking.k8s.io/v1, kind: Ingress, "+metadata+", spec: {defaultBackend: {service: {name: router, port: {number: 80}}}}}")
	c.ApplyYAML(c.t, "{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, "+metadata+"}")
	c.waitDone(faultproxy.Match{Verb: "patch", Resource: "ingresses"})
	c.waitDone(faultproxy.Match{Verb: "patch", Resource: "httproutes"})
}

func (c tour) staticFission(installed *standin.Fission) {
	installed.Upgrade(c.t, func(options *standin.Options) {
		options.Mode, options.Listed = v1alpha1.FissionModeStatic, []string{"guarded"}
	})
	standin.FinishRollout(c.t, c.Env)
	c.CreateTenant(c.t, "guarded")
	c.waitActiveIn("guarded", v1alpha1.FissionModeStatic)
}

// waitDone waits for a request whose cause the next step would take away.
func (c tour) waitDone(match faultproxy.Match) {
	c.t.Helper()
	match.If = func(r faultproxy.Request) bool { return r.Code == http.StatusOK }
	testenv.Eventually(c.t, "the controller to "+match.Verb+" "+match.Resource, func() error {
		if len(c.proxy.Requests(match)) == 0 {
			return errors.New("it has not")
		}
		return nil
	})
}

func (c tour) waitActiveIn(name string, mode v1alpha1.FissionMode) {
	c.t.Helper()
	c.WaitFor(c.t, name, "phase Active in mode "+string(mode), func(tenant *v1alpha1.TenantNamespace) bool {
		return tenant.Status.Phase == v1alpha1.PhaseActive && tenant.Status.FissionMode == mode
	})
}
