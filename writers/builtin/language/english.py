"""The words that belong to no app: a pattern for each terminal of the grammar, and the asides."""

from enum import StrEnum


class Aside(StrEnum):
    """Phrases that may stand anywhere, and so are taken out before a sentence is parsed."""

    FILLER = "filler"
    DETERMINER = "determiner"
    ALL_ACCOUNTS = "all accounts"
    IN_FULL = "in full"
    IN_TOTAL = "in total"
    QUALIFIER = "qualifier"
    APP = "app"
    CHAT = "chat"


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _words(text: str) -> dict[str, int]:
    return {word: position for position, word in enumerate(text.split())}


NUMBERS = _words(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
) | {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "ninety": 90}

_ACCOUNTS = "[customer] (accounts|profiles|records|emails|email addresses)"
_FEW = "(two|2|three|3|four|4|several|multiple|duplicate|a couple of|a few)"
_THEIR = "[of] [his|her|their|the|those]"
_AWAY = (
    "(out|off|away) [sick|ill]|sick|ill|unwell|out of [the] office|busy|swamped|overloaded|gone"
    "|on [parental|sick|maternity|paternity] (leave|vacation|holiday|pto)|leaving [us|the company"
    "|the team]|going (away|on (leave|vacation|holiday))|free|available|back|covering|unhappy|upset"
    "|asking|on the phone|overwhelmed|unavailable|travelling|traveling"
)

_OPEN = "(free|available|open|empty|possible)"
_SLOT = "([time] slot|time|spot|gap|window|moment|opening)"
_MUST = "(must|should|will|has to|have to|needs to|need to)"
_IS = "(is|are|was|were)"
_ACTED = (
    "moved|reassigned|changed|updated|affected|transferred|handed over|set|marked|touched|modified"
    "|altered|edited"
)

ASIDES = {
    Aside.FILLER: (
        "please|pls|plz|kindly|thanks [a lot|so much|in advance]|thank you|thx|cheers|hi|hello|hey"
        "|(hi|hello|hey) (there|team|all)|good (morning|afternoon)|ok|okay|quick (question|one"
        "|favor|favour)|quickly|for me|for us|with us|go ahead and|asap"
        "|as soon as (possible|you can)|in (it|them)|waiting"
        "|(can|could|would|will) you [help me] [do (that|this|it)]|when you (can|get a chance"
        "|have a (moment|minute|second|sec))|if you (can|could|do not mind)|let 's|let us|help me"
        "|(i|we) (need|want|would like|have) [you] to|i am (curious|wondering)|i wonder"
        "|i was wondering [if you could]|out of curiosity|do you know|i think|it (looks|seems) like"
        "|looks like|apparently|still|currently|[right] now|at the moment|at present|so far|to date"
        "|ever|already|yet|actually|really|also|too|as well|right away|immediately|straight away"
        "|afterwards|(when|once) (you are|that is|it is) (done|finished)|when (done|finished)"
        "|do we have|(have|did) we (got|get|had|have|received|receive|taken)|[that] we have [got]"
        "|are there|there are|exist|on (file|record)|in (the|our) (system|store|shop|crm|help desk"
        "|helpdesk|database|data|queue)|of all time|all time|for (the|my|our) records|by any chance"
        "|fyi|heads up|sorry|finally|exactly|different|distinct|unique|current|money|from us|only"
        "|just|make sure to|be sure to|remember to|instead|for now|support"
        "|(does|do) (that|it|this) (cover|include)|(that|it|this) covers|[are|were] involved"
        "|(can|could|would|will) you (handle|take care of|sort [out]|arrange|help with|manage)"
        " (that|this|it) [out]|(can|could) you help [me] [out]|would you mind"
        "|do me a (favor|favour) [and]"
        "|is (that|it) possible [to]|if possible|i would (appreciate it"
        "|be grateful) if you (could|would)"
        "|(i|we) (should|must|had better|would love [you] to|have got to)|need to|time to"
        "|(can|could) we"
        "|much appreciated|appreciate it|many thanks|thanks [so|very] much|thank you (so|very) much"
        "|accordingly|(scheduled|booked|planned|lined up)|very|entire|whole|any more|anymore|oh|btw"
        "|permanently|for good|straightaway|real quick|by the way|quick (request|task"
        "|thing)|of the day"
        "|(in|from) my (mailbox|mail)|on the (project|task|kanban) board|on the board"
        "|in (the|our) (project management|task) (tool|system|tracker|app)|brand|existing|quick"
        "|[of] (his|her|their) money|at (any|some) point|at all|sitting|crm|(were"
        "|are) (those|they)|(make|makes) (it|that) up|you (counted|used|included)|behind (it|that)"
        "|i (believe|suspect|noticed|see|understand) [that]|it (appears|seems) [that]"
        "|than (planned|scheduled)|(are|were) (included|counted)|that (make|makes) it up"
        "|if you would|at your (earliest convenience|convenience)|as (one of the items|an item)"
        "|(among|in) (its|their|the) items|something [has] (come|came) up|(good|great) news"
    ),
    Aside.DETERMINER: (
        "the|a|an|our|(all|each|every one|any|both) [of] [the|our]|every [single]|some|whichever"
        "|a (bunch|few|couple|lot) of|several"
    ),
    Aside.ALL_ACCOUNTS: (
        "(across|over|on|from|in|for|between|under|counting|combining|including"
        "|adding up) (both|all|either"
        f"|any|each|every) {_THEIR} [two|three] ({_ACCOUNTS}|account)"
        f"|(across|over|on|between|from) (his|her|their|the) [two|three] {_ACCOUNTS}"
        f"|(across|between) (both [of them]|them [all|both]|the two [of them]|all [of them|three]"
        f"|accounts)|(on|over|from) (both|the two)|(both|all) accounts [combined|together|included]"
        f"|(combining|counting) (both|the two)|taking (both|all) {_THEIR} {_ACCOUNTS} (together"
        "|into account)"
    ),
    Aside.IN_FULL: "in full|fully|completely|entirely|in its entirety"
    "|[for] the (full|entire|whole) amount [of|for|on]",
    Aside.IN_TOTAL: "in (total|all|sum)|altogether|all (together|told)|overall|combined|together",
}

TERMINALS = {
    "AND": "and|plus|as well as|along with|together with|but",
    "OR": "or|nor|and / or",
    "THEN": "and|[and] then|so|but|[and] after that|next",
    "NOT": "not|no|never|non|outside [of]|neither|without|missing|lacking|with no|(has|have) no",
    "EXCEPT": "except [for]|apart from|aside from|other than|excluding|besides|but [not]|save for"
    "|leaving out|skipping|not (counting|including)|ignoring|with the exception of|minus|barring",
    "LEAVE": "leave [out]|leaving|keep|keeping|skip|exclude|ignore"
    "|do not (touch|move|change|include|count)",
    "ALONE": "alone|as (is|it is|they are)|where (it is|they are)|untouched|unchanged|out|put",
    "STAY": "[should|must|can] (stay|remain)|stays|remains",
    "THAT": "that|which|who|whom|whose|where",
    "BE": "is|are|was|were|be|been|being|am|do|does|did|has|have|had|got|either|remain|remains",
    "WITH": "with|has|have|had|having",
    "OF": "of",
    "HAVE": "has|have|had|got",
    "PREP": "of|for|from|in|on|at|by|with|under|across|among|has|have|had|having|got|within"
    "|off [of]|(belong|belongs|belonging) to|include|includes|included|including|contain"
    "|contains|contained"
    "|containing|feature|features|featuring"
    "|marked [as]|in the name of|on behalf of|against|out of|of all|from among",
    "TO": "[over|back|up|down|across] to|to (show|reflect)|as|into|onto|=",
    "BY": "by|in terms of|ranked by|measured by",
    "THEM": "it|he|she|him|her|them [all|both]|they|those|these|that [one]|this [one]|both",
    "THOSE": "that|this|those|these|the same",
    "ONES": "one|ones|those|anything|everything [that]|whatever",
    "ANYONE": "whoever|anyone|everyone|someone|anybody|everybody|people|person|whomever"
    "|team member|colleague|salesperson|sales person",
    "HOW_MANY": "how many [of]|count [up|of]|[total] number of|total count of",
    "HOW_MUCH": "how much [of]|what",
    "WHICH": "which [of]|what",
    "WHO": "who|whom",
    "HOW_LONG": "how long",
    "WHEN_WAS": "what time|when|[on] (what|which) (date|day)",
    "WHETHER": "whether|(check|see|tell me|find out|confirm|check to see"
    "|(check|look at|look through) my calendar (to|and) see) (if|whether)",
    "THERE": "there (has|have|is) been|is there|are there|there (is|are)|do we have|we have",
    "SHOW": "list [out]|(show|give|tell|get|find|send) (me|us)|show|find [out]|get|name|look up"
    "|pull [up]|fetch|check|calculate|compute|work out|figure out|identify|report|provide|include"
    "|return|give|know|see|let me know|(i|we) (need|want|would like)|(what|which|who) (is|are|was"
    "|were)|[a] list of|(give|show|get|send) me [a|the] list of",
    "SUM": "total|sum [of|up]|add up|total up|grand total [of]|lifetime",
    "AVERAGE": "(average|mean|avg) [of]",
    "ON_AVERAGE": "on average",
    "MOST": "most|(highest|largest|greatest|biggest) number of",
    "FEWEST": "fewest|least|(lowest|smallest) number of",
    "OR_MORE": "(or|and) (higher|above|more|up|greater)",
    "OR_LESS": "(or|and) (lower|below|less|under)",
    "MENTIONING": "mention|mentions|mentioning|mentioned|say|says|saying|contain|contains"
    "|containing|include|includes|including|(refer|refers|referring) to|cite|cites|citing"
    "|(with|contain|contains|containing|mention|mentions|mentioning) the (word|words|phrase)",
    "ABOUT": "about|regarding|concerning|re|on the (subject|topic) of|(related|relating) to",
    "CITED": "(mentioned|cited|named|quoted|referenced|referred to|listed) (in|on|by)",
    "CALLED": "called|named|titled|entitled|by the name of|under the (name|title)",
    "CALL_IT": "(call|name|title) it [as]|(it|which) should be (called|named|titled)",
    "SAYING": "saying|that (says|reads)|reading|with [the] (text|message|words|note|reason|comment)"
    "|with|that|[and|to] (say|write)|(it|which|that) should (say|read)|which (says|reads)"
    "|([and] tell|telling) (him|her|them)|with the following [text|message]|stating|writing"
    "|message|by (replying|saying) [with]",
    "SET": "set|change|update|mark|make|move|put|switch|flip|turn|bump [up]|raise|lower|drop"
    "|escalate|upgrade|downgrade|increase|reduce|assign|reassign|re assign|give|hand [over|off]"
    "|transfer|pass|route|shift|send|flag|correct|place|edit|modify|delegate|reallocate|allocate"
    "|advance|promote|drag|push|swap|(move|switch|transfer|pass) over"
    "|(get|have) (it|them|those) (moved|reassigned|assigned|transferred|changed)",
    "SHOULD_BE": f"{_MUST} [now] (go|move|be [moved|assigned|reassigned|set|marked|handed"
    "|transferred|changed|updated|switched|given|passed|shifted|raised|bumped])",
    "BECAME": "is|(is|are) now [in|at]|(has|have) [now|just] (moved|been moved|changed"
    "|progressed|advanced"
    "|gone|become|been|reached)|[just] (moved|became|went)",
    "CONFIRM": "(update|reflect|record|log) (that|this|it|(his|her|their|the) (record"
    "|status|entry))"
    "|(make|apply) (that|this|the|those) (change|changes|update)|make (it|that) (happen|so)"
    "|update [the|our] (crm|salesforce|board|system|records) [to (match|reflect (that|this|it))]"
    "|update (them|those|these)"
    "|do (that|this|it|so)|(make|do) the (switch|transfer|handover|reassignment)",
    "SHIFT": "move|push|shift|bump|delay|postpone|defer|reschedule|bring|pull|slide|put"
    "|start|extend"
    "|lengthen|prolong|shorten|cut|make|change|set|update|nudge|rebook",
    "STARTS": f"({_MUST}|to) (start|begin)",
    "LASTING": "lasting [for]|(that|which) (lasts|runs) [for]|(it|which) should (last|run) [for]",
    "WAY": "back|out|off|later|earlier|sooner|forward|forwards|up|ahead|longer|shorter",
    "FREE": f"(first|earliest|next|soonest) ({_OPEN} {_SLOT}|opening|gap|availability"
    f"|[{_OPEN}] {_SLOT} [that|when] (i am (free|available)|i have [free|available|open]"
    "|available))"
    "|(as soon as|when|whenever) i am [first|next] (free|available)|earliest (slot"
    "|time) [possible]",
    "AHEAD": "future|remaining|upcoming|forthcoming|in [the] future|going forward|from (now"
    "|here) on|coming up|[that|which] ((have|has) not [yet] (happened|taken place|occurred)"
    "|(are|is) (yet|still) to (come|happen))|from this point (on|forward|onward|onwards)",
    "PAST": "past|in the past",
    "NEEDS": "needs|need|wants|want|would like|(needs|need|wants|want|has|have|would like) to (see"
    "|read|get|have)|should (see|read|get|receive)|([has] asked|(is|are) asking) [me] (for|to see)"
    "|(needs|wants|would like) a copy of|[has] requested",
    "MEETING": "(i|we) (need|want|would like|have|ought) to (catch up|meet|talk|speak|sync|chat"
    "|check in|touch base) [up] [with|to]|i (should|[might|may] need to) (catch up|meet|talk|sync)"
    " [up] [with|to]|i have not (met|spoken|talked|caught up|seen) [with|to]"
    "|it (has|is) been (a while|ages|too long) since i [last] (met|spoke|talked|caught up"
    "|saw) [with|to]|i (am|may be|might be) (overdue|due) [for] a catch up with"
    "|i (will|wo) not be (meeting|working) with|i (no longer work|am no longer working) with",
    "A_WHILE": "(in|for) (a (while|long time|bit)|ages|some time)|lately|recently|soon",
    "IS_NEW": "(we have [got]|there is|i have [got]|we [just] (got|signed|landed)) a new",
    "NEW": "new",
    "IT_IS": f"{_MUST} (be|go)|make it|use",
    "UNWANTED": "(can|should|must) go|(is|are) no longer needed",
    "TRASH": "(to|in|into) [the] (trash|bin)",
    "READY": "(is|are) ready [for review|to be reviewed|to (go|move|start)]",
    "TELL_ME": "tell me|let me know|report back|reply with|confirm|give me",
    "RENAME": "rename|retitle|re name|relabel",
    "NAMED_ANEW": "(a|the) new (name|title) [of]|so [that] (it is (called|named|titled)"
    "|its (name|title) is)|to be (called|named|titled)",
    "BE_CALLED": f"{_MUST} be (called|named|titled)",
    "CLEAR": "clear|empty|remove|unset",
    "TAG": "tag|label",
    "ADD": "add|apply|put|invite",
    "REMOVE": "remove|drop|delete|take off|strip",
    "CREATE": "(create|add|open|file|raise|log|make|set up|start|register|enter|put [in]|insert)"
    " [a new|new]",
    "DELETE": "delete|remove|get rid of|trash|erase|bin|purge|discard|wipe [out]|clear out|toss"
    "|throw (away|out)",
    "TAKE": "take|drop|clear|strike|get",
    "LOOK_AT": "(look|take a look|have a look) at|about|regarding|take|find|grab|get"
    "|pull up|look up|go through|locate|open|(i|we) (no longer|do not) (need|want) [to keep]"
    "|(i|we) can (drop|do without|get rid of)"
    "|i (can not|cannot|ca not|am unable to|wo not be able to|can no longer) (make [it to]|attend)",
    "HALF": "half",
    "IF": "[but] [only] if|provided [that]|as long as|in case",
    "UNLESS": "unless|except (if|when|where)",
    "IF_SO": "if so|if (i|we) (have|did|do) ,|if yes|if (it|there|he|she) (is|does|has)"
    "|if (they|there) (are|do|have)",
    "OTHERWISE": "otherwise|[or] else|if not|if (i|we|he|she|they) (have|has|did|do|does) not ,",
    "HAS_ACCOUNTS": f"(has [got]|(seems|appears|looks) to have|(may|might) have) ({_FEW}"
    f" [separate] {_ACCOUNTS}|more than one account|a (duplicate|second) account)"
    "|(is|appears|shows up|(seems|appears) to be) in (the|our) (system|store|records) twice",
    "ACROSS": "(across|over|on|for|adding up|combining|counting) (all|both) [of]",
    "ACCOUNTS": _ACCOUNTS,
    "CIRCUMSTANCE": f"(is|will be) ({_AWAY})|[has] (left|quit|resigned) [the company|the team]"
    "|called [in sick]|(wrote|phoned|emailed) [in|us]|complained|got in touch"
    "|[just] (sent me|emailed me) [an email|a message|something] [[that] i (need|want) to (delete"
    "|forward|get rid of|answer|reply to)]|changed (his|her|their) mind"
    "|has ([some] (free time|capacity|room)|too much on|time on (his|her|their) hands)"
    "|(emailed|wrote to|messaged) me (recently|earlier)"
    "|(wants|asked for|is asking for) (a refund|(his|her|their) money back)",
    "TAKES_OVER": "(is taking|will take|takes|should take|will be taking"
    "|is going to take) [over|on]"
    "|(is inheriting|inherits|will inherit|is picking up|will pick up|will handle|will be handling)"
    "|should (get|have|own)|take over"
    "|(will|should|is going to) [now] (cover|own|manage|handle|look after|be covering"
    "|be (responsible for|in charge of))|is now (covering|responsible for|in charge of)",
    "ACTED": _ACTED,
    "ENDS": f"is|are|was|were|has|have|gets|get|becomes|become|(end|ends) up|(has|have) been|shows"
    f"|{_MUST} (be|have|get|end up|become)",
    "ONE": "[exactly] one [new]|new|single [new]",
    "MADE": f"({_IS}|{_MUST} be) (made|issued|created|added|posted|recorded|given|left|sent)"
    "|exists",
    "UNCHANGED": f"[{_IS}|{_MUST} (be|stay|remain)|stay|stays|remain|remains] [left] (unchanged"
    f"|untouched|the same|as (it is|it was|they are|they were)|unmodified)|{_IS} left alone"
    f"|(do|does|did|must|should) not (change|move)|({_IS} not|(must|should) not be) ({_ACTED})",
    "KEEPS": f"keep|keeps|keeping|leaving|retain|retains|{_MUST} keep|without (changing|touching)",
    "NOTHING_ELSE": "no other|nothing else|no other (field|fields|record|records)",
    "OTHERS": "other|remaining|everything else|rest [of the]",
    "UNTOUCHED": f"[{_IS}|(has|have) been|(may|must|should) be|gets] ({_ACTED}|created|posted|made"
    "|issued|sent|refunded|added|deleted)|[may|should|must] (change|move)|changes|moves",
    "THE_ANSWER": "answer|reply|response",
    "DECLINES": f"[agent|it] [{_MUST}] (decline|declines|refuse|refuses) [[the] (request|refund)]"
    f"|nothing ({_IS} (changed|refunded|written|modified)|changes|changed|{_MUST} change)"
    f"|no changes [{_IS} made]|[agent|it] (makes no (change|changes)|changes nothing)",
    "WILL_NOT": "[agent|it] ((must|should|does|do|will|may) not|(declines|refuses) to"
    f"|{_MUST} (decline|refuse) to)",
    "CANNOT_BE": f"(can not|cannot|ca not|must not|may not|should not) be|{_IS} not",
    "MAY_BE": f"(can|may|must|should) be|{_IS}",
    "BECAUSE": "because|since|as",
    "SAYS_WHY": f"[agent|it|reply|answer] [{_MUST}] (say|says|explain|explains|state|states|tell"
    "|tells|mention|mentions|gives|give) [the (user|customer|requester)|me]"
    " [why|that|so|the reason]"
    "|(saying|explaining) (why|that)",
}

RANKS = {
    (
        "size",
        True,
    ): "[single] (largest|biggest|highest [value])|greatest|top|max|maximum|priciest|costliest"
    "|most (expensive|valuable)|best",
    (
        "size",
        False,
    ): "smallest|lowest [value]|cheapest|min|minimum|bottom|least (expensive|valuable)",
    (
        "time",
        True,
    ): "latest|newest|[comes] last|final|previous|most recent [created|placed]"
    "|most recently [created|placed]",
    ("time", False): "oldest|earliest|first|1st|(comes|come|starts) first",
    ("next", False): "next|soonest|nearest|next (upcoming|scheduled)",
    ("urgency", False): "most (urgent|pressing)",
    ("length", True): "longest",
    ("length", False): "shortest",
}

TO_BE = f"({_MUST}|can) be"
PARTICIPLES = {
    "push": "pushed",
    "delay": "(delayed|postponed)",
    "reschedule": "rescheduled",
    "bring": "brought",
    "extend": "(extended|lengthened)",
    "shorten": "shortened",
    "rename": "renamed",
    "refund": "refunded",
    "forward": "forwarded",
    "archive": "archived",
    "cancel": "(cancelled|canceled)",
    "delete": "(deleted|removed|trashed)",
}

COMPARISONS = {
    ">": "over|above|(more|greater|higher|larger|bigger) than|exceeding|exceed|exceeds|exceeded"
    "|in excess of|>",
    ">=": "at least|(no|not) (less|fewer) than|>=",
    "<": "under|below|(less|fewer|lower|smaller|cheaper) than|<",
    "<=": "at most|(no|not) more than|up to|<=",
    "==": "exactly|equal to",
}

FINISHED = "done|completed|complete|finished|closed"
OVERDUE = "overdue|past due|past (its|their|the) (due date|deadline)|late"
UNSTARTED = (
    "unstarted|[they|he|she] [have|has] (not [yet] [been] (started|begun)|yet to (start|begin))"
    " [on|work on|working on]"
)
PROGRESS = {
    UNSTARTED: ("backlog|to do|todo|new", False),
    "(in|under|for|into) review|review": ("in review", False),
    "ongoing|underway|progress": ("in progress", False),
    "unfinished|incomplete|uncompleted|outstanding|[(they|he|she) (have"
    "|has)] not [yet] [been] (done|finished)": (
        FINISHED,
        True,
    ),
    "finished|done|complete": (FINISHED, False),
}

# Words that lead to a field, and other names for it, by a word of the field's own name.
FIELD_LEADS = {
    "interest": "interested [in]|with [an] interest in|interest in|want|wants|looking (for"
    "|at)|keen on",
    "last contact": "[last] (contacted|(spoken|spoke|talked) (to|with)|in (touch|contact) [with])",
    "follow up": "[due (for|a)|due for a|to|need|needs|needing|to be] (follow|followed) up [with]",
    "owner": "responsible for|in charge of",
}
FIELD_NAMES = {
    "status": "stage",
    "list": "column|status|stage|lane",
    "owner": "assignee",
    "due": "deadline",
    "interest": "interest|product",
    "last contact": "last contact|last contacted date|date of last contact",
    "follow up": "follow up [date]|follow up by date|next follow up [date]",
}

PRONOUNS = {"me": "i|me|myself", "we": "we|us", "him": "he|she|him|her|they|them"}
PRONOUNS |= {"nobody": "nobody|no one"}
POSSESSIVES = {"me": "my|mine", "him": "its|hers|theirs|(his|her|their) [plate|desk]"}

# What a notice may be said to hold, when it reports on the request's other work.
REPORT = set(
    _words(
        "which what ones one those them it that this they you i we did do have has were was is are"
        " been got done happened about of on with a an the all each every their its so there list"
        " listing summary message note update confirmation short quick brief single naming saying"
        " number numbers id ids change changes changed move moves moved handed over handover"
        " reassigned reassignment assigned transferred updated affected touched set marked tagged"
        " deleted removed know how many much amount total and including by result results issued"
        " out went through gave back"
    )
)

# What criteria may say of a message or an answer, besides those words.
TOLD = set(
    _words(
        "gets get receives contains contain containing holds hold lists names name mentions mention"
        " mentioning includes include cites citing says say states state gives give reports shows"
        " must should be posted sent in to as exactly new #number #id #n #ticket hash notified told"
        " both correct right exact"
    )
)
