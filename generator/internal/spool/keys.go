package spool

import (
	"hash/maphash"
	"iter"
	"unsafe"
)

// Keys numbers distinct keys from 0 in the order they come. It takes the keys'
// bytes and about 20 more for each, none of which the collector has to scan.
// The zero value is empty.
type Keys struct {
	text  []byte
	ends  []uint32
	slots []uint64 // half of a hash, then the key's number plus one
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
	if len(k.slots) == 0 {
		return 0, false
	}
	slot, _ := k.probe(key)
	return int(uint32(*slot)) - 1, *slot != 0
}

// Add returns a key's number, giving it the next one if it is new.
func (k *Keys) Add(key []byte) (i int, isNew bool) {
	if k.Len()*4 >= len(k.slots)*3 {
		k.grow()
	}
	slot, hash := k.probe(key)
	if isNew = *slot == 0; isNew {
		k.text = append(k.text, key...)
		k.ends = append(k.ends, uint32(len(k.text)))
		*slot = hash<<32 | uint64(len(k.ends))
	}
	return int(uint32(*slot)) - 1, isNew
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

func (k *Keys) grow() {
	old := k.slots
	k.slots = make([]uint64, max(1024, 2*len(old)))
	mask := uint64(len(k.slots) - 1)
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		at := slot >> 32
		for k.slots[at&mask] != 0 {
			at++
		}
		k.slots[at&mask] = slot
	}
}
