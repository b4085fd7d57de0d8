package spool

import (
	"cmp"
	"hash/maphash"
	"iter"
	"math/bits"
	"sort"
	"strings"
	"unsafe"
)

// Keys numbers distinct keys from 0 in the order they come. It takes the keys'
// bytes and about 20 more for each, none of which the collector has to scan.
// The zero value is empty.
type Keys struct {
	text []byte
	ends []uint32
	// A slot has half of a hash, then the key's number plus one. There are none
	// while keys come in rising order, which spares each row a cache miss.
	slots []uint64
}

var seed = maphash.MakeSeed()

// Len is the number of distinct keys.
func (k *Keys) Len() int {
	return len(k.ends)
}

// At returns the key with that number.
func (k *Keys) At(i int) string {
	start := uint32(0)
	if i > 0 {
		start = k.ends[i-1]
	}
	key := k.text[start:k.ends[i]]
	return unsafe.String(unsafe.SliceData(key), len(key)) // text is only ever appended to
}

// All yields the keys in order.
func (k *Keys) All() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < k.Len() && yield(k.At(i)); i++ {
		}
	}
}

// Find returns a key's number.
func (k *Keys) Find(key []byte) (i int, found bool) {
	if k.slots == nil {
		return sort.Find(k.Len(), func(i int) int { return k.compare(key, i) })
	}
	slot, _ := k.probe(key)
	return int(uint32(*slot)) - 1, *slot != 0
}

// Add returns a key's number, giving it the next one if it is new.
func (k *Keys) Add(key []byte) (i int, isNew bool) {
	if k.slots == nil {
		switch last := k.Len() - 1; {
		case last < 0 || k.compare(key, last) > 0:
			return k.push(key), true
		case k.At(last) == string(key):
			return last, false
		}
		k.startTable()
	}
	if k.Len()*4 >= len(k.slots)*3 {
		k.grow()
	}
	slot, hash := k.probe(key)
	if isNew = *slot == 0; isNew {
		*slot = hash<<32 | uint64(k.push(key)+1)
	}
	return int(uint32(*slot)) - 1, isNew
}

// compare orders a key against another by length first, as numbers count up.
func (k *Keys) compare(key []byte, i int) int {
	other := k.At(i)
	return cmp.Or(len(key)-len(other), strings.Compare(unsafe.String(unsafe.SliceData(key), len(key)), other))
}

func (k *Keys) push(key []byte) int {
	k.text = append(k.text, key...)
	k.ends = append(k.ends, uint32(len(k.text)))
	return k.Len() - 1
}

func (k *Keys) probe(key []byte) (slot *uint64, hash uint64) {
	hash = maphash.Bytes(seed, key) >> 32
	mask := uint64(len(k.slots) - 1)
	for at := hash; ; at++ {
		slot = &k.slots[at&mask]
		if *slot == 0 || *slot>>32 == hash && k.At(int(uint32(*slot))-1) == string(key) {
			return slot, hash
		}
	}
}

func (k *Keys) startTable() {
	k.slots = make([]uint64, max(1024, 1<<bits.Len(uint(k.Len()*4/3))))
	for i := range k.Len() {
		k.place(maphash.String(seed, k.At(i))>>32<<32 | uint64(i+1))
	}
}

func (k *Keys) grow() {
	old := k.slots
	k.slots = make([]uint64, 2*len(old))
	for _, slot := range old {
		if slot != 0 {
			k.place(slot)
		}
	}
}

func (k *Keys) place(slot uint64) {
	at, mask := slot>>32, uint64(len(k.slots)-1)
	for k.slots[at&mask] != 0 {
		at++
	}
	k.slots[at&mask] = slot
}
