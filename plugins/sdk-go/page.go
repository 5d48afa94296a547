package jevhost

// The frozen page. It stays in the host, and a policy looks up what it needs.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Rect is in CSS pixels from the top left corner of the page.
type Rect struct {
	X, Y          int32
	Width, Height uint32
}

// Place is a row, card or container around a node.
type Place struct {
	// Its role, or "section" for the part of the page under a heading.
	Role string
	// A container's name, or the texts of a row or card with " | " between them.
	Name string
}

// Node is a control, a run of text, or a container.
type Node struct {
	// Its place in page order, from 1.
	N      uint32
	Parent uint32
	// An ARIA role, or "text", "clickable", "card" or "iframe".
	Role string
	// A control's name, a container's own name, or the text itself.
	Text string
	// What a field holds. A private value reads "[input:NAME]".
	Value string
	// A placeholder, tooltip or description.
	Hint string
	// What the labels of policies call it. These also stand first in Hint.
	GivenNames []string
	// How a field takes its value: an input's type, "textarea", "select", "editor" or "segments".
	Input string
	// Where a link leads, with no query.
	Link string
	// The row, card, group or form around it, in words.
	Context string
	// The parts of Context, from the inside out.
	Places []Place
	// It goes on with the sentence of the node before it, which a link splits.
	Continues bool
	// The headers above it in its table, joined by spaces.
	Column string
	// The origin of its frame.
	Origin string
	// The form node that owns it.
	Form       uint32
	Actionable bool
	// Words such as "checked", "empty", "disabled", "required" and "submit".
	State  []string
	Bounds *Rect
}

// Is tells whether it has a state.
func (node Node) Is(state string) bool {
	return slices.Contains(node.State, state)
}

// Label is how a message names it: button "Save".
func (node Node) Label() string {
	switch {
	case node.Text != "":
		return node.Role + ` "` + node.Text + `"`
	case len(node.GivenNames) > 0:
		return node.Role + ` labelled "` + node.GivenNames[0] + `"`
	}
	return node.Role
}

func liftNode(node wireNode) Node {
	place := func(extra string) Place {
		role, name, _ := strings.Cut(extra, " ")
		return Place{role, name}
	}
	return Node{
		N:          node.N,
		Parent:     orZero(node.Parent),
		Role:       node.Role,
		Text:       node.Text,
		Value:      orZero(node.Value),
		Hint:       node.Extras.get("hint"),
		GivenNames: node.Extras.each("given-name"),
		Input:      node.Extras.get("input"),
		Link:       node.Extras.get("link"),
		Context:    node.Context,
		Places:     mapped(node.Extras.each("place"), place),
		Continues:  node.Extras.get("continues") == "true",
		Column:     orZero(node.Column),
		Origin:     node.Origin,
		Form:       orZero(node.Form),
		Actionable: node.Actionable,
		State:      node.State,
		Bounds:     node.Bounds,
	}
}

func numberOf(node Node) uint32 {
	return node.N
}

// Query is a look-up. Every condition must hold.
type Query struct {
	// Its whole text or a given name, ignoring case and spacing. This is indexed, and costs the same on any page.
	Name string
	// Parts of its text, ignoring case.
	Words []string
	// Whole words of a sentence, even one that links split. It finds the sentence's first node.
	Phrase string
	Roles  []string
	// The number of a container.
	Within     uint32
	Actionable bool
	Skip       uint32
	// 1,000 unless given.
	Limit uint32
}

type Found struct {
	Nodes []Node
	// How many match, whatever the limit.
	Total uint32
	// False if part of the page was cut, unread or outside the policy's sites: it then proves no count or absence.
	Whole bool
}

// Nodes is a set of nodes that stays in the host.
type Nodes struct{ pool *uint32 }

// Page is the whole page: Page.First(Query{Name: "Save"}).
var Page Nodes

func (nodes Nodes) Search(query Query) Found {
	return nodes.run(query, cmp.Or(query.Limit, 1000))
}

// Find gives the matches in page order, up to the limit.
func (nodes Nodes) Find(query Query) []Node {
	return nodes.Search(query).Nodes
}

// First gives the first match, or nil.
func (nodes Nodes) First(query Query) *Node {
	return nodes.run(query, 1).first()
}

func (nodes Nodes) Count(query Query) uint32 {
	return nodes.run(query, 0).Total
}

// Get gives the node with this number, or nil.
func (nodes Nodes) Get(n uint32) *Node {
	return nodes.run(Query{}, 1, n).first()
}

func (found Found) first() *Node {
	if len(found.Nodes) == 0 {
		return nil
	}
	return &found.Nodes[0]
}

func (nodes Nodes) run(query Query, limit uint32, ids ...uint32) Found {
	wire := wireQuery{
		Pool:   nodes.pool,
		IDs:    ids,
		Roles:  query.Roles,
		Name:   optional(query.Name),
		Words:  query.Words,
		Within: optional(query.Within),
		Offset: query.Skip,
		Limit:  limit,
	}
	if query.Actionable {
		wire.Extras = append(wire.Extras, Field{"actionable", "true"})
	}
	if query.Phrase != "" {
		wire.Extras = append(wire.Extras, Field{"phrase", query.Phrase})
	}
	found := fetch[wireFound](func(result uint32) { hostFind(lower(wire), result) })
	return Found{mapped(found.Nodes, liftNode), found.Total, found.Whole}
}

// PageURL has no query.
func PageURL() string {
	return fetch[wireLocation](hostPage).URL
}

func PageTitle() string {
	return fetch[wireLocation](hostPage).Title
}

// FollowsInstructions is false for a judge that reads only a question's subject, as the embedded one does.
func FollowsInstructions() bool {
	return hostFollowsInstructions()
}

// Log formats as fmt.Printf does. It is shown with -v.
func Log(format string, values ...any) {
	defer freeing()()
	hostLog(lowerText(fmt.Sprintf(format, values...)))
}
