// Package numeral writes the numbers of lists and headings in other systems than 1, 2, 3.
package numeral

import (
	"strconv"
	"strings"
)

// Latin is the alphabet that most lists count in.
const Latin = "abcdefghijklmnopqrstuvwxyz"

// Alphabetic counts as a spreadsheet names its columns: z, aa, ab.
func Alphabetic(n int, alphabet string) string {
	if n < 1 {
		return strconv.Itoa(n)
	}
	letters, text := []rune(alphabet), ""
	for ; n > 0; n = (n - 1) / len(letters) {
		text = string(letters[(n-1)%len(letters)]) + text
	}
	return text
}

// Repeated counts as Word does: z, aa, bb.
func Repeated(n int, alphabet string) string {
	const mostRounds = 30
	letters := []rune(alphabet)
	if n < 1 || n > mostRounds*len(letters) {
		return strconv.Itoa(n)
	}
	return strings.Repeat(string(letters[(n-1)%len(letters)]), 1+(n-1)/len(letters))
}

// Roman returns a Roman numeral in lower case.
func Roman(n int) string {
	const largest = 3999
	if n < 1 || n > largest {
		return strconv.Itoa(n)
	}
	values := [...]int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
	signs := [...]string{"m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"}
	var text strings.Builder
	for i, value := range values {
		text.WriteString(strings.Repeat(signs[i], n/value))
		n %= value
	}
	return text.String()
}

// Han counts as Chinese and Japanese do, up to 99: 九, 十, 二十一.
func Han(n int) string {
	if n < 1 || n > 99 {
		return strconv.Itoa(n)
	}
	digits := [...]string{"", "一", "二", "三", "四", "五", "六", "七", "八", "九"}
	switch tens := n / 10; tens {
	case 0:
		return digits[n]
	case 1:
		return "十" + digits[n%10]
	default:
		return digits[tens] + "十" + digits[n%10]
	}
}

// InSystem writes a number in the system that begins with first, which is how both HTML and
// OpenDocument name one: "a", "A", "i" or "I". Any other is decimal.
func InSystem(n int, first string) string {
	switch first {
	case "a":
		return Alphabetic(n, Latin)
	case "A":
		return strings.ToUpper(Alphabetic(n, Latin))
	case "i":
		return Roman(n)
	case "I":
		return strings.ToUpper(Roman(n))
	}
	return strconv.Itoa(n)
}
