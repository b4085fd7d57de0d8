package spool

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestKeysAgreeWithAMapWhereverTheOrderBreaks(t *testing.T) {
	for _, rising := range []int{0, 1, 767, 768, 1536, 3000} {
		random, keys, want := rand.New(rand.NewPCG(3, 4)), new(Keys), map[string]int{}
		for row, number := 0, 0; row < 3000; row++ {
			if number += random.IntN(3); row >= rising {
				number = random.IntN(4000)
			}
			key := fmt.Sprint(number)
			_, known := want[key]
			if !known {
				want[key] = len(want)
			}
			if i, isNew := keys.Add([]byte(key)); i != want[key] || isNew == known {
				t.Fatalf("%d rising: Add(%s) gives %d, %v", rising, key, i, isNew)
			}
			key = fmt.Sprint(random.IntN(4000))
			_, known = want[key]
			if i, found := keys.Find([]byte(key)); found != known || found && i != want[key] {
				t.Fatalf("%d rising: Find(%s) gives %d, %v", rising, key, i, found)
			}
		}
	}
}
