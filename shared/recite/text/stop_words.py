"""Words that say nothing of a query's subject."""

_ENGLISH = """
a an the this that these those some any each every all both such other another
i me my mine myself we us our ours ourselves you your yours yourself he him his himself she her hers herself
it its itself they them their theirs themselves
what which who whom whose when where why how
am is are was were be been being have has had having do does did doing
will would shall should can could might must
don't doesn't didn't isn't aren't wasn't weren't hasn't haven't hadn't won't wouldn't can't cannot couldn't shouldn't
and or but if then else so as than because while nor not no
of at by for with about into onto through during to from in on out up over
there here again also too very just please tell whats
"""
_CHINESE = "的 了 是 在 我 你 他 她 它 们 們 这 這 那 有 和 与 吗 嗎 呢 吧 啊 么 麼 什 怎 哪 何 个 個 也 就 都 不 一"

STOP_WORDS = frozenset((_ENGLISH + _CHINESE).split())
