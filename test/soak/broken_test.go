package soak

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// pretend breaks the controller: its write seems to succeed, and changes nothing.
func pretend(w http.ResponseWriter, r *http.Request, server http.Handler, _ <-chan struct{}) {
	if r.Method == http.MethodDelete { // A deletion has its options in its body.
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"apiVersion":"v1","kind":"Status","status":"Success"}`)
		return
	}
	query := r.URL.Query()
	query.Set("dryRun", metav1.DryRunAll)
	r.URL.RawQuery = query.Encode()
	server.ServeHTTP(w, r)
}

// TestTheChecksCatchABrokenController breaks one kind of write for each tenant, between two lists of operations.
func TestTheChecksCatchABrokenController(t *testing.T) {
	if testing.Short() {
		t.Skip("run make soak")
	}
	cases := []struct {
		name          string
		before, after []string
		broken        faultproxy.Match
		want          string
	}{
		{"grants nothing", nil, []string{"label"}, faultproxy.Match{Verb: "create", Name: "fission-executor-workload"}, "turned Active without [rolebindings/fission-executor-workload]"},
		{"revokes nothing", []string{"label"}, []string{"unlabel"}, faultproxy.Match{Verb: "delete", Resource: "secrets"}, keys + " is left over"},
		{"restores no route", []string{"deploy", "offboard"}, []string{"apply"}, faultproxy.Match{Verb: "patch", Resource: "httptriggers"}, trigger + " was left changed"},
		{"parks no route", []string{"deploy", "apply"}, []string{"offboard"}, faultproxy.Match{Verb: "patch", Resource: "httptriggers"}, "while its route was live"},
		{"keeps its finalizer", []string{"deploy", "apply"}, []string{"delete record"}, faultproxy.Match{Verb: "patch", Resource: "tenantnamespaces"}, "hangs on its finalizer"},
		{"writes no status", []string{"deploy", "apply"}, []string{"offboard"}, faultproxy.Match{Resource: "tenantnamespaces/status"}, "the phase should be"},
	}
	r := startRun(t, 1, len(cases))
	for i, c := range cases {
		tenant := r.tenants[i]
		tenant.script(t, c.before)
		testenv.Must(t, tenant.settle(t.Context()))
		c.broken.Tenant = tenant.name
		for _, replica := range r.replicas {
			replica.proxy.Inject(c.broken, pretend)
		}
		tenant.script(t, c.after)
	}
	finds := func(i int) error {
		return mentions(errors.Join(errorOf(r.tenants[i].check(t.Context())), r.witness.verdict()), cases[i].want)
	}
	for i, c := range cases {
		testenv.Eventually(t, "the checks to catch a controller that "+c.name, func() error { return finds(i) })
	}
	// A sound controller differs from the model too, but only in passing.
	testenv.Consistently(t, silentPeriod, "the findings to stand", func() (err error) {
		for i := range cases {
			err = errors.Join(err, finds(i))
		}
		return err
	})

	kube := kubernetes.NewForConfigOrDie(r.replicas[0].proxy.Config(env.Plane.Config()))
	r.provokeLeaks(t, kube)
	r.provokeNoise(t, kube)
}

// provokeLeaks holds things open in the replicas' name. kube goes through the first one's proxy.
func (r *run) provokeLeaks(t *testing.T, kube kubernetes.Interface) {
	catches := func(want string) {
		testenv.Eventually(t, "the checks to say "+want, func() error { return mentions(r.checkLeaks(t.Context()), want) })
	}
	for _, replica := range r.replicas {
		holdConnections(t, replica.address, 5*goroutineSlack) // A goroutine serves each.
	}
	catches("leaks goroutines")

	holdConnections(t, kube.Discovery().RESTClient().Get().URL().Host, connectionSlack+1)
	catches("leaks connections")

	testenv.Must(t, errorOf(kube.CoreV1().Namespaces().Watch(t.Context(), metav1.ListOptions{ResourceVersion: "0"})))
	catches("is open twice")
}

func holdConnections(t *testing.T, address string, count int) {
	for range count {
		connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
		testenv.Must(t, err)
		t.Cleanup(func() { _ = connection.Close() })
	}
}

// provokeNoise makes requests and opens watches for as long as the check of silence listens.
func (r *run) provokeNoise(t *testing.T, kube kubernetes.Interface) {
	silence := make(chan error, 1)
	go func() { silence <- r.checkSilence(t.Context(), silentPeriod) }()
	testenv.Eventually(t, "the check of silence to end", func() error {
		watch, err := kube.CoreV1().Nodes().Watch(t.Context(), metav1.ListOptions{ResourceVersion: "0"})
		if err != nil {
			return err
		}
		watch.Stop()
		if _, err := kube.Discovery().ServerVersion(); err != nil || len(silence) == 0 {
			return errors.Join(err, errors.New("it still listens"))
		}
		return nil
	})
	finding := <-silence
	testenv.Must(t, errors.Join(mentions(finding, "not silent"), mentions(finding, "keeps opening a watch")))
}

func (t *tenant) script(test *testing.T, names []string) {
	for _, name := range names {
		for _, o := range operations {
			if o.name == name {
				testenv.Must(test, t.perform(test.Context(), o))
			}
		}
	}
}

func mentions(finding error, want string) error {
	if text := fmt.Sprint(finding); !strings.Contains(text, want) {
		return fmt.Errorf("%q is not among the findings: %s", want, text)
	}
	return nil
}
