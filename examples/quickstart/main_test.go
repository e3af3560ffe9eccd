package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestQuickstart(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	want := regexp.MustCompile(`^\d{3} files\n(\S+ +\d+\n){8}\nThe tools returned \d{7} bytes; the model reads \d{3}\.\n$`)
	if !want.MatchString(out.String()) {
		t.Error(out.String())
	}
}
