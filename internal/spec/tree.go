// Package spec reads input specs, which docs/spec.md teaches, and validates inputs
// against them.
//
// Parse turns a spec into a tree of nodes, with every name resolved. Whatever walks
// that tree, to read an input or to write one, keeps the values of names in an Env,
// which evaluates bounds and checks rules. The tree never changes after Parse, so
// goroutines may share a Spec, each with an Env of its own.
package spec

import "fmt"

// A Spec describes the valid inputs of a problem.
type Spec struct {
	Body []Node
	Vars []*Var // in the order of their IDs

	file   string
	text   string
	added  []constraint      // by With
	source string            // text, with the added rules in their places
	reused map[string][2]int // the lines of two items that have the name, one after the other
	folds  int
	starts int
}

// Source returns a text that parses to the same spec, added rules included.
func (s *Spec) Source() string { return s.source }

// Pos is where something was written. Line is 0 for a rule that With added.
type Pos struct {
	File string
	Line int
}

func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// A Node is a *Line, a *Repeat, an *Either or a *Rule.
type Node interface{ node() }

func (*Line) node()   {}
func (*Repeat) node() {}
func (*Either) node() {}
func (*Rule) node()   {}

// EachNode visits the nodes of body and all inside them, in order.
func EachNode(body []Node, visit func(Node)) {
	for _, node := range body {
		visit(node)
		switch node := node.(type) {
		case *Repeat:
			EachNode(node.Body, visit)
		case *Either:
			for _, branch := range node.Branches {
				EachNode(branch, visit)
			}
		}
	}
}

// A Line is one line of the input: the values of its items, with one space between
// each two. An array of no values adds no space.
type Line struct {
	Pos   Pos
	Items []*Item
}

// Kind says what an item matches.
type Kind uint8

// The kinds of items.
const (
	Number  Kind = iota // between Lo and Hi; Env.Bounds evaluates them
	Text                // what Pattern matches
	Literal             // exactly Literal
)

// An Item is one value on a line, or an array of them.
type Item struct {
	Pos     Pos
	Kind    Kind
	Var     *Var  // nil for a Literal
	Count   *Expr // nil unless it is an array
	Lo, Hi  *Expr
	Pattern *Pattern
	Literal string

	place place
	folds []*fold // those that each of its values feeds
	fixed bool    // the bounds are constant, and are lo and hi
	lo    Int
	hi    Int
}

// A Var is a name; one that a later item reuses has several. A real is
// held as a whole number: its value times 10^Decimals.
type Var struct {
	ID       int // its index in Spec.Vars
	Name     string
	Kind     Kind
	Decimals int
	Depth    int     // how many repeats are around it
	Items    []*Item // more than one if several branches of an either have the name

	keep   int   // the least Depth of the expressions that need its values kept, or -1
	used   bool  // by an expression or a rule
	usedAt place // the latest use
	start  int   // its first index in Env.starts
}

// A Repeat matches Body several times: Count times, or else to the end of the input if
// EOF is set, or else up to the line Until.
type Repeat struct {
	Pos   Pos
	Count *Expr
	EOF   bool
	Until string
	Body  []Node
	Depth int // of its body: 1 for an outermost repeat

	vars  []*Var  // all that are inside it, at any depth
	folds []*fold // those that start again with each round
}

// An Either matches one of its branches. Where several fit, it is the one that matches
// the most lines, and the first of those.
type Either struct {
	Pos      Pos
	Branches [][]Node

	oneLine bool // each branch is, so the first that fits is the longest
}

// RuleKind is the first word of a rule.
type RuleKind string

// The kinds of rules.
const (
	Require     RuleKind = "require"
	Distinct    RuleKind = "distinct"
	Sorted      RuleKind = "sorted"
	Permutation RuleKind = "permutation"
	Tree        RuleKind = "tree"
	Graph       RuleKind = "graph"
)

// A Rule matches no text, and must hold where it stands.
type Rule struct {
	Pos  Pos
	Kind RuleKind
	Text string // as written
	// Expr is the condition of a Require; if it is a List, it must hold for every value.
	// For a Tree or a Graph it is the number of vertices.
	Expr  *Expr
	Names []*Expr // what a named rule is about; each is a Name and a List

	Strictly                             bool
	Simple, Connected, Acyclic, Directed bool // a Tree has the first three

	fold *fold
}

// Op is the operation of an expression.
type Op uint8

// The operations. A comparison gives 1 or 0, and whatever is not 0 is true.
const (
	Const Op = iota // Value; Parse reduces all arithmetic on constants to this
	Quote           // the text Quoted
	Name            // Var
	Neg
	Not
	Abs
	Length // of a text, in characters
	Add
	Sub
	Mul
	Div // whole numbers round towards zero
	Mod
	Pow
	Min // of two arguments
	Max
	Eq
	Ne
	Lt
	Le
	Gt
	Ge
	And
	Or
	Sum   // this and the rest make one number of all the values of Args[0]
	Least // min(a)
	Most  // max(a)
	Count // len(a)
)

// An Expr is an expression.
type Expr struct {
	Op       Op
	Args     []*Expr
	Text     string // as written
	Value    Int
	Quoted   string
	Var      *Var
	Item     *Item // of a Name: the first of its items that is in no other branch
	Decimals int   // its result is scaled by 10^Decimals
	// List says that it stands for any number of values, since it uses an array, or a
	// name from a block that has ended. Bounds and counts never do.
	List bool
	// Depth, for a Name, is how many repeats are around both the name and this use of it.
	// It stands for the values taken in the current round of the innermost of them.
	Depth int

	pos   Pos
	shown int     // the most decimals that its numbers and names show
	many  bool    // a List, and not only because a branch may not have been taken
	round *Repeat // the repeat at Depth
	kept  bool    // a Name that is read from the kept values
	fold  *fold
	size  int // how many operations it has
}

// Walk calls visit for x and for every expression inside it. x may be nil.
func (x *Expr) Walk(visit func(*Expr)) {
	if x == nil {
		return
	}
	visit(x)
	for _, arg := range x.Args {
		arg.Walk(visit)
	}
}

func (x *Expr) isText() bool { return x.Op == Quote || x.Op == Name && x.Var.Kind == Text }

// PatternOp is the operation of a pattern.
type PatternOp uint8

// The operations of patterns.
const (
	Class    PatternOp = iota // one character of Ranges
	Sequence                  // each of Subs in turn; there may be none
	Choice                    // one of Subs
	Times                     // Subs[0], from Min to Max times; Env.Times evaluates them
)

// A Pattern is a regular expression whose counts are expressions.
type Pattern struct {
	Op       PatternOp
	Ranges   []Range // in order, and apart. For . and [^x] they reach the end of Unicode.
	Subs     []*Pattern
	Min, Max *Expr  // Max is nil where there is no limit
	Text     string // as written, without the slashes; only on the outermost

	ascii  [128]bool // Ranges, as a table
	spaces bool      // it can match a space
}

// HasSpaces reports whether an item's pattern can match a space.
func (p *Pattern) HasSpaces() bool { return p.spaces }

// A Range is the characters from Lo to Hi, both included.
type Range struct{ Lo, Hi rune }

// A place is the blocks around an item or a rule, outermost first, and its order in the spec.
type place struct {
	blocks []*block
	order  int
}

// A block is the body of a repeat, or one branch of an either.
type block struct {
	repeat *Repeat
	either *Either
}

// A constraint is a rule that With added.
type constraint struct{ where, text string }
