package jevhost

// What a policy may say. Each why is a reason, shown to the user.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Review is a guard's reply. Its zero value is an error, and allows nothing.
type Review struct{ wire wireReview }

// Allow says that this guard has nothing against it.
func Allow() Review { return Review{wireReview{Allow: &none{}}} }

// Harmless allows a request, and says that it writes nothing.
func Harmless() Review { return Review{wireReview{Harmless: &none{}}} }

// NeedsApproval has a person asked. With nobody to ask, the step is stopped.
func NeedsApproval(why string) Review { return Review{wireReview{NeedsApproval: &why}} }

// Deny stops the step.
func Deny(why string) Review { return Review{wireReview{Deny: &why}} }

type Completion struct{ wire wireCompletion }

// Complete says that the goal is reached.
func Complete(why string) *Completion { return &Completion{wireCompletion{Complete: &why}} }

// Saved says that this save is proved, and the task goes on.
func Saved(why string) *Completion { return &Completion{wireCompletion{Saved: &why}} }

// Incomplete says that nothing proves the save.
func Incomplete(why string) *Completion { return &Completion{wireCompletion{Incomplete: &why}} }

// Rejected says that the site refused the save.
func Rejected(why string) *Completion { return &Completion{wireCompletion{Rejected: &why}} }

type Response struct{ wire wireResponse }

// Accept is for a native dialog.
func Accept(why string) *Response { return &Response{wireResponse{Accept: &why}} }

// Dismiss is for a native dialog.
func Dismiss(why string) *Response { return &Response{wireResponse{Dismiss: &why}} }

// Click is for a dialog in the page.
func Click(control Node, why string) *Response {
	return &Response{wireResponse{Click: &wireClick{control.N, why}}}
}

// Stop stops the step, and the dialog is not accepted.
func Stop(why string) *Response { return &Response{wireResponse{Stop: &why}} }

type Grade struct{ wire wireGrade }

// Agree says that the proposal is as good as what was done.
func Agree(why string) *Grade { return &Grade{wireGrade{Agree: &why}} }

// Disagree says that it is not.
func Disagree(why string) *Grade { return &Grade{wireGrade{Disagree: &why}} }

// Choice is something that a draft offers: a Node or a Key.
type Choice interface{ keyIn(shape wireShape) string }

// Key is the key of an option, or a level of a scale.
type Key string

const (
	Yes Key = "yes"
	No  Key = "no"
)

func (key Key) keyIn(shape wireShape) string {
	if level := slices.Index(orZero(shape.Score), string(key)); level >= 0 {
		return strconv.Itoa(level)
	}
	return string(key)
}

func (node Node) keyIn(shape wireShape) string {
	var keys []string
	for _, option := range orZero(shape.Choice).Options {
		if orZero(option.Node) == node.N {
			keys = append(keys, option.Key)
		}
	}
	if len(keys) == 1 {
		return keys[0]
	}
	return "n" + strconv.Itoa(int(node.N))
}

func keysIn(shape wireShape, choices []Choice) []string {
	return mapped(choices, func(choice Choice) string { return choice.keyIn(shape) })
}

// Edit is a change to a draft. What it leaves out stays as it was.
type Edit struct {
	Subject, Instructions string
	// What the judge should know about this site.
	Hints []string
	// For a goal's `action`: the names of the controls that lead to what its task is about, in order.
	Route []string
	// Nodes that may not be picked.
	Without []Node
	// New descriptions for offered keys, or the options or levels of a vocabulary that the flow named.
	Options   []Option
	Threshold float64
	// Decides it, with no judge.
	Settle  []Choice
	MustAsk bool
	Why     string
}

func (edit Edit) lower(draft wireDraft) wireEdit {
	wire := wireEdit{
		Draft:        draft.ID,
		Subject:      optional(edit.Subject),
		Instructions: optional(edit.Instructions),
		Hints:        edit.Hints,
		Without:      mapped(edit.Without, numberOf),
		Options:      mapped(edit.Options, lowerOption),
		Threshold:    optional(edit.Threshold),
		MustAsk:      edit.MustAsk,
		Why:          edit.Why,
	}
	if len(edit.Route) > 0 {
		wire.Hints = append(slices.Clip(edit.Hints), "Route: "+strings.Join(edit.Route, " > "))
	}
	if keys := keysIn(draft.Shape, edit.Settle); len(keys) > 0 {
		wire.Settled = &keys
	}
	return wire
}

// lowerOption lets an option with no description go by its key.
func lowerOption(option Option) wireAlternative {
	return wireAlternative{Key: option.Key, Description: cmp.Or(option.Description, option.Key)}
}

// Verdict is what a decider makes of one draft.
type Verdict struct {
	status, why string
	choices     []Choice
	probability *float64
}

func Decided(why string, choices ...Choice) *Verdict {
	return &Verdict{status: "decided", why: why, choices: choices}
}

// Undecided takes the status "none", "ambiguous", "unsure", or "later" for what may yet appear.
func Undecided(status, why string) *Verdict {
	return &Verdict{status: status, why: why}
}

// WithProbability adds the judge's probability. For yes or no, it is that of yes.
func (verdict Verdict) WithProbability(probability float64) *Verdict {
	verdict.probability = &probability
	return &verdict
}

func (verdict Verdict) lower(draft wireDraft) wireVerdict {
	return wireVerdict{draft.ID, verdict.status, keysIn(draft.Shape, verdict.choices), verdict.probability, verdict.why, nil}
}
