package plugin

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

const (
	formatJSON = "json"
	formatYAML = "yaml"
)

// The signs that begin a line.
const (
	signGood    = "✔"
	signBad     = "✘"
	signWaiting = "…"
	signWarning = "!"
)

// printLine prints one line for people. Tenants write some of its text, so
// whatever a terminal would act on is spelled out.
func printLine(w io.Writer, format string, args ...any) {
	var line strings.Builder
	for _, r := range fmt.Sprintf(format, args...) {
		if unicode.IsGraphic(r) || r == '\t' {
			line.WriteRune(r)
		} else {
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	fmt.Fprintln(w, line.String())
}

// say prints a line of progress, which makes way for --output.
func (a *app) say(format string, args ...any) {
	if a.format == "" {
		printLine(a.Out, format, args...)
	} else {
		printLine(a.ErrOut, format, args...)
	}
}

func (a *app) warn(format string, args ...any) { printLine(a.ErrOut, "Warning: "+format, args...) }

// encode prints a value as --output asks, or else as YAML.
func (a *app) encode(value any) error {
	if a.format == formatJSON {
		encoder := json.NewEncoder(a.Out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	text, err := yaml.Marshal(value)
	if err == nil {
		_, err = a.Out.Write(text)
	}
	return err
}

// recordList is a List as kubectl prints and applies it.
type recordList struct {
	metav1.TypeMeta `json:",inline"`
	Items           []*v1alpha1.TenantNamespace `json:"items"`
}

func listOf(records []*v1alpha1.TenantNamespace) recordList {
	list := recordList{metav1.TypeMeta{APIVersion: "v1", Kind: "List"}, []*v1alpha1.TenantNamespace{}}
	for _, record := range records {
		list.Items = append(list.Items, printable(record))
	}
	return list
}

// printable gives a record its kind, which typed clients drop, and hides its managed fields as kubectl does.
func printable(record *v1alpha1.TenantNamespace) *v1alpha1.TenantNamespace {
	record = record.DeepCopy()
	record.SetGroupVersionKind(v1alpha1.SchemeGroupVersion.WithKind("TenantNamespace"))
	record.ManagedFields = nil
	return record
}

func conditionSign(status metav1.ConditionStatus) string {
	switch status {
	case metav1.ConditionTrue:
		return signGood
	case metav1.ConditionFalse:
		return signBad
	default:
		return signWaiting
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
