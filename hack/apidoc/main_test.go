package main

import (
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

func TestSentence(t *testing.T) {
	for comment, want := range map[string]string{
		"quota is the most\nthat fits.":   "The most that fits.",
		"quota limits *.example.com.":     `Limits \*.example.com.`,
		"spec.hard of the ResourceQuota.": "spec.hard of the ResourceQuota.",
		"":                                "",
	} {
		if got := sentence(comment, "quota"); got != want {
			t.Errorf("%q gives %q, want %q", comment, got, want)
		}
	}
}

func TestAListThatTwoKindsShareIsDescribedOnce(t *testing.T) {
	spec := func(description string) schema {
		member := schema{Type: "object", Properties: map[string]schema{"name": {Type: "string"}}}
		return schema{Properties: map[string]schema{"members": {Description: description, Items: &apiextensionsv1.JSONSchemaPropsOrArray{Schema: &member}}}}
	}
	printer := fieldPrinter{}
	first, second := printer.rows("", spec("members of a tenant")), printer.rows("", spec("members of a team"))
	if len(first) != 2 || len(second) != 1 || second[0][1] != "list of object, as above" {
		t.Errorf("got %q, and then %q", first, second)
	}
}
