package jevhost

// What a policy is given.

import (
	"strconv"
	"strings"
	"time"
)

// Task is what the caller asked for, and what has come of it so far.
type Task struct {
	// The kind of step: "click", "goal", ...
	Step string
	// The caller's sentence.
	Instruction string
	// In a goal: "find-inputs", "bind-inputs", "inputs-applied" or "readback".
	Phase  string
	Inputs []Input
	// Oldest first.
	History []Event
	// Whether the caller's own condition holds, if there is one.
	Until *bool
	// What the last action did.
	Last *Evidence
	// When the decision began, in the policy's TimeZone, if it has one. time.Now tells no real time.
	Now time.Time
}

// Input is one of the caller's values. A policy knows its name, and never its text.
type Input struct {
	Name    string
	Applied bool
	// "equal", "different" or "unobserved", as the host found it after a save.
	Readback string
	// The numbers of the nodes that show it now.
	ShownIn []uint32
}

// Event is something that the host has done in this step.
type Event struct {
	Operation string
	Target    *Node
	Commit    bool
}

func liftTask(task wireTask) Task {
	input := func(one wireInput) Input { return Input{one.Name, one.Applied, one.Readback, one.ShownIn} }
	event := func(one wireEvent) Event {
		return Event{one.Operation, mappedPointer(one.Target, liftNode), one.Commit}
	}
	// With no time given, this is the zero time.
	now, _ := time.ParseInLocation(time.RFC3339, task.Extras.get("now"), time.UTC)
	return Task{
		Step:        task.Step,
		Instruction: task.Instruction,
		Phase:       orZero(task.Phase),
		Inputs:      mapped(task.Inputs, input),
		History:     mapped(task.History, event),
		Until:       task.Until,
		Last:        mappedPointer(task.Last, liftEvidence),
		Now:         now,
	}
}

type Field struct{ Name, Value string }

// Operation is one operation of GraphQL.
type Operation struct {
	// "query", "mutation", "subscription", or "persisted" if only the server has its text.
	Kind string
	Name string
	// Its top fields, by their own names and not their aliases.
	Fields []string
}

type Request struct {
	// A guard reviews a request that asks for another method twice, once with each.
	Method string
	// What _method or a header asks the server to take it for, or else Method.
	RealMethod string
	// With no query.
	URL string
	// Redacted. A field that no visible control holds reads "[hidden]", unless RequestFields names it.
	Fields []Field
	// It has more fields than are shown.
	Cut bool
	// The keys of the URL's query that RequestFields names, with their values.
	Query   []Field
	GraphQL []Operation
	// It is GraphQL, and nothing in it mutates.
	OnlyReads bool
	// False for a body that is neither a form nor JSON.
	Parsed bool
	// 0 until it is answered.
	Status uint16
}

func liftRequest(request wireRequest) Request {
	operation := func(extra string) Operation {
		words := strings.Split(extra, " ")
		return Operation{words[0], strings.TrimPrefix(words[1], "-"), words[2:]}
	}
	var query []Field
	for _, extra := range request.Extras {
		if key, ok := strings.CutPrefix(extra.Name, "query:"); ok {
			query = append(query, Field{key, extra.Value})
		}
	}
	return Request{
		Method:     request.Method,
		RealMethod: append(request.Extras.each("real-method"), request.Method)[0],
		URL:        request.URL,
		Fields:     request.Fields,
		Cut:        request.Extras.get("cut") == "true",
		Query:      query,
		GraphQL:    mapped(request.Extras.each("graphql"), operation),
		OnlyReads:  request.Extras.get("only-reads") == "true",
		Parsed:     request.Parsed,
		Status:     orZero(request.Status),
	}
}

// Evidence is what an action did.
type Evidence struct {
	URLBefore         string
	Appeared, Removed Nodes
	// The nodes that changed, as they are now and as they were.
	Changed, Was Nodes
	// The writing requests that it caused.
	Requests []Request
	// What a native dialog said meanwhile.
	Alert string
}

func liftEvidence(evidence wireEvidence) Evidence {
	return Evidence{
		URLBefore: evidence.URLBefore,
		Appeared:  Nodes{&evidence.Appeared},
		Removed:   Nodes{&evidence.Removed},
		Changed:   Nodes{&evidence.Changed},
		Was:       Nodes{&evidence.Was},
		Requests:  mapped(evidence.Requests, liftRequest),
		Alert:     evidence.Extras.get("alert"),
	}
}

// Intent is something that the host is about to do.
type Intent struct {
	// An operation ("click", "fill", ...), "navigate", "request", "accept-dialog" or "complete".
	Kind   string
	Target *Node
	// The target, the control that it really activates, the option chosen: all that a rule about controls must see.
	Controls []Node
	URL      string
	// The public value to be written, or a dialog's message.
	Text    string
	Request *Request
	Commits bool
}

func liftIntent(intent wireIntent) Intent {
	target, controls := mappedPointer(intent.Target, liftNode), mapped(intent.Related, liftNode)
	if target != nil {
		controls = append([]Node{*target}, controls...)
	}
	request := mappedPointer(intent.Request, liftRequest)
	return Intent{intent.Kind, target, controls, orZero(intent.URL), orZero(intent.Text), request, intent.Commits}
}

// Option is something to choose that is no node. A key that starts with "__", such as "__none__", chooses nothing.
type Option struct{ Key, Description string }

// Draft is something to be decided, with the edits of the policies so far already applied.
type Draft struct {
	// Acting: target, operation, bind, option, action, effect.
	// Asserting: claim, branch, outcome, choose, rate, extract. Either: region.
	Point   string
	Subject string
	// The vocabulary that the flow named.
	Vocabulary string
	// What will be done to a target: "click", "fill", ...
	Operation string
	// The control whose effect is to be decided.
	Control *Node
	// The nodes that are offered.
	Candidates *Nodes
	// The other options that are offered.
	Options []Option
	// The levels that are offered, lowest first.
	Scale []string
	// The number of the region that the caller named with `within`.
	Scope        uint32
	Instructions string
	Hints        []string
	Threshold    float64
	// It may not be settled by code.
	MustAsk bool
}

func liftDraft(draft wireDraft) Draft {
	pick, edit := orZero(draft.Shape.Choice), orZero(draft.Edit)
	lifted := Draft{
		Point:        draft.Point,
		Subject:      draft.Subject,
		Vocabulary:   orZero(draft.Name),
		Operation:    draft.Extras.get("operation"),
		Candidates:   mappedPointer(pick.Pool, func(pool uint32) Nodes { return Nodes{&pool} }),
		Options:      mapped(pick.Options, func(one wireAlternative) Option { return Option{one.Key, one.Description} }),
		Scale:        orZero(draft.Shape.Score),
		Scope:        orZero(draft.Scope),
		Instructions: orZero(edit.Instructions),
		Hints:        edit.Hints,
		Threshold:    orZero(edit.Threshold),
		MustAsk:      edit.MustAsk,
	}
	if edit.Subject != nil {
		lifted.Subject = *edit.Subject
	}
	if n, err := strconv.ParseUint(draft.Extras.get("node"), 10, 32); err == nil {
		lifted.Control = Page.Get(uint32(n))
	}
	return lifted
}

type Dialog struct {
	// "alert", "confirm", "prompt" or "beforeunload"; or, in the page, "modal" or "overlay".
	Kind    string
	Message string
	// Those of a dialog in the page.
	Controls []Node
}

// Pair is what a policy proposed at a decision point, and what was done.
type Pair struct{ Point, Proposed, Actual string }
