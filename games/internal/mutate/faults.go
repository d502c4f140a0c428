package mutate

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Fault is one small change to a source file.
type Fault struct {
	At       token.Position
	Old, New string
}

func (f Fault) String() string {
	old, _, _ := strings.Cut(f.Old, "\n")
	return fmt.Sprintf("%s:%d:%d: %q becomes %q", filepath.Base(f.At.Filename), f.At.Line, f.At.Column, old, f.New)
}

// plant returns the file's text with the fault in it.
func (f Fault) plant() (string, error) {
	source, err := os.ReadFile(f.At.Filename)
	if err != nil {
		return "", err
	}
	return string(source[:f.At.Offset]) + f.New + string(source[f.At.Offset+len(f.Old):]), nil
}

// swaps lists the operators that are mistaken for each other, either way round.
var swaps = [][2]token.Token{
	{token.LSS, token.LEQ}, {token.GTR, token.GEQ}, {token.EQL, token.NEQ}, {token.LAND, token.LOR},
	{token.ADD, token.SUB}, {token.ADD_ASSIGN, token.SUB_ASSIGN}, {token.INC, token.DEC},
}

// Faults lists every fault of the game in a folder, in an order drawn from the
// seed. Some do not compile. Given a list as in [RuleCode], it keeps to that code.
func Faults(dir string, seed uint64, only ...string) ([]Fault, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	g, err := load(dir)
	if err != nil {
		return nil, err
	}
	l := lister{files: g.files}
	if len(only) == 0 {
		g.walk([]types.Object{g.step}, wholeStep, l.visit)
	} else {
		functions, err := g.functionsIn(only)
		if err != nil {
			return nil, err
		}
		g.walk(functions, rulesOnly, l.visit)
	}
	slices.SortStableFunc(l.faults, func(a, b Fault) int {
		return cmp.Or(cmp.Compare(a.At.Filename, b.At.Filename), a.At.Offset-b.At.Offset)
	})
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(l.faults), func(i, j int) { l.faults[i], l.faults[j] = l.faults[j], l.faults[i] })
	return l.faults, l.err
}

type lister struct {
	files  *token.FileSet
	faults []Fault
	err    error
}

func (l *lister) visit(node ast.Node) {
	switch node := node.(type) {
	case *ast.BasicLit:
		if node.Kind == token.INT {
			l.add(node.Pos(), node.Value, "("+node.Value+" + 1)")
			l.add(node.Pos(), node.Value, "("+node.Value+" - 1)")
		}
	case *ast.UnaryExpr:
		if node.Op == token.SUB || node.Op == token.NOT {
			l.add(node.OpPos, node.Op.String(), "")
		}
	case *ast.BinaryExpr:
		l.swap(node.OpPos, node.Op)
	case *ast.IncDecStmt:
		l.swap(node.TokPos, node.Tok)
		l.drop(node)
	case *ast.AssignStmt:
		l.swap(node.TokPos, node.Tok)
		if node.Tok != token.DEFINE {
			l.drop(node)
		}
	case *ast.ExprStmt:
		l.drop(node)
	}
}

func (l *lister) swap(at token.Pos, operator token.Token) {
	for _, pair := range swaps {
		if i := slices.Index(pair[:], operator); i >= 0 {
			l.add(at, operator.String(), pair[1-i].String())
		}
	}
}

func (l *lister) drop(statement ast.Stmt) {
	from, to := l.files.Position(statement.Pos()), l.files.Position(statement.End())
	source, err := os.ReadFile(from.Filename)
	if err != nil {
		l.err = err
		return
	}
	l.add(statement.Pos(), string(source[from.Offset:to.Offset]), "")
}

func (l *lister) add(at token.Pos, old, replacement string) {
	l.faults = append(l.faults, Fault{l.files.Position(at), old, replacement})
}
