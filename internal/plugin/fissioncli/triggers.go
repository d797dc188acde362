package fissioncli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
)

// annotationWrittenAs is on an HTTPTrigger that was placed. It holds the merge patch that gives its spec as it was written.
const annotationWrittenAs = "tenancy.fission.io/written-as"

// placeTrigger moves an HTTPTrigger that the CLI sends inside the tenant's routes, if it names no host and lies outside.
func (p *proxy) placeTrigger(text json.RawMessage) (json.RawMessage, error) {
	var trigger fission.Trigger
	tenant, err := p.tenant()
	if err = errors.Join(err, json.Unmarshal(text, &trigger)); err != nil {
		return nil, err
	}
	// The type has only some fields, so the object is patched with the difference.
	written, _ := json.Marshal(trigger.Spec)
	placed, _ := json.Marshal(routes.Place(trigger.Spec, tenant.routes, tenant.url))
	if string(written) == string(placed) {
		return text, nil
	}
	there, err := jsonpatch.CreateMergePatch(written, placed)
	if err != nil {
		return nil, err
	}
	back, err := jsonpatch.CreateMergePatch(placed, written)
	if err != nil {
		return nil, err
	}
	return patchTrigger(text, there, new(string(back)))
}

// asWritten shows the CLI a placed HTTPTrigger as it sent it, so that it finds an unchanged one unchanged.
// One that would not be placed there now is shown as it is, and so is written again.
func (p *proxy) asWritten(text json.RawMessage) (json.RawMessage, error) {
	var stored, written fission.Trigger
	if json.Unmarshal(text, &stored) != nil || stored.Annotations[annotationWrittenAs] == "" {
		return text, nil //nolint:nilerr // The CLI may do better with it.
	}
	tenant, err := p.tenant()
	if err != nil {
		return nil, err
	}
	restored, err := patchTrigger(text, json.RawMessage(stored.Annotations[annotationWrittenAs]), nil)
	if err == nil && json.Unmarshal(restored, &written) == nil {
		written.Spec.FunctionRef = stored.Spec.FunctionRef
		if reflect.DeepEqual(routes.Place(written.Spec, tenant.routes, tenant.url), stored.Spec) {
			return restored, nil
		}
	}
	return text, nil
}

// patchTrigger applies a merge patch to a trigger's spec, and sets annotationWrittenAs or with nil removes it.
func patchTrigger(text, spec json.RawMessage, writtenAs *string) (json.RawMessage, error) {
	value, _ := json.Marshal(writtenAs) // A string always marshals.
	if !json.Valid(spec) {
		return nil, fmt.Errorf("annotation %s is no JSON", annotationWrittenAs)
	}
	return jsonpatch.MergePatch(text, fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %s}}, "spec": %s}`, annotationWrittenAs, value, spec))
}

func (p *proxy) noteTrigger(text json.RawMessage) (json.RawMessage, error) {
	var trigger fission.Trigger
	err := json.Unmarshal(text, &trigger)
	p.triggers.Store(trigger.Name, true)
	return text, err
}

// printURLs tells where the triggers answer that the command has written. After spec apply those are all of the tenant's.
func (p *proxy) printURLs(ctx context.Context) error {
	all := p.Command.is("spec apply") && !p.Command.dryRun && !p.Command.help
	wanted := all
	for range p.triggers.Range {
		wanted = true
	}
	if !wanted {
		return nil
	}
	tenant, err := p.tenant()
	if err != nil {
		return err
	}
	triggers, err := p.client.Triggers(ctx, p.Tenant)
	for _, trigger := range triggers {
		if _, written := p.triggers.Load(trigger.Name); written || all {
			methods := strings.TrimSpace(strings.Join(trigger.Spec.Methods, ",") + " " + trigger.Spec.Method)
			p.Say(p.Out, "%s: %s", trigger.Name, strings.TrimSpace(methods+" "+routes.TriggerURL(trigger.Spec, tenant.routes, tenant.url)))
		}
	}
	return err
}
