package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestCompare(t *testing.T) {
	var output strings.Builder
	err := compare(t.Context(), &output)
	want := regexp.MustCompile(`^Links on each day: 39 38 37 36 35 34 47( \d\d){23} 65\n\n.*\ndirect calls +32 +\d{6} +\d{7}\none script +2 +\d{4} +\d{4}\n$`)
	if err != nil || !want.MatchString(output.String()) {
		t.Errorf("%v\n%s", err, &output)
	}
}
