package plan

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// The policy fission-tenancy-amounts refuses these mistakes at apply. They are looked for again
// here because a value may have been stored before that policy was there.
var (
	// resource.ParseQuantity alone would not do: it does not return from a huge exponent.
	quantityPattern = regexp.MustCompile(`^[+]?([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,2})?$`)
	numberAndUnit   = regexp.MustCompile(`^([0-9]+(?:[.][0-9]+)?) *([A-Za-z]*)$`)

	// quotaKey matches the keys that Kubernetes or OpenShift counts something under, but for those of extended resources.
	quotaKey = regexp.MustCompile(`^((requests[.]|limits[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-[0-9]+[KMG]i|requests[.]storage|` +
		`pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|count/.+|` +
		`.+[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)|.+[.]deviceclass[.]resource[.]k8s[.]io/devices|openshift[.]io/imagestreams)$`)
	containerKey = regexp.MustCompile(`^(cpu|memory|ephemeral-storage|hugepages-[0-9]+[KMG]i)$`)
	keyOfCPU     = regexp.MustCompile(`^(requests[.]|limits[.])?cpu$`)
	keyOfBytes   = regexp.MustCompile(`^(requests[.]|limits[.])?(memory|storage|ephemeral-storage|hugepages-.+)$|/requests[.]storage$`)
)

const fieldDefaultRequests = "containerDefaults.requests"

// parseList returns the sound entries of a list, and a problem for each of the others.
func parseList(field string, list v1alpha1.ResourceList, keyMistake func(key string) string) (parsed corev1.ResourceList, problems []*status.Problem) {
	parsed = make(corev1.ResourceList, len(list))
	for _, key := range slices.Sorted(maps.Keys(list)) {
		text := string(list[key])
		amount, _ := ParseQuantity(text)
		if mistake := cmp.Or(keyMistake(key), amountMistake(field, key, text)); mistake != "" {
			problems = append(problems, status.Problemf(v1alpha1.ReasonInvalidGuardrails, "%s[%.320s] %s", field, key, mistake))
			continue
		}
		parsed[corev1.ResourceName(key)] = amount
	}
	return parsed, problems
}

// ParseQuantity reads an amount as the API server would store it, and says whether it is valid.
func ParseQuantity(text string) (resource.Quantity, bool) {
	if !quantityPattern.MatchString(text) {
		return resource.Quantity{}, false
	}
	amount, err := resource.ParseQuantity(text)
	// A larger amount is capped, or loses its suffix when it is written out.
	if err != nil || amount.CmpInt64(math.MaxInt64) >= 0 {
		return resource.Quantity{}, false
	}
	// The API server rounds so. Unrounded, the amount would always look drifted.
	amount.RoundUp(resource.Milli)
	return amount, true
}

// amountMistake says what to write instead of an amount, or is empty where the amount suits its key.
func amountMistake(field, key, text string) string {
	amount, valid := ParseQuantity(text)
	var number, unit, advice string
	if parts := numberAndUnit.FindStringSubmatch(strings.TrimSpace(text)); parts != nil {
		number, unit = parts[1], parts[2]
	}
	ofBytes, tiny := keyOfBytes.MatchString(key), amount.CmpInt64(1<<20) < 0

	switch {
	case valid && amount.IsZero():
	case keyOfCPU.MatchString(key):
		if !valid || strings.IndexAny(unit, "KkMGTPE") == 0 {
			advice = "write cores, such as 2 or 0.5, or thousandths of a core, such as 500m"
		}
	case !ofBytes:
		if !valid || !amount.RoundUp(0) { // It says whether nothing was lost.
			advice = "write a whole number, such as 10"
		}
	case !valid && strings.IndexAny(unit, "KkMmGgTt") == 0:
		advice = "write " + number + strings.ToUpper(unit[:1]) + "i"
	case !valid:
		advice = "write an amount of bytes, such as 512Mi or 4Gi"
	case tiny && unit == "m":
		advice = "m means thousandths of a byte, so write " + number + "Mi"
	// A request of a few bytes is a known way to request next to nothing.
	case tiny && number == text && field != fieldDefaultRequests:
		advice = "that is a number of bytes, so write " + number + "Mi or " + number + "Gi"
	}
	if advice == "" {
		return ""
	}
	return fmt.Sprintf("is %.40q: %s", text, advice)
}

// quotaKeyMistake says why a key of a quota limits nothing. The API server accepts any key that has a slash.
func (k Kinds) quotaKeyMistake(key string) string {
	limit, name := CutKey(corev1.ResourceName(key))
	switch counted, isCount := strings.CutPrefix(key, "count/"); {
	case len(validation.IsQualifiedName(key)) > 0:
		return "is not the name of a resource: write one such as pods, requests.cpu or count/functions.fission.io"
	case isCount:
		return k.countMistake(counted)
	case quotaKey.MatchString(key), !limit && string(name) != key && Extended(name):
		return ""
	case Extended(name) && !strings.Contains(key, ".k8s.io/"):
		return "limits nothing, since only the requests of an extended resource are counted: write requests." + string(name)
	default:
		return "limits nothing: write a resource that a ResourceQuota knows, such as pods, requests.cpu, limits.memory or count/functions.fission.io"
	}
}

// OfBytes says whether the amount under a key is a number of bytes.
func OfBytes(key corev1.ResourceName) bool { return keyOfBytes.MatchString(string(key)) }

// OfContainers says whether a container can ask for a resource.
func OfContainers(name corev1.ResourceName) bool { return containerKeyMistake(string(name)) == "" }

func containerKeyMistake(key string) string {
	if containerKey.MatchString(key) || (Extended(corev1.ResourceName(key)) && len(validation.IsQualifiedName(key)) == 0) {
		return ""
	}
	return "is not a resource of a container: write one such as cpu, memory, ephemeral-storage or nvidia.com/gpu"
}

// Extended says whether a resource is one that a device plugin or an administrator adds to nodes, such as nvidia.com/gpu.
func Extended(name corev1.ResourceName) bool {
	domain, _, qualified := strings.Cut(string(name), "/")
	first, _, _ := strings.Cut(domain, ".")
	return qualified && !slices.Contains([]string{"requests", "limits", "count"}, first) && !strings.HasSuffix(domain, "fission.io") &&
		(!strings.HasSuffix(domain, "kubernetes.io") || domain == "deviceclass.resource.kubernetes.io")
}

// CutKey says whether a key of a quota counts limits, and of which resource.
func CutKey(key corev1.ResourceName) (limit bool, name corev1.ResourceName) {
	rest, limit := strings.CutPrefix(strings.TrimPrefix(string(key), "requests."), "limits.")
	return limit, corev1.ResourceName(rest)
}

// FormatList gives amounts as the guardrails write them.
func FormatList(list corev1.ResourceList) v1alpha1.ResourceList {
	formatted := make(v1alpha1.ResourceList, len(list))
	for name, amount := range list {
		formatted[string(name)] = v1alpha1.Quantity(amount.String())
	}
	return formatted
}
