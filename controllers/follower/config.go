package follower

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/kubernetes"

	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned"
	"github.com/fission-tenancy/fission-tenancy/internal/logging"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

// Config configures a Follower. Only the clients are required.
type Config struct {
	// Kube reads namespaces and holds the Lease.
	Kube kubernetes.Interface
	// Tenancy reads the TenantNamespaces and writes the reports.
	Tenancy versioned.Interface
	// Logger gets the log, and reaches subscribers as klog.FromContext. Nil discards it.
	Logger *zap.Logger

	// StaticNamespaces are served whatever their TenantNamespaces say. Give it the
	// controller's --static-namespaces, or deleting one of those TenantNamespaces is a
	// Remove and an Add. A name that can never be a tenant is dropped with a warning.
	StaticNamespaces []string
	// FissionNamespace and ControllerNamespace are never tenants. The defaults
	// are fission and fission-tenancy.
	FissionNamespace, ControllerNamespace string

	// LeaseNamespace is where the process holds the Lease that makes its reports
	// count. Empty means that it reports nothing, and only reads.
	LeaseNamespace string
	// Instance names the process in reports, and its Lease. It is a DNS label that
	// no other running process has. The default is the host name with a random end.
	Instance string
	// LeaseDuration is how long the reports of a killed process go on counting,
	// in whole seconds. The default is 15 seconds.
	LeaseDuration time.Duration

	// CallTimeout is the deadline of each call to a subscriber, and of PreRegister. The default is 30 seconds.
	CallTimeout time.Duration
	// RetryInterval caps the backoff of a failing call. The default is 30 seconds.
	RetryInterval time.Duration
	// ResyncInterval is how often Resync is called for each tenant. The default is 60 seconds.
	ResyncInterval time.Duration
}

func (c *Config) setDefaults() {
	c.Logger = logging.Escape(c.Logger)
	c.FissionNamespace = cmp.Or(c.FissionNamespace, marks.DefaultFissionNamespace)
	c.ControllerNamespace = cmp.Or(c.ControllerNamespace, marks.DefaultOwnNamespace)
	c.LeaseDuration = cmp.Or(c.LeaseDuration, 15*time.Second)
	c.CallTimeout = cmp.Or(c.CallTimeout, 30*time.Second)
	c.RetryInterval = cmp.Or(c.RetryInterval, 30*time.Second)
	c.ResyncInterval = cmp.Or(c.ResyncInterval, time.Minute)
	if c.Instance == "" {
		host, _ := os.Hostname() // Without one, the random end is name enough.
		c.Instance = instanceOn(host)
	}
}

var notInLabel = regexp.MustCompile(`[^a-z0-9]+`)

func instanceOn(host string) string {
	const random = 8
	host = notInLabel.ReplaceAllString(strings.ToLower(host), "-")
	host = host[:min(len(host), validation.DNS1123LabelMaxLength-1-random)]
	return strings.TrimLeft(host+"-"+rand.String(random), "-")
}

// complete sets the defaults, cleans the static list, and says what is wrong with the rest.
func (c *Config) complete() error {
	c.setDefaults()
	static, err := marks.ParseList(strings.Join(c.StaticNamespaces, ","))
	c.StaticNamespaces = slices.DeleteFunc(static, func(namespace string) bool {
		refusal := marks.Refusal(namespace, c.FissionNamespace, c.ControllerNamespace)
		if refusal != nil {
			c.Logger.Warn("Ignoring a static namespace", zap.String("namespace", namespace), zap.Error(refusal))
		}
		return refusal != nil
	})
	problems := []error{err, checkLabel("Instance", c.Instance)}
	if c.LeaseNamespace != "" {
		problems = append(problems, checkLabel("LeaseNamespace", c.LeaseNamespace))
	}
	if c.Kube == nil || c.Tenancy == nil {
		problems = append(problems, errors.New("both clients, Kube and Tenancy, are required"))
	}
	if c.LeaseDuration < 0 || c.LeaseDuration%time.Second != 0 || c.LeaseDuration > 24*time.Hour {
		problems = append(problems, fmt.Errorf("a LeaseDuration of %s is not whole seconds between 1s and 24h", c.LeaseDuration))
	}
	if min(c.CallTimeout, c.RetryInterval, c.ResyncInterval) < 0 {
		problems = append(problems, errors.New("none of CallTimeout, RetryInterval and ResyncInterval may be negative"))
	}
	return errors.Join(problems...)
}

func checkLabel(what, name string) error {
	if len(validation.IsDNS1123Label(name)) > 0 {
		return fmt.Errorf("%s %q is not a DNS label: use at most 63 lower-case letters, digits and hyphens", what, name)
	}
	return nil
}
