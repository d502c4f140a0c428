package project_test

import (
	"context"
	"fmt"
	"log"

	"github.com/vblank/vblank/fuzz"
	"github.com/vblank/vblank/project"
)

// This does what "vblank fuzz --frames 500" does in the project's folder.
func Example() {
	p, err := project.Load("../examples/catch/vblank.toml")
	if err != nil {
		log.Fatal(err)
	}
	setup, err := p.Setup(project.Choice{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := fuzz.Run(context.Background(), fuzz.Options{Open: p.Open, Setup: setup, Frames: 500})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(setup, "has", len(result.Findings), "findings")
	// Output: catch.elf on arduboy has 0 findings
}
