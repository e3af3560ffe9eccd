package anthropic

import (
	"fmt"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/sandboa/sandboa/agent/internal/wire"
)

const (
	noEffort       = "none"
	smallestBudget = 1024
)

// efforts gives each reasoning effort its level, and its tokens for a model that takes a budget.
var efforts = map[string]struct {
	level  sdk.OutputConfigEffort
	budget int64
}{
	noEffort:  {sdk.OutputConfigEffortLow, 0},
	"minimal": {sdk.OutputConfigEffortLow, smallestBudget},
	"low":     {sdk.OutputConfigEffortLow, 2048},
	"medium":  {sdk.OutputConfigEffortMedium, 8192},
	"high":    {sdk.OutputConfigEffortHigh, 16000},
	"xhigh":   {sdk.OutputConfigEffortXhigh, 24000},
	"max":     {sdk.OutputConfigEffortMax, 32000},
}

func checkEffort(effort string) error {
	if _, known := efforts[effort]; !known && effort != "" {
		return fmt.Errorf("anthropic: unknown reasoning effort %q; use none, minimal, low, medium, high, xhigh or max", effort)
	}
	return nil
}

// setEffort asks in the current models' way or, with fallback, in the way of a model that refused that.
func setEffort(params *sdk.MessageNewParams, effort string, fallback bool) {
	switch {
	case effort == "":
	case effort == noEffort && !fallback:
		params.Thinking.OfDisabled = new(sdk.NewThinkingConfigDisabledParam())
	case effort == noEffort: // this model always thinks
		params.OutputConfig.Effort = efforts[effort].level
	case !fallback:
		params.Thinking.OfAdaptive, params.OutputConfig.Effort = &sdk.ThinkingConfigAdaptiveParam{}, efforts[effort].level
	default: // the budget is part of max_tokens, and the answer needs room too
		params.Thinking = sdk.ThinkingConfigParamOfEnabled(max(smallestBudget, min(efforts[effort].budget, params.MaxTokens*3/4)))
	}
}

func refusesEffort(complaint wire.Complaint, effort string) bool {
	if effort == noEffort {
		return complaint.Mentions("thinking.type.disabled")
	}
	return effort != "" && complaint.Mentions("adaptive thinking is not supported", "does not support the effort parameter")
}
