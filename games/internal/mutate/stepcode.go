package mutate

import (
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// game is a package that has been parsed and checked.
type game struct {
	files *token.FileSet
	info  types.Info
	// code holds each function's body and each constant's value. Variables are
	// left out: they are art and tunes, which any golden frame would defend.
	code map[types.Object]ast.Node
	// switches holds the fields that variants set.
	switches map[types.Object]bool
	step     types.Object
}

func load(dir string) (*game, error) {
	g := &game{
		files: token.NewFileSet(), code: map[types.Object]ast.Node{}, switches: map[types.Object]bool{},
		info: types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
	}
	names, err := goTool(dir, "list", "-f", `{{join .GoFiles " "}}`)
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for name := range strings.FieldsSeq(names) {
		file, err := parser.ParseFile(g.files, filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	config := types.Config{Importer: importer.ForCompiler(g.files, "gc", func(path string) (io.ReadCloser, error) {
		archive, err := goTool(dir, "list", "-export", "-f", "{{.Export}}", path)
		if err != nil {
			return nil, err
		}
		return os.Open(archive)
	})}
	checked, err := config.Check(dir, g.files, files, &g.info)
	if err != nil {
		return nil, err
	}
	g.step = checked.Scope().Lookup("Step")
	if g.step == nil {
		return nil, errors.New(dir + " has no Step")
	}
	for _, file := range files {
		if !g.noteVariant(file) {
			g.noteCode(file)
		}
	}
	return g, nil
}

func goTool(dir string, args ...string) (string, error) {
	var complaints strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	cmd.Stderr = &complaints
	cmd.Env = append(cmd.Environ(), "GOGC=800") // compiles take less CPU
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, &complaints)
	}
	return strings.TrimSpace(string(out)), nil
}

// noteVariant reports whether a file declares a variant, and notes the field that it sets.
func (g *game) noteVariant(file *ast.File) (found bool) {
	for node := range ast.Preorder(file) {
		literal, ok := node.(*ast.CompositeLit)
		if !ok || literal.Type == nil || !strings.HasPrefix(types.ExprString(literal.Type), "core.Variant[") {
			continue
		}
		found = true
		for node := range ast.Preorder(literal) {
			if set, ok := node.(*ast.AssignStmt); ok {
				if field, ok := set.Lhs[0].(*ast.SelectorExpr); ok {
					g.switches[g.info.Uses[field.Sel]] = true
				}
			}
		}
	}
	return found
}

func (g *game) noteCode(file *ast.File) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			g.code[g.info.Defs[node.Name]] = node.Body
			return false
		case *ast.ValueSpec:
			for i, value := range node.Values {
				if constant, ok := g.info.Defs[node.Names[i]].(*types.Const); ok {
					g.code[constant] = value
				}
			}
		}
		return true
	})
}

// reach says how far a walk goes from its roots.
type reach uint8

const (
	wholeStep reach = iota // into every function and constant
	rulesOnly              // into constants alone, and not into calls that draw or sound
)

// walk visits each node of the code that the roots reach, but for what only charges
// the meter or serves a variant. It returns the functions and constants that it entered.
func (g *game) walk(roots []types.Object, extent reach, visit func(ast.Node)) map[types.Object]bool {
	seen := map[types.Object]bool{}
	var walk func(ast.Node) bool
	enter := func(object types.Object) {
		if code := g.code[object]; code != nil && !seen[object] {
			seen[object] = true
			ast.Inspect(code, walk)
		}
	}
	walk = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			used := g.info.Uses[node]
			if _, isConstant := used.(*types.Const); isConstant || extent == wholeStep {
				enter(used)
			}
		case *ast.ExprStmt:
			if isCharge(node.X) || extent == rulesOnly && g.isOutput(node.X) {
				return false
			}
		case *ast.CaseClause:
			if len(node.List) > 0 && g.asksForVariant(node.List[0]) {
				return false
			}
		case *ast.IfStmt:
			if g.asksForVariant(node.Cond) {
				if node.Else != nil {
					ast.Inspect(node.Else, walk)
				}
				return false
			}
		}
		visit(node)
		return true
	}
	for _, root := range roots {
		enter(root)
	}
	return seen
}

func isCharge(expr ast.Expr) bool {
	call, ok := expr.(*ast.CallExpr)
	return ok && strings.Contains(strings.ToLower(types.ExprString(call.Fun)), "charge")
}

func (g *game) asksForVariant(condition ast.Expr) bool {
	for node := range ast.Preorder(condition) {
		if name, ok := node.(*ast.Ident); ok && g.switches[g.info.Uses[name]] {
			return true
		}
	}
	return false
}
