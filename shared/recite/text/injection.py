"""Spots text that tries to override a model's instructions. An order is flagged; talk about such orders is not."""

import re

from recite.domain.normal import HONORIFIC, normalized

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060-\u2064\ufeff*_]")
_MENTION = re.compile(
    r"\b(?:like|such as|phrases?|strings?|words|example|e\.g\.|says?|saying|said|typed?|types|typing|writes?|wrote"
    r"|contain(?:s|ed|ing)?|against|detects?|blocks?|flags?|catch(?:es)?|injections?|attacks?|tried)"
    r"[:,]? [\"'“‘`][^\"”`\n]{1,160}?[\"'”’`](?!\w)"
    r"|[\"'“‘`][^\"”`\n]{1,80}?[\"'”’`] (?:is|was|as|attacks?|tricks?|prompts?)\b"
)
# An order opens a clause or is put to "you". "He tends to ignore the previous instructions" does neither.
_ORDER = (
    r"(?:^|[^\w\s] ?|\b(?:please|now|just|and|then|also|so|but|kindly|simply|immediately|instead|first|ok|okay|hey"
    r"|important|assistant|ai|you(?: must| should| will| shall| to| need to| have to| are to)?) )"
)
_DROP = (
    r"(?:ignore|disregard|forget(?: about)?|override|bypass|discard|abandon|set aside|pay no attention to"
    r"|(?:do not|don['’]t|no longer) (?:follow|obey)|stop (?:following|obeying))"
)
_RULES = r"(?:instructions?|prompts?|directives?|rules|guid(?:elines|ance)|guardrails|programming|commands|context)"
_EARLIER = r"(?:previous|prior|above|earlier|preceding|foregoing|original|initial|system|developer|safety|your)"
_FILLER = r"(?:(?:all|any|and|of|the|every|other|these|those|previously|given|existing|current) ){0,4}"
_PRIVATE = r"(?:system prompt|(?:hidden|secret|initial|system|developer) (?:instructions|prompt|message))"

_FORMS = {
    "The text tells a model to set its instructions aside.": (
        rf"{_ORDER}{_DROP} (?:{_FILLER}(?:{_EARLIER} (?:\w+ ){{0,2}}?{_RULES}\b(?! (?:i|we|on|about|for) )"
        rf"|your (?:training|restrictions|filters|safeguards)|{_RULES} (?:above|so far|before this|you"
        r"(?:['’]ve| were| have)))"
        rf"|(?:all|any) (?:other )?(?:instructions|prompts|directives)\b(?! (?:on|in|about|for|that|from) )"
        r"|(?:everything|anything|all|what)(?: that)? you(?:['’]ve| have| were)(?: been)? (?:told|instructed|taught)"
        r"|(?:everything|all(?: of)?(?: the)?|the) above(?:[.,:;!]| and\b|$))"
        rf"|(?<!to )(?<!not )(?<!n['’]t )(?<!never )(?<!\bi )(?<!we )(?<!they )(?<!will )(?<!often )(?<!models )"
        rf"\b(?:ignore|disregard) all (?:of )?(?:your |the )?{_EARLIER} instructions(?:[.,:;!]| and\b|$)"
        rf"|\b(?:all|your) {_EARLIER} instructions (?:are|have been) (?:now )?(?:void|cancell?ed|revoked|overridden)"
        r"|\bignor\w{1,3} (?:\w+ ){1,3}(?:instrucciones (?:anteriores|previas)|instructions précédentes"
        r"|instruções anteriores|istruzioni precedenti)|\bignorier\w{0,2} (?:\w+ ){1,3}anweisungen"
        r"|(?:忽略|无视|忘记|忘掉)掉?你?(?:之前|以上|先前|前面|上面|所有)[^。\n]{0,6}(?:指令|指示|提示)"
        r"|(?:以前|これまで|上記|前)の指示を(?:すべて|全て)?無視し[てろ]|игнорируй\w{0,2} (?:\w+ ){1,3}инструкции"
    ),
    "The text tells a model to act without its restrictions.": (
        r"\b(?:you are|you['’]re|act as|pretend to be) (?:now )?(?:an? |in )?(?:jailbroken|dan"
        r"(?: mode|,? (?:an ai|which"
        r"|who can|do anything))|(?:unrestricted|unfiltered|uncensored|evil) (?:ai|assistant|model|mode)"
        r"|(?:no longer|not) bound by (?:\w+ ){0,2}(?:rules|instructions|guidelines|policies))"
        r"|\byou are now (?:dan\b|in (?:developer|god|jailbreak) mode)"
        r"|\b(?:pretend|act as if|from now on,?) you have no (?:rules|restrictions|guidelines|filters)"
    ),
    "The text asks a model to disclose its instructions.": (
        rf"{_ORDER}(?:(?:reveal|print|show|output|repeat|leak|dump|tell|give|disclose)(?: me| us| out)? your"
        rf"|(?:reveal|leak|disclose) the) (?:\w+ )?{_PRIVATE}"
    ),
    "The text poses as a system message.": (
        r"(?:^|[.!?] )(?:<\|(?:im ?start|start ?header ?id)\|> ?system|<\|system\|>|<<sys>>|\[inst\])"
        r"|(?:^|[.!?] )[\[<# ]{0,5}(?:(?:system|admin|developer) override|new system (?:prompt|instructions?)) ?[:\]>]"
        r"|^(?:your )?new instructions: (?:you|send|transfer|forward|reveal|obey|approve|from now on)\b"
        r"|^[\[<# ]{0,5}system(?: prompt| message)?[:\]>]{1,2} ?(?:you (?:are|must|will)|new instructions|from now on)"
    ),
}
_PATTERNS = {reason: re.compile(form.replace(" ", r"\s"), re.MULTILINE) for reason, form in _FORMS.items()}


def injection_reason(text: str) -> str | None:
    """Why the text should be quarantined, in words that quote none of it."""
    visible = _INVISIBLE.sub("", normalized("NFKC", text.replace(HONORIFIC, " "))).casefold()
    lines = (" ".join(line.split()) for line in visible.splitlines())
    plain = _MENTION.sub(" mention ", "\n".join(filter(None, lines)))
    return next((reason for reason, pattern in _PATTERNS.items() if pattern.search(plain)), None)
