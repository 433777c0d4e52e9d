package redact

import (
	"encoding/binary"
	"math/bits"
)

// An index finds many needles in one pass, at a cost that hardly depends on their number.
//
// It looks at one gram (width bytes) in every stride bytes of the text. Each needle files a gram
// for every offset modulo stride, so wherever it lies, one of them is looked at. A Bloom filter
// dismisses nearly every gram of ordinary text with a single load.
type index struct {
	needles []needle
	stride  int
	mask    uint64 // keeps the first width bytes of a word
	shift   uint   // turns a hash into a bucket

	filter []uint64 // for each bucket, two bits for each of its grams
	heads  []int32  // for each bucket, its latest gram
	grams  []gram   // grams[0] is unused, so that 0 ends a chain
}

type gram struct {
	needle, offset int32
	next           int32  // the bucket's previous gram
	check          uint32 // of its hash
}

func newIndex(needles []needle, width, stride int) *index {
	count := len(needles) * stride
	size := max(bits.Len(uint(count/4)), 8)
	x := &index{
		needles: needles, stride: stride, mask: 1<<(8*width) - 1, shift: uint(64 - size),
		filter: make([]uint64, 1<<size), heads: make([]int32, 1<<size), grams: make([]gram, 1, 1+count),
	}
	for i, n := range needles {
		text := []byte(n.text)
		for phase := range stride {
			// Keys share prefixes, and a gram that many needles file is a long chain for hostile
			// text to walk. So start from the end, and move on from a gram that is taken.
			offset := len(text) - width - phase
			hash := x.hash(wordAt(text, offset))
			for offset >= stride && x.mayHold(hash) {
				offset -= stride
				hash = x.hash(wordAt(text, offset))
			}
			bucket := hash >> x.shift
			x.grams = append(x.grams, gram{int32(i), int32(offset), x.heads[bucket], uint32(hash >> 24)})
			x.heads[bucket] = int32(len(x.grams) - 1)
			x.filter[bucket] |= filterBits(hash)
		}
	}
	return x
}

func (x *index) hash(word uint64) uint64 { return word & x.mask * 0x9e3779b97f4a7c15 }

func filterBits(hash uint64) uint64 { return 1<<(hash>>32&63) | 1<<(hash>>38&63) }

func (x *index) mayHold(hash uint64) bool {
	want := filterBits(hash)
	return x.filter[hash>>(x.shift&63)]&want == want
}

func (x *index) scan(hits []edit, text []byte) []edit {
	for at := x.skip(text, 0); at < len(text); at = x.skip(text, at+x.stride) {
		hash := x.hash(wordAt(text, at))
		for i := x.heads[hash>>x.shift]; i != 0; i = x.grams[i].next {
			if g := x.grams[i]; g.check == uint32(hash>>24) {
				if hit, ok := x.needles[g.needle].match(text, at-int(g.offset)); ok {
					hits = append(hits, hit)
				}
			}
		}
	}
	return hits
}

// skip strides past the grams that the filter dismisses. Nearly all the time goes here.
func (x *index) skip(text []byte, at int) int {
	for at+8 <= len(text) && !x.mayHold(x.hash(binary.LittleEndian.Uint64(text[at:at+8]))) {
		at += x.stride
	}
	return at
}

// wordAt reads eight bytes, with zeros past the end of text.
func wordAt(text []byte, at int) uint64 {
	var word [8]byte
	copy(word[:], text[at:])
	return binary.LittleEndian.Uint64(word[:])
}
