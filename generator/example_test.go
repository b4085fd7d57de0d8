package generator_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"precook/generator"
)

func ExampleBuild() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	options := generator.Options{Input: generator.Input{Paths: []string{"testdata/results.csv"}}, Expect: 3}
	summary, err := generator.Build(context.Background(), filepath.Join(dir, "site.zip"), options)
	if err != nil {
		log.Fatal(err, summary.Errors)
	}
	fmt.Println(summary.Candidates, "results")
	for _, column := range summary.Columns {
		if column.HeldBack != "" {
			fmt.Println("held back:", column.Name)
		}
	}
	// Output:
	// 3 results
	// held back: Date of Birth
}

func ExampleCheck() {
	options := generator.Options{Input: generator.Input{Paths: []string{"testdata/results.csv"}}, Expect: 4}
	summary, err := generator.Check(context.Background(), options)
	if errors.Is(err, generator.ErrProblems) {
		for _, problem := range summary.Errors {
			fmt.Printf("%s: %s\n", problem.At, problem.Text)
		}
	}
	// Output:
	// testdata/results.csv: there are 3 candidates, and 4 were expected
}
