"""The English words by which the rules tell one use of a colon, a bracket or a capital from another."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def _verb_forms(verbs: str) -> frozenset[str]:
    """ "smiles" and "smiling". The few that no one writes, such as "noding", do no harm."""
    return frozenset(
        form
        for verb in verbs.split()
        for form in (
            f"{verb}s",
            f"{verb}es",
            f"{verb[:-1]}ies",
            f"{verb.removesuffix('e')}ing",
            f"{verb}{verb[-1]}ing",
        )
    )


_MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = tuple(_MONTH_NAMES.split())

SENTENCE_OPENERS = _words(
    """i we you he she it they the a an this that these those there here my your his her our their what
    where when who why how which do does did is are was were can could will would shall should have has let
    please yes no hello"""
)
# No sentence ends in one of these, so a line that does goes on in the next.
DANGLING = _words(
    """the a an and or but of to in at for from with by my your our their its than because into called named
    mr mrs ms dr"""
)

ROLES = _words(
    """narrator speaker voice chorus host presenter interviewer reporter teacher student students pupil
    pupils class boy boys girl girls man men woman women lady child children kid baby friend neighbour
    neighbor stranger mother father mum mom dad parent brother sister son daughter grandma grandpa granny
    grandmother grandfather aunt uncle wife husband doctor nurse patient dentist vet waiter waitress
    customer assistant shopkeeper keeper seller clerk cashier receptionist manager boss guest visitor
    tourist guide passenger driver attendant agent officer policeman policewoman librarian coach farmer
    owner worker caller operator king queen prince princess witch giant soldier hunter wolf fox bear pig
    rabbit hare tortoise mouse lion tiger cat dog hen duck frog monkey goat bird"""
)
# Before a colon, these begin a sentence, a heading or a form, all of which are read.
NOT_SPEAKERS = (
    SENTENCE_OPENERS
    | DANGLING
    | _words(
        """said says say asked asks wrote writes replied answered shouted cried whispered thought read reads
        told tell ask meet see look listen watch think imagine consider remember beware stop wait try repeat
        write guess choose compare check discuss dear hi hey welcome thanks sorry ok okay well so now then
        next first second third last finally firstly secondly thirdly lastly also again however therefore
        actually honestly seriously unfortunately one two three some many good bad great be not never always
        on about note notes remark remarks verdict text texts appendix introduction background overview
        objective proof evidence theory hypothesis feedback review report alert bonus extra trivia myth
        quiet help hurry instead otherwise anyway meanwhile overall besides plus luckily sadly clearly
        simply namely briefly nb ps warning caution danger notice important urgent reminder tip tips hint
        advice rule rules example examples question questions answer answers problem result results reason
        reasons cause effect fact facts truth idea moral lesson summary update news headline breaking wanted
        lost found sale error goal aim purpose plan step steps task exercise homework challenge quiz riddle
        joke proverb motto quote message sign title topic subject theme chapter unit part section scene act
        page figure table setting characters ingredients method materials recipe menu breakfast lunch dinner
        dessert name age address phone email date time place price cost size colour color height weight
        hobby hobbies job weather forecast score total source meaning grammar vocabulary words key pros cons
        advantage advantages disadvantage disadvantages benefit benefits safety secret surprise today
        tomorrow yesterday tonight morning afternoon evening day week year monday tuesday wednesday thursday
        friday saturday sunday january february march july september october november december"""
    )
) - _words("will an mr mrs ms dr")

# What a voice or a face does. In brackets, these are a stage direction wherever they stand.
EXPRESSIONS = _verb_forms(
    """laugh smile sigh whisper shout yell scream sob cough sneeze yawn gasp giggle chuckle grin groan nod
    shrug frown wink pause mutter mumble hesitate interrupt"""
) | _words("pause aside laughter applause silence offstage")
# These are one only between sentences, or in a script.
ACTIONS = _verb_forms(
    """cry sing clap wave point look turn stand sit walk run jump enter exit leave open close knock ring
    shake hold take give hand pick put show read write think call come go bow kneel hug raise lift stare
    speak talk eat drink answer listen pull push throw drop wake get hide follow stop clear rub scratch
    count"""
) | _words("enter exit exeunt")
MANNERS = _words(
    """angrily happily sadly softly loudly quietly slowly kindly nervously excitedly proudly politely shyly
    gently coldly warmly cheerfully anxiously calmly firmly crossly sleepily eagerly impatiently worried
    angry surprised excited shocked confused puzzled scared frightened annoyed together"""
)
CUE_ENDINGS = _words("pause laughs smiles sighs nods enters exits rings knocks voice")

# A Roman numeral after one of these is a count, "Chapter four"; after a ruler's name it is "the fourth".
NUMBERED_THINGS = _words(
    """chapter part act scene book volume vol unit lesson section appendix article table figure page war
    grade level class form year stage phase type round period paper module episode number no apollo bowl"""
)
RULERS = _words(
    """alexander alfonso anne benedict carlos catherine charles christian clement constantine darius david
    edward elizabeth felipe ferdinand francis frederick george gregory gustav harold henry isabella ivan
    james john leo leopold louis mary mehmed napoleon nicholas otto paul peter philip pius rama rameses
    ramesses ramses richard robert wilhelm william"""
)
RULER_TITLES = _words("king queen pope emperor empress tsar czar prince sultan pharaoh kaiser")

# A hyphen at a line's end is the word's own after one of the first, or before one of the second.
COMPOUND_OPENINGS = _words(
    """well self half non ill twenty thirty forty fifty sixty seventy eighty ninety brand world old middle
    ice long short high low full"""
)
COMPOUND_ENDINGS = _words(
    """known fashioned looking haired eyed handed hearted minded shaped sized based year old free friendly
    famous class term made aged style speaking working law"""
)
