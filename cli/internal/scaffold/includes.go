package scaffold

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// An include is a header that a file asks for.
type include struct {
	// written is the header with its quotes or angle brackets.
	written, header string
	// isConditional is set under an #if, which may be for another platform.
	isConditional bool
}

var (
	comment      = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*|"(\\.|[^"\\\n])*"`) // strings too, which may hold a comment's mark
	directive    = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*(if|endif|include)[ \t]*([<"]([^>"\n]+)[>"])?`)
	includeGuard = regexp.MustCompile(`^\s*(#\s*pragma once\s*)?#\s*ifndef \w+\s*#\s*define`)
)

func withoutComments(source string) string {
	return comment.ReplaceAllStringFunc(source, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return " "
	})
}

func includesOf(source string) (includes []include) {
	depth := 0
	if includeGuard.MatchString(source) {
		depth--
	}
	for _, match := range directive.FindAllStringSubmatch(source, -1) {
		switch {
		case match[1] == "if":
			depth++
		case match[1] == "endif":
			depth--
		case match[2] != "":
			includes = append(includes, include{match[2], strings.ReplaceAll(match[3], `\`, "/"), depth > 0})
		}
	}
	return includes
}

// A program is what arduino-cli compiles for a sketch. A repository may hold much else, such as a desktop build.
type program struct {
	// files are the repository's sources that the sketch reaches.
	files sources
	// outside has the headers that the repository lacks, and whether each is certainly needed.
	outside map[string]bool
	// vendored has the folders of the libraries that the repository brings.
	vendored []string
	// respelt has the includes that would fail on Linux, as for their case or a backslash, and what to write instead.
	respelt map[string]string
}

var compiledName = regexp.MustCompile(`\.(ino|pde|c|cpp)$`)

func (s sources) programOf(sketch string) program {
	p := program{files: sources{}, outside: map[string]bool{}, respelt: map[string]string{}}
	isNeeded := map[string]bool{}
	var visit func(file string, needed bool)
	visitFolder := func(folder string, needed bool) {
		for _, file := range s.paths(compiledName) {
			if path.Dir(file) == folder || strings.HasPrefix(file, path.Join(folder, "src")+"/") {
				visit(file, needed)
			}
		}
	}
	visit = func(file string, needed bool) {
		if p.files.has(file) && (isNeeded[file] || !needed) {
			return
		}
		p.files[file] = withoutComments(s[file])
		isNeeded[file] = needed
		for _, in := range includesOf(p.files[file]) {
			needed := needed && !in.isConditional
			found, folder, spelling := s.resolve(file, in)
			if spelling != "" && spelling != in.written {
				p.respelt[in.written] = spelling
			}
			if found == "" {
				p.outside[in.header] = p.outside[in.header] || needed
				continue
			}
			visit(found, needed)
			if folder != "" {
				p.vendored = append(p.vendored, folder)
				visitFolder(folder, needed)
			}
		}
	}
	visitFolder(path.Dir(sketch), true)
	return p
}

// resolve returns the repository's file for an include, the folder of the library that has it, and how to spell it. Each may be empty.
func (s sources) resolve(from string, in include) (file, folder, spelling string) {
	_, known := libraryWith(in.header)
	meansLibrary := in.written[0] == '<' && (known != "" || builtInHeader.MatchString(in.header))
	if file = s.inAnyCase(path.Join(path.Dir(from), in.header)); file != "" && file != from && !meansLibrary {
		if file != path.Join(path.Dir(from), in.header) {
			in.header, _ = filepath.Rel(path.Dir(from), file) // both are relative
		}
		return file, "", `"` + filepath.ToSlash(in.header) + `"`
	}
	if folder, file = s.vendored(in.header); file == "" && known != "" {
		spelling = strings.Replace(in.written, in.header, known, 1)
	}
	return file, folder, spelling
}
