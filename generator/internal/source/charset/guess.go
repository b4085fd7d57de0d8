package charset

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Guess picks the code page in which sample reads most like words of
// some language. With nothing to go by, it is windows-1252.
func Guess(sample []byte) Charset {
	sample = telling(sample)
	best, least := 1252, math.Inf(1)
	consider := func(codePage int, cost float64) {
		if codePage != 1252 {
			cost += rarerCodePage
		}
		if cost < least {
			best, least = codePage, cost
		}
	}
	for _, a := range alphabets {
		consider(a.codePage, a.cost(sample))
	}
	for _, s := range twoByteScripts {
		consider(s.codePage, s.cost(sample))
	}
	return codePages[best]
}

// Costs are roughly minus the logarithm of how likely something is.
const (
	rarerCodePage  = 2
	punctuation    = 4
	foreignLetter  = 9
	oddNeighbour   = 6
	accentsInARow  = 3
	nonsense       = 14
	tellingSample  = 16 << 10
	usualMarks     = "\u00a0‘’“”–—…°«»€£№·،؛؟\u200c\u200d\u200e\u200f"
	onlyEndsOfWord = "ςךםןףץةى"
)

// telling keeps the bytes above ASCII and their neighbours.
func telling(sample []byte) []byte {
	var kept []byte
	high := func(i int) bool { return i >= 0 && i < len(sample) && sample[i] >= utf8.RuneSelf }
	for i := 0; i < len(sample) && len(kept) < tellingSample; i++ {
		if high(i-1) || high(i) || high(i+1) {
			kept = append(kept, sample[i])
		} else if high(i - 2) {
			kept = append(kept, ' ')
		}
	}
	return kept
}

// An alphabet is a language's letters beyond ASCII, commonest first.
type alphabet struct {
	codePage int
	latin    bool
	letters  string
}

const cyrillic = "аоеинврлтскмдпуяіыгбйчьзшхюжцфэщєїъёјљњћђґџ"

var alphabets = []alphabet{
	{1252, true, "éèçàêëïôîâûùüœ"},                               // French
	{1252, true, "íáéóñúü"},                                      // Spanish
	{1252, true, "ãéçáíóêúõôâà"},                                 // Portuguese
	{1252, true, "üöäßé"},                                        // German
	{1252, true, "äöåøæé"},                                       // Nordic
	{1252, true, "àòèùìé"},                                       // Italian
	{1250, true, "łóśęążńćź"},                                    // Polish
	{1250, true, "áíěéřýčšžůúňťďóľô"},                            // Czech, Slovak
	{1250, true, "áéóöőíüúű"},                                    // Hungarian
	{1250, true, "ćčšžđ"},                                        // Croatian, Slovene
	{1250, true, "ăşţîâ"},                                        // Romanian
	{1254, true, "ıüşiçğöâ"},                                     // Turkish, where İ lowers to i
	{1257, true, "ėšūžčąįųę"},                                    // Lithuanian
	{1257, true, "āēīšņūļžķčģ"},                                  // Latvian
	{1258, true, "\u0323\u0300\u0301êưôơ\u0309\u0303âđàáăíóúùé"}, // Vietnamese
	{850, true, "éèçáíóñüöäãàêëïô"},
	{10000, true, "éèçáíóñüöäãàêëïô"},
	{866, false, cyrillic},
	{1251, false, cyrillic},
	{1253, false, "αοιετνηςρσκπμλυάίόέδγωήύχθφώβξζψϊϋ"},
	{1255, false, "יוהלארמבנתשדעםחכקןפסגטצזךףץ"},
	{1256, false, "اليمدنرحوبعهسةتفقكجأىصشطخزإضغذثئآظءؤپکگچژے"},
	{874, false, "านรกอเง่มิวยสัี้ลดทตะพชบคุปแหจ์ขูไศณใโธ็ญำืภษึฐถผซฉฒฝฟฤฏฎฑฆฬฮ๊๋ๆ"},
}

func (a alphabet) cost(sample []byte) float64 {
	table := codePages[a.codePage].Encoding.(*charmap.Charmap)
	costs := a.letterCosts()
	total, before := 0.0, ' '
	for _, b := range sample {
		r := table.DecodeByte(b)
		if b >= utf8.RuneSelf {
			total += runeCost(costs, r)
		}
		total += a.pairCost(before, r)
		before = r
	}
	return total
}

// letterCosts lets frequency fall evenly, the rarest letter being about
// twenty times rarer than the commonest.
func (a alphabet) letterCosts() map[rune]float64 {
	letters := []rune(a.letters)
	n := float64(len(letters))
	costs := make(map[rune]float64, len(letters))
	base := math.Log(max(n, 8) / 3)
	if a.codePage == 850 || a.codePage == 10000 {
		// DOS and Mac keep letters where Windows has its quotes and dashes.
		base += punctuation
	}
	for rank, r := range letters {
		costs[r] = base + 3*float64(rank)/max(n, 8)
	}
	return costs
}

func runeCost(letters map[rune]float64, r rune) float64 {
	if cost, ok := letters[unicode.ToLower(r)]; ok {
		return cost
	}
	switch {
	case strings.ContainsRune(usualMarks, r):
		return punctuation
	case isLetter(r):
		return foreignLetter
	}
	return nonsense
}

// pairCost is for two letters that would seldom stand side by side.
func (a alphabet) pairCost(first, second rune) float64 {
	firstASCII, secondASCII := first < utf8.RuneSelf, second < utf8.RuneSelf
	if !isLetter(first) || !isLetter(second) || firstASCII && secondASCII {
		return 0
	}
	cost := 0.0
	if unicode.IsLower(first) && unicode.IsUpper(second) || strings.ContainsRune(onlyEndsOfWord, first) {
		cost += oddNeighbour
	}
	switch {
	case a.latin && !firstASCII && !secondASCII && !unicode.IsMark(second):
		cost += accentsInARow
	case !a.latin && firstASCII != secondASCII:
		cost += oddNeighbour
	case unicode.IsMark(second) && a.latin && !strings.ContainsRune("aeiouyâêôăươ", unicode.ToLower(first)):
		cost += oddNeighbour
	}
	return cost
}

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }

// A twoByteScript is told by the block where it keeps its everyday characters.
type twoByteScript struct {
	codePage            int
	firstLead, lastLead byte
	firstTrail          byte
	each                float64
}

var twoByteScripts = []twoByteScript{
	{949, 0xB0, 0xC8, 0xA1, 7.4},
	{936, 0xB0, 0xD7, 0xA1, 7.8},
	{950, 0xA4, 0xC6, 0x40, 8.2},
	{932, 0x81, 0x98, 0x40, 7.8},
}

func (s twoByteScript) cost(sample []byte) float64 {
	total := 0.0
	for i := 0; i < len(sample); i++ {
		lead := sample[i]
		if lead < utf8.RuneSelf {
			continue
		}
		if i++; i < len(sample) && lead >= s.firstLead && lead <= s.lastLead && sample[i] >= s.firstTrail {
			total += s.each
		} else {
			total += nonsense + oddNeighbour
		}
	}
	return total
}
