package follower

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/fake"

	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
	tenancyfake "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/fake"
)

func withClients(config Config) Config {
	config.Kube, config.Tenancy = fake.NewSimpleClientset(), tenancyfake.NewSimpleClientset()
	return config
}

func TestNewNamesWhatIsWrong(t *testing.T) {
	for want, config := range map[string]Config{
		"Kube and Tenancy":       {},
		`"Team_A"`:               withClients(Config{StaticNamespaces: []string{"Team_A"}}),
		`Instance "a.b"`:         withClients(Config{Instance: "a.b"}),
		`LeaseNamespace "a b"`:   withClients(Config{LeaseNamespace: "a b"}),
		"LeaseDuration of 500ms": withClients(Config{LeaseDuration: time.Second / 2}),
		"negative":               withClients(Config{ResyncInterval: -1}),
	} {
		if _, err := New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
}

func TestTheStaticListReadsAsACleanOne(t *testing.T) {
	core, logs := observer.New(zap.WarnLevel)
	static := strings.Split(" b, a,,b\n,faas,kube-system", ",")
	f, err := New(withClients(Config{StaticNamespaces: static, FissionNamespace: "faas", Logger: zap.New(core)}))
	if err != nil {
		t.Fatal(err)
	}
	if got := f.Resolver().Snapshot(); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("the resolver holds %q", got)
	}
	for _, refused := range []string{"faas", "kube-system"} {
		if logs.FilterField(zap.String("namespace", refused)).Len() != 1 {
			t.Errorf("there is no warning of %s", refused)
		}
	}
}

func TestAnyHostGivesAnInstanceOfItsOwn(t *testing.T) {
	for _, host := range []string{"", "Laptop.local", "-é_", strings.Repeat("router-", 20)} {
		instance := instanceOn(host)
		if err := checkLabel("Instance", instance); err != nil || instance == instanceOn(host) {
			t.Errorf("host %q gives %q: %v", host, instance, err)
		}
	}
}

func TestRunNamesWhatIsWrong(t *testing.T) {
	named := func(name string) component.Component { return informer.NewSet[*corev1.Pod](name, nil, nil) }
	f, err := New(withClients(Config{}))
	if err != nil {
		t.Fatal(err)
	}
	ended, end := context.WithCancel(t.Context())
	end()
	if err := f.Run(ended); err != nil {
		t.Fatal(err)
	}
	for want, subscribers := range map[string][]component.Component{
		"subscriber 2 is nil":           {named("a"), nil},
		`subscriber name "My Router"`:   {named("My Router")},
		`two subscribers are named "a"`: {named("a"), named("a")},
		"already called":                {named("a")},
	} {
		if err := f.Run(ended, subscribers...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
}
