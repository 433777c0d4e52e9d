package trust

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// declaredRoutes reads the product's source for each route and each listener, as "PACKAGE: PATTERN" and "PACKAGE: FUNCTION".
// Most listeners last only for one ceremony, so no running host has them all.
func declaredRoutes(t *testing.T) (declared []string) {
	root := os.DirFS("../..")
	visit := func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(root, name)
		if err != nil || !strings.Contains(string(source), "Handle") && !strings.Contains(string(source), "Listen") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok && routeIn(call) != "" {
				declared = append(declared, path.Dir(name)+": "+routeIn(call))
			}
		}
		return err
	}
	for _, folder := range []string{"app", "host"} {
		if err := fs.WalkDir(root, folder, visit); err != nil {
			t.Fatal(err)
		}
	}
	slices.Sort(declared)
	return slices.Compact(declared)
}

func routeIn(call *ast.CallExpr) string {
	function := types.ExprString(call.Fun)
	from, name, _ := strings.Cut(function, ".")
	switch {
	case (strings.HasSuffix(function, ".Handle") || strings.HasSuffix(function, ".HandleFunc")) && len(call.Args) == 2:
		return strings.ReplaceAll(types.ExprString(call.Args[0]), `"`, "")
	case strings.HasPrefix(name, "Listen") && slices.Contains([]string{"net", "tls", "http", "loopback"}, from):
		return function
	}
	return ""
}
