package controllers

import (
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/rest"
)

func TestRunRefusesABadConfig(t *testing.T) {
	for want, config := range map[string]Config{
		`invalid namespace "Ours"`:                       {Namespace: "Ours"},
		`invalid Fission namespace "a.b"`:                {FissionNamespace: "a.b"},
		`invalid static namespace ""`:                    {StaticNamespaces: []string{"team-a", ""}},
		`invalid enrollment removal strategy "Delete"`:   {EnrollmentRemovalStrategy: "Delete"},
		`invalid external component "timer"`:             {ExternalComponents: []string{"router", "timer"}},
		`invalid retry interval 30ns`:                    {RetryInterval: 30},
		`invalid resync interval -1s`:                    {ResyncInterval: -time.Second},
		`invalid removed retention -1s`:                  {RemovedRetention: -time.Second},
		`invalid external removal timeout -1s`:           {ExternalRemovalTimeout: -time.Second},
		`invalid number of workers -1`:                   {Workers: -1},
		`invalid number of workers 16000: use 1 to 1024`: {Workers: 16000},
	} {
		if err := config.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if err := Run(t.Context(), Config{}); err == nil || !strings.Contains(err.Error(), "RESTConfig") {
		t.Errorf("without a RESTConfig: %v", err)
	}
}

func TestZeroConfigIsValid(t *testing.T) {
	if err := (Config{}).Validate(); err != nil {
		t.Error(err)
	}
}

func TestRequestCap(t *testing.T) {
	for _, tc := range []struct{ in, want rest.Config }{
		{rest.Config{}, rest.Config{QPS: -1}},
		{rest.Config{QPS: 0.5}, rest.Config{QPS: 0.5, Burst: 1}},
		{rest.Config{QPS: 50}, rest.Config{QPS: 50, Burst: 50}},
		{rest.Config{QPS: 50, Burst: 7}, rest.Config{QPS: 50, Burst: 7}},
	} {
		got := restWithDefaults(&tc.in)
		if got.QPS != tc.want.QPS || got.Burst != tc.want.Burst {
			t.Errorf("QPS %v and burst %d became %v and %d", tc.in.QPS, tc.in.Burst, got.QPS, got.Burst)
		}
		if tc.in.UserAgent != "" {
			t.Error("the caller's RESTConfig was changed")
		}
	}
}
