package output_test

import (
	"encoding/json"
	"fmt"
	"log"

	"precook/output"
)

func ExampleOpen() {
	site, err := output.Open("../cmd/precook/testdata/format1/site.zip")
	if err != nil {
		log.Fatal(err)
	}
	defer site.Close()

	text, err := site.Result(output.JSON, site.Manifest.Address("s9/0003", ""))
	if err != nil {
		log.Fatal(err)
	}
	var result struct{ Name, Result string }
	if err := json.Unmarshal(text, &result); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %s, one of %d\n", result.Name, result.Result, site.Manifest.Candidates)
	// Output: Elsa D'Testa: Absent, one of 3
}

func ExampleKey() {
	fmt.Println(output.Key("s0101/0001"), output.Key(" ٠٩٠١"))
	// Output: S0101-0001 0901
}
