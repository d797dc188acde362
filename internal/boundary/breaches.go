package boundary

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

// Kind is one of Fission's kinds.
type Kind struct{ Name, Resource string }

const kindFunction, kindEnvironment = "Function", "Environment"

// Kinds are those whose stored objects are checked.
var Kinds = []Kind{
	{kindFunction, fission.ResourceFunctions}, {kindEnvironment, fission.ResourceEnvironments},
	{"MessageQueueTrigger", fission.ResourceQueues}, {"TimeTrigger", fission.ResourceTimers}, {"KubernetesWatchTrigger", fission.ResourceWatches},
}

// Waiver is the setting of a tenant that allows a Breach.
type Waiver int

// The waivers.
const (
	Never Waiver = iota
	Privileged
	Anywhere
)

// Breach is one field of an object that breaks a rule.
type Breach struct {
	// Object is a kind and a name.
	Object, Field string
	Waiver        Waiver
}

// Describe names the breaches that a tenant's grant does not waive.
func Describe(breaches []Breach, grant marks.Grant) (named []string) {
	for _, breach := range breaches {
		if waived := (breach.Waiver == Privileged && grant.Privileged) || (breach.Waiver == Anywhere && grant.Anywhere); !waived {
			named = append(named, fmt.Sprintf("%s (%s)", breach.Object, breach.Field))
		}
	}
	return named
}

// Breaches returns the first field of an object that breaks each rule.
func Breaches(kind string, object *fission.Object) (found []Breach) {
	add := func(waiver Waiver, fields []string) {
		if len(fields) > 0 {
			found = append(found, Breach{Object: kind + " " + object.Name, Field: fmt.Sprintf("%.400s", fields[0]), Waiver: waiver})
		}
	}
	// One object that cannot be read must not hide the others, so each spec is decoded by itself.
	var spec fission.ObjectSpec
	if len(object.Spec) > 0 && json.Unmarshal(object.Spec, &spec) != nil {
		add(Never, []string{"a spec that cannot be read"})
	}
	if kind == kindFunction || kind == kindEnvironment {
		add(Never, lies(kind, object))
		add(Privileged, podAnnotations(object.Annotations))
	}
	add(Never, foreignReferences(object.Namespace, spec))
	add(Privileged, podFields(spec))
	add(Anywhere, sharedNames(object.Namespace, spec))
	return found
}

var reservedLabel = regexp.MustCompile(`^(executorType|managed|ociImageHash|(function|environment|env)(Name|Namespace|Uid|ResourceVersion)|` +
	`fission[.]io/(managed-by|served|provisioned|function-generation|function-version|env-runtime-hash))=|` +
	`^(owner=buildermgr|application=fission-.*|svc=(executor|router|buildermgr|storagesvc|influxdb|loki))$`)

func lies(kind string, object *fission.Object) (fields []string) {
	truths := []string{"functionNamespace=" + object.Namespace, "environmentNamespace=" + object.Namespace, strings.ToLower(kind) + "Name=" + object.Name}
	for _, key := range slices.Sorted(maps.Keys(object.Labels)) {
		if label := key + "=" + object.Labels[key]; reservedLabel.MatchString(label) && !slices.Contains(truths, label) {
			fields = append(fields, "label "+key)
		}
	}
	if kind == kindFunction && object.Name == standing.Nowhere.Name {
		fields = append(fields, "its name")
	}
	return fields
}

// leavesPath matches a function's name or a subpath that could lead out of the tenant's part of the router's internal paths.
var leavesPath = regexp.MustCompile(`(?i)(^|/|%2f)([.]|%2e){2}($|[/?#]|%2f)`)

func foreignReferences(namespace string, spec fission.ObjectSpec) (fields []string) {
	check := func(field string, references ...fission.Reference) {
		if slices.ContainsFunc(references, func(to fission.Reference) bool { return to.Namespace != "" && to.Namespace != namespace }) {
			fields = append(fields, field)
		}
	}
	check("namespace", spec.Reference)
	check("environment", spec.Environment)
	check("package", spec.Package.PackageRef)
	check("secrets", spec.Secrets...)
	check("configmaps", spec.ConfigMaps...)
	if leavesPath.MatchString(spec.FunctionRef.Name + spec.Subpath) {
		fields = append(fields, "a path with ..")
	}
	if spec.Metadata["identityOwner"] == "operator" {
		fields = append(fields, "metadata.identityOwner")
	}
	return fields
}

func sharedNames(namespace string, spec fission.ObjectSpec) (fields []string) {
	check := func(field string, names ...string) {
		if slices.ContainsFunc(names, func(name string) bool {
			return name != "" && !strings.HasPrefix(name, namespace+".") && !strings.HasPrefix(name, namespace+"_")
		}) {
			fields = append(fields, field)
		}
	}
	check("tool.toolName", spec.Tool.ToolName)
	if spec.QueueType == fission.QueueKafka && spec.QueueKind != fission.QueueKindKEDA {
		check("a Kafka topic", spec.Topic, spec.ResponseTopic, spec.ErrorTopic)
	}
	for _, destination := range []fission.Destination{spec.Invocation.OnSuccess, spec.Invocation.OnFailure} {
		if destination.Topic.QueueType == fission.QueueKafka {
			check("a Kafka topic", destination.Topic.Topic)
		}
	}
	return fields
}
