package jevhost

// Asking the judge. A policy cannot wait: a new question ends the call, and the host calls again with the answer.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Question is a choice if it has Options or Nodes, a score if it has a Scale, and else yes or no.
type Question struct {
	// Stands alone, as the embedded judge reads nothing else: a statement for yes or no, a description for a choice.
	Subject string
	// The subject, unless given.
	Instructions string
	Options      []Option
	// Nodes to choose among, such as a draft's Candidates. The host describes them.
	Nodes *Nodes
	// Levels, lowest first.
	Scale []string
	// The nodes that the judge must be shown.
	Focus []Node
	// Whether the judge needs their positions.
	Geometry bool
}

type Answer struct {
	// "yes" or "no", an option's key, or a level.
	Best string
	// That of Best.
	Probability   float64
	Probabilities map[string]float64
	// The probability of "yes".
	Yes float64
	// The node that was chosen among Nodes.
	Node *Node
	// The judge saw only part of the page, which proves no absence.
	Cut bool
}

var hearing struct {
	prefix     string
	count      int
	answers    []wireAnswer
	unanswered []wireQuestion
}

// Ask asks one question. It takes the grant `ask`, and one of three rounds.
func Ask(question Question) Answer {
	return AskAll(question)[0]
}

// AskAll asks several questions in one round.
func AskAll(questions ...Question) (answers []Answer) {
	for _, question := range questions {
		hearing.count++
		id := hearing.prefix + "." + strconv.Itoa(hearing.count)
		if at := slices.IndexFunc(hearing.answers, func(answer wireAnswer) bool { return answer.ID == id }); at >= 0 {
			answers = append(answers, liftAnswer(hearing.answers[at], question))
		} else {
			hearing.unanswered = append(hearing.unanswered, question.lower(id))
		}
	}
	if len(answers) < len(questions) {
		panic("Revise, Labels and Load cannot ask the judge")
	}
	return answers
}

// hear runs a function that may ask, and gives its new questions. They count even if it recovers from Ask.
func hear(prefix string, answers []wireAnswer, run func()) (questions []wireQuestion) {
	hearing.prefix, hearing.count, hearing.answers, hearing.unanswered = prefix, 0, answers, nil
	defer func() {
		if questions = hearing.unanswered; len(questions) > 0 {
			_ = recover()
		}
	}()
	run()
	return nil
}

func (question Question) lower(id string) wireQuestion {
	shape := wireShape{YesNo: &none{}}
	switch {
	case question.Nodes != nil && question.Nodes.pool == nil:
		panic("Nodes takes a draft's Candidates, not the whole page")
	case question.Nodes != nil || len(question.Options) > 0:
		shape = wireShape{Choice: &wirePick{Pool: orZero(question.Nodes).pool, Options: mapped(question.Options, lowerOption)}}
	case len(question.Scale) > 0:
		shape = wireShape{Score: &question.Scale}
	}
	instructions := cmp.Or(question.Instructions, question.Subject)
	return wireQuestion{id, question.Subject, instructions, shape, mapped(question.Focus, numberOf), question.Geometry, nil}
}

func liftAnswer(wire wireAnswer, question Question) Answer {
	named := func(key string) string {
		if level, err := strconv.Atoi(key); err == nil && level >= 0 && level < len(question.Scale) {
			return question.Scale[level]
		}
		return key
	}
	answer := Answer{Best: named(wire.Best), Probabilities: map[string]float64{}, Cut: wire.Extras.get("cut") == "true"}
	for _, share := range wire.Probabilities {
		answer.Probabilities[named(share.Key)] = share.Probability
	}
	answer.Probability, answer.Yes = answer.Probabilities[answer.Best], answer.Probabilities["yes"]
	digits, isKeyOfNode := strings.CutPrefix(wire.Best, "n")
	if n, err := strconv.ParseUint(digits, 10, 32); err == nil && isKeyOfNode && question.Nodes != nil {
		answer.Node = question.Nodes.Get(uint32(n))
	}
	return answer
}
