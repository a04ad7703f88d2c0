"""Word classes of English, each as a regular-expression group."""

from recite.text.calendar_words import one_of, pattern

CAPITAL = "(?-i:[A-ZÀ-ÖØ-ÞĀ-Ž])"
EMOJI = r"[\U0001f300-\U0001faff\u2600-\u27bf][\U0001f300-\U0001faff\u2600-\u27bf\u200d\ufe0f]{0,30}"
"""A run of them, which people write in place of a full stop."""

PRESENT_VERB = one_of("""
live work like love hate enjoy prefer dislike adore detest loathe own drive drink eat smoke use play speak run teach
study take go wake cycle walk commute earn weigh cost reside manage lead practi[sc]e swim wear avoid pay keep
volunteer meditate ride start
""")
PAST_VERB = one_of("""
moved relocated joined left quit started stopped switched changed became got bought sold adopted gave took went turned
resigned retired used began settled accepted landed lost
""")
AUXILIARY = one_of("am is are was were has have had do does did will would can cannot could should must might")
FINITE_VERB = rf"(?:{AUXILIARY}(?:n['’]?t)?|can['’]t|won['’]t|{PRESENT_VERB}(?:e?s)?|{PAST_VERB}|no longer)\b"
REQUEST_VERB = one_of("""
make write create generate give show tell list find search look explain describe summari[sz]e translate fix debug help
send draft check run open close add remove delete update change set book order call email remind put get go take try
let convert calculate compare review rewrite proofread edit read print play stop start continue suggest recommend
provide build implement refactor install deploy schedule cancel draw plan use keep do don['’]?t be have enjoy see come
hang stay turn move copy save sort format answer reply respond include avoid buy rename retry wait
shorten rephrase reword simplify expand outline brainstorm gimme
""")
OCCUPATION = one_of("""
engineer developer programmer designer manager director analyst scientist researcher teacher professor lecturer nurse
doctor physician surgeon dentist pharmacist lawyer attorney accountant consultant architect chef barista waiter
waitress cashier clerk driver pilot mechanic electrician plumber carpenter journalist editor librarian therapist
paramedic officer assistant administrator technician recruiter intern lead head president vp c[etfo]o owner specialist
coordinator associate executive supervisor receptionist salesperson firefighter vet baker farmer worker pm
""")

NEWS = pattern(r"(?<!right )(?<!for )(?<!just )\bnow\b|\b(?:these days|nowadays)\b")
"""Marks a statement as a change."""

LEAD_IN = pattern(
    r"(?:(?:[-*•–>#]+|\d{1,3}[.)])\s+|[^\w\"'“‘«「$€£(\[<{@#.+-]+"
    r"|(?:by the way|btw|fyi|oh|and|but|also(?=,)|plus(?=,| i\b)|so(?=,| i\b| my\b| now\b)|actually|anyways?|honestly"
    r"|(?:since|as|because|given that)(?= i(?:['’]m| am| have| live| work)\b[^,]*+$)"
    r"|yeah|yep|yup|um|wow|haha|lol|for the record|just so you know|as you know|as i (?:said|mentioned))\b"
    r"|(?:well|ok(?:ay)?|yes|no|nope|sure|sorry|wait|thanks|thank you|update|correction|note|reminder|guess what"
    rf"|(?:good|big|great) news|quick update|(?:hi|hey|hello)(?: \w+)?)\s?(?:[,:!–—]|- |{EMOJI})"
    r"|(?:hi|hey|hello) (?=i\b|my\b)"
    r"|(?:please |(?:can|could) you )?(?:remember|note|keep in mind|bear in mind|don['’]?t forget)"
    r"(?: that\b|[:,]| (?=i\b|my\b|we\b|our\b)))*+"
)
"""Bullets and openers that add nothing to the statement after them."""

SMALL_TALK = """
thanks thank hi hey hello bye goodbye cheers sorry please welcome congrats congratulations luck wow oh yeah yes yep ok
okay haha lol sure agree agreed appreciate glad happy hear hope wait talk chat soon later care morning afternoon
evening night good great nice cool awesome amazing wonderful fantastic incredible lovely beautiful gorgeous cute sweet
perfect fine special important tough hard easy fun exciting excited interesting inspiring inspired proud grateful
thankful lucky blessed best better bad worth true right real really totally definitely absolutely truly super pretty
quite much many more most lot lots bit little big huge always never ever even still now today well way thing things
stuff something anything everything nothing someone everyone one time times day days moment moments life world people
others kind sort like love know think feel feels felt feeling mean means meant sound sounds look looks seem seems see
say get gets got getting go going gonna make makes made making keep keeps keeping give gives take takes bring brings
come help helps helped need want try let done back around together forward ahead off down through along support
difference journey experience joy positive motivated motivation encouragement reminder reminds matter matters idea
question sense point understand guess wonder fabulous stunning impressive brilliant magical powerful rewarding
fulfilling meaningful valuable helpful supportive thrilled stoked determined confident strong strength courage passion
passionate dream dreams goal goals effort progress success challenge challenges impact inspiration happiness peace
peaceful calm comfort relax relaxing beauty memories heart smile vibe vibes energy spirit blast kindness growth grow
stay push pushing share sharing show shows believe imagine bet wish tell words friend buddy mate man exactly
especially sometimes whatever anytime else able hola gracias buenos buenas días dias tardes noches muchas bonjour
merci beaucoup salut hallo danke guten tag morgen vielen dank ciao grazie olá obrigado obrigada привет спасибо
здравствуйте большое
"""
"""Words of greeting, praise and feeling. A sentence made of them says nothing that is worth keeping."""
