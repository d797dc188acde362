package soak

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

type fault struct {
	name string
	// every says in which passes through the faults this one comes.
	every int
	// fatal faults may end a replica, and with it the evidence of a leak.
	fatal bool
	do    func(*chaos, context.Context) error
}

const (
	always = 1
	// seldom is for what unsettles many tenants at once.
	seldom = 5
	// once in a round is for a restart, whose repeats would use up the patience of those who
	// wait, and for a new budget, since the witness must allow the highest of the round.
	once = math.MaxInt
)

var faults = []fault{
	{"503", always, false, failSome("", faultproxy.Status(http.StatusServiceUnavailable, "injected"))},
	{"429", always, false, failSome("", faultproxy.Throttle(1))},
	{"delay", always, false, failSome("", faultproxy.Delay(700*time.Millisecond))},
	{"lost reply", always, false, failSome(faultproxy.Write, faultproxy.LoseReply())},
	{"cut watches", always, false, (*chaos).cutWatches},
	{"stale cache", always, false, (*chaos).stallWatches},
	{"webhook refuses", always, false, (*chaos).refuseWrites},
	{"new master key", seldom, false, change(func(c *chaos, s *settings) { s.master = fmt.Sprintf("%032x", c.random.Uint64()) })},
	{"new members and profile", seldom, false, change(func(c *chaos, s *settings) {
		s.group, s.pods = pick(c.random, "red", "blue"), pick[v1alpha1.Quantity](c.random, "5", "15")
	})},
	{"new shared Environment", seldom, false, change(func(c *chaos, s *settings) { s.image = fmt.Sprint("node-", c.random.IntN(100)) })},
	{"new budget", once, false, change(func(c *chaos, s *settings) { s.budget = pick(c.random, 20, 30, 40) })},
	{"missing profile or team", seldom, false, (*chaos).mislay},
	{"SIGKILL", seldom, true, (*chaos).killLeader},
	{"leader change", seldom, true, (*chaos).stopLeader},
	{"API server restart", once, true, func(c *chaos, ctx context.Context) error { return c.api.interrupt(ctx, env.Plane.RestartAPIServer) }},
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
			if f.fatal && round%2 == 1 || pass%f.every > 0 {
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
	longest := 1200
	if !isLong() {
		longest = 400
	}
	return sleep(ctx, time.Duration(100+c.random.IntN(longest))*time.Millisecond)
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
	return faultproxy.Match{Resource: pick(c.random, "", "", "", "namespaces", "tenantnamespaces", "rolebindings", "serviceaccounts", "fissiontenants", "httptriggers",
		"resourcequotas", "tenantprofiles", "tenantteams", "tenantclaims", "networkpolicies")}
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

func (c *chaos) refuseWrites(ctx context.Context) error {
	c.webhook.mood.Store(pick(c.random, denying, broken))
	defer c.webhook.mood.Store(admitting)
	return c.linger(ctx)
}

func change(edit func(*chaos, *settings)) func(*chaos, context.Context) error {
	return func(c *chaos, ctx context.Context) error {
		next := *c.settings.Load()
		edit(c, &next)
		return c.configure(ctx, next)
	}
}

// mislay deletes a profile or a team that is in use, and applies it again a moment later.
func (c *chaos) mislay(ctx context.Context) (err error) {
	if name := pick(c.random, standardProfile, previewProfile, "", ""); name != "" {
		err = c.api.tenancy.TenantProfiles().Delete(ctx, c.prefix+name, metav1.DeleteOptions{})
	} else {
		err = c.api.tenancy.TenantTeams().Delete(ctx, pick(c.random, c.teams...), metav1.DeleteOptions{})
	}
	return errors.Join(err, c.linger(ctx), c.configure(ctx, *c.settings.Load()))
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
