package soak

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

type fault struct {
	name string
	// fatal faults may end a replica, and with it the evidence of a leak.
	fatal bool
	do    func(*chaos, context.Context) error
}

// restartFault comes once in a round. It halts users and controller alike, and on a busy machine
// repeats of it would use up the patience of those who wait.
const restartFault = "API server restart"

var faults = []fault{
	{"503", false, failSome("", faultproxy.Status(http.StatusServiceUnavailable, "injected"))},
	{"429", false, failSome("", faultproxy.Throttle(1))},
	{"delay", false, failSome("", faultproxy.Delay(700*time.Millisecond))},
	{"lost reply", false, failSome(faultproxy.Write, faultproxy.LoseReply())},
	{"cut watches", false, (*chaos).cutWatches},
	{"stale cache", false, (*chaos).stallWatches},
	{"new master key", false, (*chaos).rotateMaster},
	{"SIGKILL", true, (*chaos).killLeader},
	{"leader change", true, (*chaos).stopLeader},
	{restartFault, true, func(c *chaos, ctx context.Context) error { return c.api.restart(ctx) }},
}

// chaos inflicts the faults of one round.
type chaos struct {
	*run
	random *rand.Rand
	// hurried hands over a killed leader's Lease, which would otherwise have to expire.
	hurried bool
}

// torment inflicts every fault once, in random order, and goes on with the passing
// ones until the users have finished. Every other round spares the processes, so that leaks add up.
func (r *run) torment(ctx context.Context, round int, finished func() bool) error {
	c := &chaos{run: r, random: r.source(-1 - round), hurried: !isLong() || round%4 == 2}
	for pass := 0; ; pass++ {
		deck := slices.Clone(faults)
		c.random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		for _, f := range deck {
			if pass > 0 && finished() {
				return nil
			}
			if f.fatal && (round%2 == 1 || pass%4 > 0) || f.name == restartFault && pass > 0 {
				continue
			}
			r.tally.add(f.name)
			if err := f.do(c, ctx); err != nil {
				return fmt.Errorf("%s: %w", f.name, err)
			}
			if err := c.linger(ctx); err != nil {
				return err
			}
		}
	}
}

func (c *chaos) linger(ctx context.Context) error {
	return sleep(ctx, time.Duration(100+c.random.IntN(1200))*time.Millisecond)
}

// during applies a fault to every replica's proxy for a while.
func (c *chaos) during(ctx context.Context, inject func(*faultproxy.Proxy) (lift func())) error {
	for _, replica := range c.replicas {
		defer inject(replica.proxy)()
	}
	return c.linger(ctx)
}

func failSome(verb string, failure faultproxy.Fault) func(*chaos, context.Context) error {
	return func(c *chaos, ctx context.Context) error {
		share := pick(c.random, 0.2, 0.5, 1)
		return c.during(ctx, func(proxy *faultproxy.Proxy) func() {
			random := rand.New(rand.NewPCG(c.random.Uint64(), 0))
			return proxy.Inject(faultproxy.Match{Verb: verb, If: func(faultproxy.Request) bool { return random.Float64() < share }}, failure)
		})
	}
}

func (c *chaos) anyWatches() faultproxy.Match {
	return faultproxy.Match{Resource: pick(c.random, "", "", "namespaces", "tenantnamespaces", "rolebindings", "serviceaccounts", "fissiontenants", "httptriggers")}
}

func (c *chaos) cutWatches(context.Context) error {
	match := c.anyWatches()
	for _, replica := range c.replicas {
		replica.proxy.CutWatches(match)
	}
	return nil
}

func (c *chaos) stallWatches(ctx context.Context) error {
	match := c.anyWatches()
	return c.during(ctx, func(proxy *faultproxy.Proxy) func() { return proxy.StallWatches(match) })
}

func (c *chaos) rotateMaster(ctx context.Context) error {
	// Each rotation unsettles every tenant, so most draws leave it.
	if master := fmt.Sprintf("%032x", c.random.Uint64()); c.random.IntN(3) == 0 {
		return c.setMaster(ctx, master)
	}
	return nil
}

func (r *run) setMaster(ctx context.Context, master string) error {
	r.master.Store(&master)
	secret := corev1apply.Secret(standin.MasterSecret, standin.Namespace).WithData(map[string][]byte{"secret": []byte(master)})
	return errorOf(r.api.CoreV1().Secrets(standin.Namespace).Apply(ctx, secret, userOptions))
}

func (c *chaos) leader(ctx context.Context) (leader *replica, err error) {
	err = await(ctx, "a leader", func() error {
		for _, leader = range c.replicas {
			if _, leads, _, _ := leader.scrape(ctx); leads {
				return nil
			}
		}
		return fmt.Errorf("none of %d replicas leads", len(c.replicas))
	})
	return leader, err
}

func (c *chaos) stopLeader(ctx context.Context) error {
	leader, err := c.leader(ctx)
	if err == nil {
		leader.process.Load().Stop(*patience)
	}
	return err
}

func (c *chaos) killLeader(ctx context.Context) error {
	leader, err := c.leader(ctx)
	if err != nil {
		return err
	}
	if leader.process.Load().Kill(); !c.hurried {
		return nil
	}
	leases := c.api.CoordinationV1().Leases(testenv.ControllerNamespace)
	lease, err := leases.Get(ctx, testenv.ControllerAccount, metav1.GetOptions{})
	if err != nil {
		return err
	}
	lease.Spec.HolderIdentity = nil
	return ignore(errorOf(leases.Update(ctx, lease, metav1.UpdateOptions{})), apierrors.IsConflict)
}
