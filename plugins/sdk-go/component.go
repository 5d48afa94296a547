package jevhost

// The exports of a component, made from the policy. The world in wit/world.wit picks among them.

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"
)

// export loads the settings and runs one function. An error or a panic becomes that function's error.
func export[T any](run func() T) (address uint32) {
	defer func() {
		if cause := recover(); cause != nil {
			message := fmt.Sprint(placeOfPanic(), cause)
			address = lower(result[T]{Err: &message})
		}
	}()
	if err := load(); err != nil {
		message := err.Error()
		return lower(result[T]{Err: &message})
	}
	value := run()
	return lower(result[T]{Ok: &value})
}

// placeOfPanic gives the innermost file and line of the author's, as the start of a message. It logs the whole stack.
func placeOfPanic() (place string) {
	defining, _ := runtime.CallersFrames(definedAt[:]).Next()
	folder, stack := path.Dir(defining.File)+"/", make([]uintptr, 64)
	frames := runtime.CallersFrames(stack[:runtime.Callers(3, stack)])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		Log("%s:%d in %s", frame.File, frame.Line, frame.Function)
		if file, isOwn := strings.CutPrefix(frame.File, folder); isOwn && place == "" {
			place = fmt.Sprintf("%s:%d: ", file, frame.Line)
		}
	}
	return place
}

func load() error {
	if definedAt[0] == 0 {
		return errors.New("no init function calls jevhost.Define")
	}
	switch settings := fetch[string](hostSettings); {
	case settings == "null":
		// The host wants only their schema.
		return nil
	case settings == "{}":
	case policy.Settings == nil:
		return errors.New("this policy takes no settings")
	default:
		decoder := json.NewDecoder(strings.NewReader(settings))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(policy.Settings); err != nil {
			return err
		}
	}
	if policy.Load == nil {
		return nil
	}
	return policy.Load(&policy)
}

//go:wasmexport jevhost:policy/about@0.1.0#describe
func describe() uint32 {
	return export(func() wireManifest {
		manifest := wireManifest{policy.Name, policy.Version, policy.Description, nil, policy.Vocabularies, nil}
		if policy.ReviewsRequests {
			manifest.Reviews = []string{"requests"}
		}
		var defined []string
		for _, one := range []struct {
			name      string
			isDefined bool
		}{
			{"guard", policy.Review != nil},
			{"vocabulary", policy.Revise != nil},
			{"labels", policy.Labels != nil},
			{"decider", policy.Decide != nil},
			{"completion", policy.Assess != nil},
			{"dialogs", policy.Respond != nil},
			{"grader", policy.Grade != nil},
		} {
			if one.isDefined {
				defined = append(defined, one.name)
			}
		}
		manifest.Extras = extras{{"grants", strings.Join(policy.Grants, ",")}, {"defines", strings.Join(defined, ",")}}
		fields := mapped(policy.RequestFields, func(name string) Field { return Field{"request-field", name} })
		for _, extra := range append(fields, Field{"settings-schema", policy.SettingsSchema}, Field{"time-zone", policy.TimeZone}) {
			if extra.Value != "" {
				manifest.Extras = append(manifest.Extras, extra)
			}
		}
		return manifest
	})
}

//go:wasmexport jevhost:policy/labels@0.1.0#supply
func supply() uint32 {
	return export(func() []wireLabel {
		if policy.Labels == nil {
			panic("it exports `labels` but does not define Labels")
		}
		return mapped(policy.Labels(), func(one Label) wireLabel {
			return wireLabel{optional(one.Class), optional(one.ID), optional(one.Attribute), one.Name, optional(one.Role), nil}
		})
	})
}

// arguments are those of every function that may ask the judge.
type arguments[T any] struct {
	Task    wireTask
	Subject T
	Answers []wireAnswer
}

//go:wasmexport jevhost:policy/vocabulary@0.1.0#revise
func revise(address uint32) uint32 {
	return export(func() (edits []wireEdit) {
		given := lift[struct {
			Task   wireTask
			Drafts []wireDraft
		}](address)
		task := liftTask(given.Task)
		for _, draft := range given.Drafts {
			if edit := policy.Revise(liftDraft(draft), task); edit != nil {
				edits = append(edits, edit.lower(draft))
			}
		}
		return edits
	})
}

//go:wasmexport jevhost:policy/decider@0.1.0#decide
func decide(address uint32) uint32 {
	return export(func() wireDecision {
		given := lift[arguments[[]wireDraft]](address)
		task, questions, verdicts := liftTask(given.Task), []wireQuestion{}, []wireVerdict{}
		for _, draft := range given.Subject {
			questions = append(questions, hear(draft.ID, given.Answers, func() {
				if verdict := policy.Decide(liftDraft(draft), task); verdict != nil {
					verdicts = append(verdicts, verdict.lower(draft))
				}
			})...)
		}
		if len(questions) > 0 {
			return wireDecision{Ask: &questions}
		}
		return wireDecision{Done: &verdicts}
	})
}

// reply runs a function on its subject. `asking` makes a reply of questions, and `zero` stands for an empty reply.
func reply[S any, R comparable](address uint32, run func(S, Task) R, asking func(*[]wireQuestion) R, zero func() R) uint32 {
	return export(func() (said R) {
		given := lift[arguments[S]](address)
		if questions := hear("q", given.Answers, func() { said = run(given.Subject, liftTask(given.Task)) }); questions != nil {
			return asking(&questions)
		}
		if optional(said) == nil {
			return zero()
		}
		return said
	})
}

//go:wasmexport jevhost:policy/guard@0.1.0#review
func review(address uint32) uint32 {
	return reply(address,
		func(intent wireIntent, task Task) wireReview { return policy.Review(liftIntent(intent), task).wire },
		func(questions *[]wireQuestion) wireReview { return wireReview{Ask: questions} },
		func() wireReview { panic("Review must return Allow, Harmless, NeedsApproval or Deny") })
}

//go:wasmexport jevhost:policy/completion@0.1.0#assess
func assess(address uint32) uint32 {
	return reply(address,
		func(seen wireEvidence, task Task) wireCompletion {
			return orZero(policy.Assess(liftEvidence(seen), task)).wire
		},
		func(questions *[]wireQuestion) wireCompletion { return wireCompletion{Ask: questions} },
		func() wireCompletion { return wireCompletion{Abstain: &none{}} })
}

//go:wasmexport jevhost:policy/dialogs@0.1.0#respond
func respond(address uint32) uint32 {
	return reply(address,
		func(dialog wireDialog, task Task) wireResponse {
			return orZero(policy.Respond(Dialog{dialog.Kind, dialog.Message, mapped(dialog.Controls, liftNode)}, task)).wire
		},
		func(questions *[]wireQuestion) wireResponse { return wireResponse{Ask: questions} },
		func() wireResponse { return wireResponse{Abstain: &none{}} })
}

//go:wasmexport jevhost:policy/grader@0.1.0#grade
func grade(address uint32) uint32 {
	return reply(address,
		func(pair Pair, task Task) wireGrade { return orZero(policy.Grade(pair, task)).wire },
		func(questions *[]wireQuestion) wireGrade { return wireGrade{Ask: questions} },
		func() wireGrade { return wireGrade{Abstain: &none{}} })
}
