package controllers

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/logging"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/version"
)

// maxWorkers is far above what an API server can use, and catches a slip of the finger.
const maxWorkers = 1024

// maxURL leaves room in status.url for a prefix.
const maxURL = 512

// DefaultConfig returns the values that Run gives to the fields left at zero.
func DefaultConfig() Config {
	return Config{
		Namespace:                 marks.DefaultOwnNamespace,
		FissionNamespace:          marks.DefaultFissionNamespace,
		EnrollmentRemovalStrategy: v1alpha1.RemovalStrategyDispatchRemove,
		RemovedRetention:          24 * time.Hour,
		ExternalRemovalTimeout:    30 * time.Second,
		RetryInterval:             30 * time.Second,
		ResyncInterval:            time.Minute,
		Workers:                   8,
	}
}

func (c Config) withDefaults() Config {
	defaults := DefaultConfig()
	c.Logger = logging.Escape(c.Logger)
	c.Namespace = cmp.Or(c.Namespace, defaults.Namespace)
	c.FissionNamespace = cmp.Or(c.FissionNamespace, defaults.FissionNamespace)
	c.EnrollmentRemovalStrategy = cmp.Or(c.EnrollmentRemovalStrategy, defaults.EnrollmentRemovalStrategy)
	c.RemovedRetention = cmp.Or(c.RemovedRetention, defaults.RemovedRetention)
	c.ExternalRemovalTimeout = cmp.Or(c.ExternalRemovalTimeout, defaults.ExternalRemovalTimeout)
	c.RetryInterval = cmp.Or(c.RetryInterval, defaults.RetryInterval)
	c.ResyncInterval = cmp.Or(c.ResyncInterval, defaults.ResyncInterval)
	c.Workers = cmp.Or(c.Workers, defaults.Workers)
	if c.RESTConfig != nil {
		c.RESTConfig = restWithDefaults(c.RESTConfig)
	}
	return c
}

func restWithDefaults(config *rest.Config) *rest.Config {
	config = rest.CopyConfig(config)
	config.UserAgent = cmp.Or(config.UserAgent, "tenant-controller/"+version.Version)
	switch {
	case config.QPS == 0:
		// client-go reads zero as five requests a second, and a negative number as no cap.
		config.QPS = -1
	case config.QPS > 0 && config.Burst <= 0:
		config.Burst = int(min(math.Ceil(float64(config.QPS)), math.MaxInt32))
	}
	return config
}

// Validate names every setting that Run would refuse. It does not look at RESTConfig.
func (c Config) Validate() error {
	c = c.withDefaults()
	problems := []error{
		checkNamespace("namespace", c.Namespace),
		checkNamespace("Fission namespace", c.FissionNamespace),
		checkOneOf("enrollment removal strategy", c.EnrollmentRemovalStrategy,
			v1alpha1.RemovalStrategyDispatchRemove, v1alpha1.RemovalStrategyTrackOnly),
		checkURL("router URL", c.RouterURL),
		checkDuration("removed retention", c.RemovedRetention),
		checkDuration("external removal timeout", c.ExternalRemovalTimeout),
		checkDuration("retry interval", c.RetryInterval),
		checkDuration("resync interval", c.ResyncInterval),
	}
	for _, name := range c.StaticNamespaces {
		problems = append(problems, checkNamespace("static namespace", name))
	}
	for _, pattern := range c.ProtectedNamespaces {
		if len(validation.IsDNS1123Label(strings.ReplaceAll(pattern, "*", "x"))) > 0 {
			problems = append(problems, fmt.Errorf("invalid protected namespace %q: use a namespace's name, in which * may stand for any text", pattern))
		}
	}
	var components []string
	for _, component := range plan.Components {
		components = append(components, component.Name)
	}
	for _, name := range c.ExternalComponents {
		problems = append(problems, checkOneOf("external component", name, components...))
	}
	if c.Workers < 1 || c.Workers > maxWorkers {
		problems = append(problems, fmt.Errorf("invalid number of workers %d: use 1 to %d", c.Workers, maxWorkers))
	}
	return errors.Join(problems...)
}

func checkNamespace(setting, name string) error {
	if len(validation.IsDNS1123Label(name)) > 0 {
		return fmt.Errorf("invalid %s %q: use at most 63 lower-case letters, digits and hyphens", setting, name)
	}
	return nil
}

func checkURL(setting, text string) error {
	parsed, err := url.Parse(text)
	if text != "" && (err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Hostname() == "" || strings.ContainsAny(text, "@?# ") || len(text) > maxURL) {
		return fmt.Errorf("invalid %s %q: use a URL such as https://functions.example.com, of at most %d characters and with no user or query", setting, text, maxURL)
	}
	return nil
}

func checkOneOf[T ~string](setting string, value T, allowed ...T) error {
	if !slices.Contains(allowed, value) {
		return fmt.Errorf("invalid %s %q: use one of %v", setting, value, allowed)
	}
	return nil
}

// checkDuration also catches a bare number in Go code, which counts nanoseconds.
func checkDuration(setting string, value time.Duration) error {
	if value < time.Millisecond {
		return fmt.Errorf("invalid %s %s: use 1ms or more", setting, value)
	}
	return nil
}
