package office

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A locale is the number that Windows gives to a language and a country, as in [$-407]. Zero is English.
type locale uint16

const (
	chinese  = 0x04
	japanese = 0x11
	korean   = 0x12

	taiwan locale = 0x404
)

func (l locale) language() int { return int(l & 0x3FF) }

// names returns the months, as they are written in a date, and the days from Sunday on. It
// returns none for English, and for a language that is not known.
func (l locale) names() (months, days string) {
	switch l.language() {
	case 0x06:
		return "januar februar marts april maj juni juli august september oktober november december", "søndag mandag tirsdag onsdag torsdag fredag lørdag"
	case 0x07:
		return "Januar Februar März April Mai Juni Juli August September Oktober November Dezember", "Sonntag Montag Dienstag Mittwoch Donnerstag Freitag Samstag"
	case 0x0A:
		return "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre", "domingo lunes martes miércoles jueves viernes sábado"
	case 0x0C:
		return "janvier février mars avril mai juin juillet août septembre octobre novembre décembre", "dimanche lundi mardi mercredi jeudi vendredi samedi"
	case 0x10:
		return "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre", "domenica lunedì martedì mercoledì giovedì venerdì sabato"
	case 0x13:
		return "januari februari maart april mei juni juli augustus september oktober november december", "zondag maandag dinsdag woensdag donderdag vrijdag zaterdag"
	case 0x15:
		return "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia", "niedziela poniedziałek wtorek środa czwartek piątek sobota"
	case 0x16:
		return "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro", "domingo segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado"
	case 0x19:
		return "января февраля марта апреля мая июня июля августа сентября октября ноября декабря", "воскресенье понедельник вторник среда четверг пятница суббота"
	case 0x1D:
		return "januari februari mars april maj juni juli augusti september oktober november december", "söndag måndag tisdag onsdag torsdag fredag lördag"
	}
	return "", ""
}

// calendarText returns what a code for a name, an era or a year in an era shows, if the code is one.
func (l locale) calendarText(code string, day time.Time) (text string, ok bool) {
	const buddhistEra, short = 543, 3
	months, days := l.names()
	switch size := len(code); {
	case code == "" || strings.Trim(code, code[:1]) != "":
	case code[0] == 'm' && size == len("mmmmm"):
		return firstLetters(cmp.Or(nthOf(months, int(day.Month())-1), day.Month().String()), 1), true
	case code[0] == 'm' && size == short && months != "":
		return firstLetters(nthOf(months, int(day.Month())-1), short), true
	case code[0] == 'm' && size > short && months != "":
		return nthOf(months, int(day.Month())-1), true
	case code[0] == 'd' && size == short && days != "":
		return firstLetters(nthOf(days, int(day.Weekday())), short), true
	case code[0] == 'd' && size > short && days != "":
		return nthOf(days, int(day.Weekday())), true
	case code[0] == 'a':
		return l.asianWeekday(day.Weekday(), size > short), true
	case code[0] == 'b' && size <= len("bb"):
		return fmt.Sprintf("%02d", (day.Year()+buddhistEra)%100), true
	case code[0] == 'b':
		return strconv.Itoa(day.Year() + buddhistEra), true
	case code[0] == 'g':
		names, _ := l.era(day)
		return nthOf(names, min(size, short)-1), true
	case code[0] == 'e':
		_, year := l.era(day)
		return fmt.Sprintf("%0*d", min(size, len("ee")), year), true
	}
	return "", false
}

// era returns the three names of the era that a day lies in, the shortest first, and its year there.
func (l locale) era(day time.Time) (names string, year int) {
	if l == taiwan {
		return "民國 民國 中華民國", day.Year() - 1911
	}
	if l.language() != japanese {
		return "", day.Year()
	}
	switch date := day.Format(time.DateOnly); {
	case date >= "2019-05-01":
		return "R 令 令和", day.Year() - 2018
	case date >= "1989-01-08":
		return "H 平 平成", day.Year() - 1988
	case date >= "1926-12-25":
		return "S 昭 昭和", day.Year() - 1925
	case date >= "1912-07-30":
		return "T 大 大正", day.Year() - 1911
	}
	return "M 明 明治", day.Year() - 1867
}

func (l locale) asianWeekday(day time.Weekday, inFull bool) string {
	before, names, after := "", "日 月 火 水 木 金 土", "曜日"
	switch l.language() {
	case chinese:
		before, names, after = "星期", "日 一 二 三 四 五 六", ""
	case korean:
		names, after = "일 월 화 수 목 금 토", "요일"
	}
	if !inFull {
		return nthOf(names, int(day))
	}
	return before + nthOf(names, int(day)) + after
}

func nthOf(list string, i int) string {
	if words := strings.Fields(list); i >= 0 && i < len(words) {
		return words[i]
	}
	return ""
}

func firstLetters(word string, count int) string {
	letters := []rune(word)
	return string(letters[:min(len(letters), count)])
}
