package analyze

// The endings of nouns, adjectives and the commonest forms of verbs, for languages that the Go
// edition of Snowball lacks. It has Arabic and Turkish, but on folded words these lists find
// the answers to more questions.
const (
	arabicPrefixes = `وال بال كال فال لل ال و`
	arabicEndings  = `ها هم ان ات ون ين ة ي ا`

	czechEndings = `a e i o u y ou em ám ách ami emi ech ích ím ími ého ému ých ým ými ům ovi ové ova ovo
		at it et ovat uje ují oval ovala ovali al ala ali il ila ili ání ení`

	greekEndings = `α ας ε ες η ης ι ο ος οι ου ους ων ω υ υς ια ιας ιες ιο ιος ιοι ιου ιους ιων εις εως εων εας εα
		ατα ατος ατων ει ουμε ετε ειτε ουν ουνε αμε ατε αν ανε ομαι εται ονται ειται ουνται ιεται οταν ονταν οντας ωντας
		ουσα ουσε ουσαν ησα ησε ησαν ησει ησουν ηκα ηκε ηκαν ηθηκε ηθηκαν ηθει ηθουν θηκε θηκαν θει θουν
		τηκε τηκαν τει τουν`

	hindiEndings = `ा ि ी ु ू े ो ें ों ां ीं ाएं ाओं ुएं ुओं ियां ियों ाइयां ाइयों ाए ाई ाईं ाओ ाया ाये ायी िए िये
		ता ती ते तीं ना नी ने कर ाता ाती ाते ाना ाने ाकर ेगा ेगी ेंगे ेंगी ोगे ोगी ूंगा ूंगी ाएगा ाएगी ाएंगे`

	persianEndings = `ها های هایی هایم هایت هایش هایمان هایتان هایشان ان ات ی ای تر ترین`

	polishEndings = `a e i o u y ia ie iu io om ów em iem ami iami ach iach iom owi owie ego iego emu iemu ej iej ych ich
		ym im ymi imi ać eć ić yć ować uje ują ał ała ało ali ały ił iła ili ował owała owali`

	turkishEndings = `lar ler a e i u in un nin nun na ne ni nu ya ye yi yu si su da de ta te nda nde dan den tan ten ndan nden
		la le yla yle ki dir dur tir tur di du ti tu ydi ydu miş muş yor mak mek ma me acak ecek`

	ukrainianEndings = `а я е є и і ї о у ю ь й ою ею єю ом ем єм ам ям ами ями ах ях ів їв ей ові еві ий ій ого ього ому ьому
		ої их іх им ім ими іми ія ії ію ією ати яти ити іти увати ує ують ає ають ить ать ять ав ала ало али ив ила ило или`
)
