package testenv

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
)

var env *Env

func TestMain(m *testing.M) {
	Main(m, &env, Options{
		Plane: controlplane.Options{Audit: true},
		Setup: func(t testing.TB, env *Env) { env.ApplyFile(t, "crds") },
	})
}

const reader = `
# A document with nothing in it.
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: reader}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: reader, namespace: default}]
`

func TestAnAccountHasItsOwnRightsAndIsAudited(t *testing.T) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write([]byte(reader))
	path := filepath.Join(t.TempDir(), "reader.yaml.gz")
	Must(t, errors.Join(err, writer.Close(), os.WriteFile(path, packed.Bytes(), 0o600)))
	env.ApplyFile(t, path)

	user := ServiceAccountUser("default", "reader")
	env.WaitAllowed(t, Access{User: user, Verb: "list", Resource: "deployments.apps", Namespace: "default"})
	env.WaitDenied(t, Access{User: user, Verb: "list", Resource: "secrets", Namespace: "default"})

	proxy := env.Proxy(t)
	config := proxy.Config(env.ServiceAccountConfig(t, "default", "reader"))
	if result := env.TryKubectl(t, "", "--kubeconfig", Kubeconfig(t, config), "get", "secrets"); !strings.Contains(result.Stderr, user) {
		t.Errorf("kubectl was not refused as %s: %+v", user, result)
	}
	_, offset, err := env.Plane.AuditLog(0)
	Must(t, err)
	watch, err := kubernetes.NewForConfigOrDie(config).CoreV1().Pods("default").Watch(t.Context(), metav1.ListOptions{ResourceVersion: "0"})
	Must(t, err)
	defer watch.Stop()
	if open := proxy.Open(faultproxy.Match{Verb: "watch", Resource: "pods"}); len(open) != 1 {
		t.Errorf("the proxy has these watches open: %v", open)
	}
	Eventually(t, "the watch in the audit log", func() error {
		events, _, err := env.Plane.AuditLog(offset)
		Must(t, err)
		if last := len(events) - 1; last < 0 || events[last].Verb != "watch" || events[last].User.Username != user {
			return fmt.Errorf("it has %+v", events)
		}
		return nil
	})
}

func TestAFalseStatusIsCaughtEvenAfterARestart(t *testing.T) {
	env.CreateTenant(t, "liar")
	Must(t, env.Plane.RestartAPIServer(t.Context()))
	Eventually(t, "a status to be written", func() error {
		tenant, err := env.Tenants().Get(t.Context(), "liar", metav1.GetOptions{})
		if err == nil {
			tenant.Status.Phase, tenant.Status.ObservedGeneration = v1alpha1.PhaseActive, 1
			_, err = env.Tenants().UpdateStatus(t.Context(), tenant, metav1.UpdateOptions{})
		}
		return err
	})
	Eventually(t, "the watcher to object", func() error {
		env.statuses.mu.Lock()
		defer env.statuses.mu.Unlock()
		if env.statuses.broken["liar"] == nil {
			return errors.New("it has not")
		}
		env.IgnoreStatus("liar")
		delete(env.statuses.broken, "liar")
		return nil
	})
	if history := env.History("liar"); history[len(history)-1].Phase != v1alpha1.PhaseActive {
		t.Errorf("the history is %+v", history)
	}
}
