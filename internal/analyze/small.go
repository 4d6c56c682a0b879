package analyze

// IsSmallWord reports whether a term is one of those words of a question, such as "the" or "how",
// that a good answer in the language need not have.
func IsSmallWord(lang, term string) bool { return tablesOf(languageOf(lang, term)).small[term] }

// smallWords lists a language's articles, commonest prepositions, conjunctions, pronouns and
// auxiliary verbs, and its question words. Words that are often a subject in manuals, such as
// "not", "all" or "if", are left out.
func smallWords(lang string) string {
	switch lang {
	case English:
		return `a an the of to in on and or is are for s how what why where when which who whom whose do does did
			i my me can was were be been being it its that this these those with by at from as has have had
			there their they you your we would should could about into than`
	case "ar":
		return `في من على إلى عن مع هذا هذه ذلك تلك التي الذي الذين ما ماذا متى أين كيف كم لماذا هل أي هو هي
			كان كانت أن أو و ثم قد تم يتم به بها فيه فيها له لها`
	case "cs":
		return `a i v ve na s se z ze k o do od po pro za je jsou byl byla bylo že to ten nebo jako který která které
			co kdo kde kdy jak proč kolik jaký`
	case "da":
		return `og i at det en den et til er som på de med af for der var har om hvad hvem hvor hvordan hvorfor
			hvornår hvilken hvilke jeg min kan man eller fra ikke hvis efter`
	case "de":
		return `der die das den dem des ein eine einer eines einem einen und oder ist sind war waren wird werden
			wurde wurden hat haben hatte in im an am auf aus bei mit nach von vom zu zum zur für als es sich sie
			ich mein meine man kann wie was wer wen wem wo wann warum welche welcher welches welchen welchem dass`
	case "el":
		return `ο η το οι τα του της των τον την τη τους τις ένας μια ένα και ή σε στο στη στην στον στα στις στους
			με από για να θα που ως είναι ήταν έχει είχε τι ποιος ποια ποιο ποιοι ποιες ποιον ποιου πότε πώς γιατί
			πόσο πόσα πόσοι πόσες ότι`
	case "es":
		return `el la los las un una unos unas de del a al en con por para y o que se es son era fue fueron ha han
			su sus lo le mi cómo cuál cuáles cuándo dónde quién quiénes cuánto cuánta cuántos cuántas puedo` //nolint:misspell // Spanish
	case "fa":
		return `و در به از که این آن را با برای است بود شد شده یک یا هم تا می ها های چه چیست کجا چرا چگونه کدام چند`
	case "fi":
		return `ja tai on ovat oli olivat ei että se ne kun jos myös mikä mitä mitkä kuka missä milloin miten miksi
			kuinka minä voi voin`
	case "fr":
		return `le la les l un une des de du d à au aux en dans sur par pour avec et ou que qu qui quoi est sont était
			ont ce cette ces se s sa ses il elle ils je j mon ma mes on vous comment pourquoi quand quel quelle
			quels quelles combien t c`
	case "ga":
		return `agus ar ag na an is tá bhí le leis sa go ní nó atá seo sin cad cé conas cathain`
	case "hi":
		return `का के की को में से पर ने और या है हैं था थे थी एक यह वह इस उस कि जो लिए क्या कौन कब कहाँ कहां क्यों कैसे
			किस किसने किसके किसे कितना कितने कितनी सा सी किया गया गई जाता होता द्वारा`
	case "hu":
		return `a az egy és vagy hogy nem van volt is meg ez mi mit ki hol mikor hogyan miért melyik milyen hány`
	case "it":
		return `il lo la i gli le l un uno una di del della dei delle dell a al alla all da dal in nel nella nell con su
			per e o che è sono era ha hanno si mio come cosa chi dove quando perché quale quali quanto quanti posso`
	case "nl":
		return `de het een van in op aan te met voor door en of is zijn was waren wordt worden werd heeft dat die er
			ik mijn kan hoe wat wie waar wanneer waarom welk welke hoeveel niet`
	case "no":
		return `og i å at det en den et til er som på de med av for var har om hva hvem hvor hvordan hvorfor
			når hvilken hvilke jeg min kan man eller fra ikke hvis etter`
	case "pl":
		return `i a w we na z ze o do od po dla przez jest są był była było że się to ten lub oraz który która które
			co kto gdzie kiedy jak dlaczego ile jaki jaka jakie czy`
	case "pt":
		return `o a os as um uma de do da dos das em no na nos nas ao por para com e ou que se é são era foi foram tem
			seu sua meu como qual quais quando onde quem quanto quantos quantas posso`
	case "ro":
		return `un o unui unei al a ai ale de la în din pe cu pentru prin și sau că să se este sunt era erau fost au
			lui cel cea ce care cine când unde cum cât câte câți`
	case "ru":
		return `и или а в во на с со к по из у о об от за для до не что это как кто где когда почему зачем сколько какой
			какая какое какие каком какого какую каких был была было были ли я мой он она они его их можно чем`
	case "sv":
		return `och i att det en den ett till är som på de med av för var har om vad vem hur varför när vilken vilka
			jag min kan man eller från inte`
	case "ta":
		return `ஒரு மற்றும் இந்த அந்த இது அது என்று என்ன எது யார் எங்கே எப்போது எப்படி ஏன்`
	case "tr":
		return `bir ve veya bu şu o için ile olarak da de mi mı mu mü ne nedir neydi neden nasıl nerede kim kimdir
			hangi hangisi kaç olan ise gibi daha kadar ancak göre tarafından ya ki
			nin nın nun nün in ın un ün ye yi yı nde nda den dan te ta`
	case "uk":
		return `і й та або а в у на з із до від за для по про не що це як хто де коли чому скільки який яка яке які
			є був була було були чи він вона вони його їх`
	case "vi":
		return `của và là các những một được trong với cho này đã khi gì nào bao nhiêu`
	case "zh": // and the other scripts without spaces
		return `的 了 是 在 吗 什么 什麼 怎么 怎麼 如何 多少 哪 哪个 哪些 哪里 谁 誰 为什 是什`
	}
	return ""
}

// IsNumber reports whether a term is nothing but digits.
func IsNumber(term string) bool {
	for i := range len(term) {
		if term[i] < '0' || term[i] > '9' {
			return false
		}
	}
	return true
}
