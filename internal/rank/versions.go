package rank

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// CompareVersions orders two URLs that first differ in a folder which is named for a version, as
// 1.9/ and v2/ are. Beside one of those, a folder with any other name, such as latest/, is later.
// It returns 0 for other URLs.
func CompareVersions(a, b string) int {
	for {
		folderA, restA, moreA := strings.Cut(a, "/")
		folderB, restB, moreB := strings.Cut(b, "/")
		if !moreA || !moreB {
			return 0
		} else if folderA != folderB {
			return slices.Compare(version(folderA), version(folderB))
		}
		a, b = restA, restB
	}
}

// version returns the numbers of a folder's name, or one that is above them all if it is no version.
// A bare number is as likely a year or a chapter.
func version(folder string) (numbers []int) {
	name, marked := strings.CutPrefix(folder, "v")
	if marked || strings.Contains(name, ".") {
		for part := range strings.SplitSeq(strings.TrimSuffix(name, ".x"), ".") {
			number, err := strconv.Atoi(part)
			if err != nil {
				return []int{math.MaxInt}
			}
			numbers = append(numbers, number)
		}
		return numbers
	}
	return []int{math.MaxInt}
}
