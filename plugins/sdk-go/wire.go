package jevhost

// The records and variants of wit/policy.wit, field for field, and the functions that a policy imports.

import "reflect"

type extras []Field

func (all extras) each(key string) (values []string) {
	for _, one := range all {
		if one.Name == key {
			values = append(values, one.Value)
		}
	}
	return values
}

func (all extras) get(key string) string {
	return append(all.each(key), "")[0]
}

type wireNode struct {
	N          uint32
	Parent     *uint32
	Role, Text string
	Value      *string
	Context    string
	Column     *string
	Origin     string
	Form       *uint32
	Actionable bool
	State      []string
	Bounds     *Rect
	Extras     extras
}

type wireInput struct {
	Name     string
	Applied  bool
	Readback string
	ShownIn  []uint32
	Extras   extras
}

type wireRequest struct {
	Method, URL string
	Fields      []Field
	Parsed      bool
	Status      *uint16
	Extras      extras
}

type wireEvidence struct {
	URLBefore                       string
	Appeared, Removed, Changed, Was uint32
	Requests                        []wireRequest
	Extras                          extras
}

type wireEvent struct {
	Operation string
	Target    *wireNode
	Commit    bool
	Extras    extras
}

type wireTask struct {
	Step, Instruction string
	Phase             *string
	Inputs            []wireInput
	History           []wireEvent
	Until             *bool
	Last              *wireEvidence
	Extras            extras
}

type wireAlternative struct {
	Key, Description string
	Node             *uint32
	Operation        *string
	Extras           extras
}

type wirePick struct {
	Pool    *uint32
	Options []wireAlternative
	Extras  extras
}

type wireShape struct {
	YesNo  *none
	Choice *wirePick
	Score  *[]string
}

type wireQuestion struct {
	ID, Subject, Instructions string
	Shape                     wireShape
	Focus                     []uint32
	Geometry                  bool
	Extras                    extras
}

type wireShare struct {
	Key         string
	Probability float64
}

type wireAnswer struct {
	ID, Best      string
	Probabilities []wireShare
	Extras        extras
}

type wireEdit struct {
	Draft                 string
	Subject, Instructions *string
	Hints                 []string
	Without               []uint32
	Options               []wireAlternative
	Threshold             *float64
	Settled               *[]string
	MustAsk               bool
	Why                   string
	Extras                extras
}

type wireDraft struct {
	ID, Point string
	Name      *string
	Subject   string
	Shape     wireShape
	Scope     *uint32
	Edit      *wireEdit
	Extras    extras
}

type wireLocation struct {
	URL, Title string
	Extras     extras
}

type wireQuery struct {
	Pool          *uint32
	IDs           []uint32
	Roles         []string
	Name          *string
	Words         []string
	Within        *uint32
	Offset, Limit uint32
	Extras        extras
}

type wireFound struct {
	Nodes  []wireNode
	Total  uint32
	Whole  bool
	Extras extras
}

type wireManifest struct {
	Name, Version, Description string
	Reviews, Vocabularies      []string
	Extras                     extras
}

type wireLabel struct {
	Class, ID, Attribute *string
	Name                 string
	Role                 *string
	Extras               extras
}

type wireVerdict struct {
	Draft, Status string
	Keys          []string
	Probability   *float64
	Why           string
	Extras        extras
}

type wireDialog struct {
	Kind, Message string
	Controls      []wireNode
	Extras        extras
}

type wireIntent struct {
	Kind      string
	Target    *wireNode
	Related   []wireNode
	URL, Text *string
	Request   *wireRequest
	Commits   bool
	Extras    extras
}

type wireDecision struct {
	Ask  *[]wireQuestion
	Done *[]wireVerdict
}

type wireCompletion struct {
	Abstain                               *none
	Ask                                   *[]wireQuestion
	Complete, Saved, Incomplete, Rejected *string
}

type wireClick struct {
	N   uint32
	Why string
}

type wireResponse struct {
	Abstain         *none
	Ask             *[]wireQuestion
	Accept, Dismiss *string
	Click           *wireClick
	Stop            *string
}

type wireReview struct {
	Allow, Harmless     *none
	Ask                 *[]wireQuestion
	NeedsApproval, Deny *string
}

type wireGrade struct {
	Abstain         *none
	Ask             *[]wireQuestion
	Agree, Disagree *string
}

type result[T any] struct {
	Ok  *T
	Err *string
}

func (wireShape) isVariant()      {}
func (wireDecision) isVariant()   {}
func (wireCompletion) isVariant() {}
func (wireResponse) isVariant()   {}
func (wireReview) isVariant()     {}
func (wireGrade) isVariant()      {}
func (result[T]) isVariant()      {}

//go:wasmimport jevhost:policy/host@0.1.0 page
func hostPage(result uint32)

//go:wasmimport jevhost:policy/host@0.1.0 find
func hostFind(query, result uint32)

//go:wasmimport jevhost:policy/host@0.1.0 settings
func hostSettings(result uint32)

//go:wasmimport jevhost:policy/host@0.1.0 follows-instructions
func hostFollowsInstructions() bool

//go:wasmimport jevhost:policy/host@0.1.0 log
func hostLog(message, length uint32)

//go:wasmimport jevhost:policy/budgets@0.1.0 used
func hostUsed(name, length uint32) float64

//go:wasmimport jevhost:policy/budgets@0.1.0 add
func hostAdd(name, length uint32, amount, max float64)

// fetch calls an import that writes its result to an address.
func fetch[T any](call func(result uint32)) T {
	defer freeing()()
	at := allocate(reflect.TypeFor[T](), 1)
	call(at)
	return lift[T](at)
}

// optional takes a zero value for none.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		return *pointer
	}
	return value
}

func mapped[A, B any](items []A, convert func(A) B) []B {
	all := make([]B, len(items))
	for i, item := range items {
		all[i] = convert(item)
	}
	return all
}

func mappedPointer[A, B any](item *A, convert func(A) B) *B {
	if item == nil {
		return nil
	}
	converted := convert(*item)
	return &converted
}
