"""The English words that `swap_gender` and `counterfactuals` know."""

from entcoref.lexicon import listed, word_set
from entcoref.lexicon.titles import SURE_TITLES, TITLES
from entcoref.rewriting import english

# Masculine/feminine. Where a word is in two pairs, the first one gives its counterpart.
_PAIRED = """
    man/woman men/women boy/girl boys/girls gentleman/lady gentlemen/ladies lord/lady lords/ladies
    father/mother fathers/mothers son/daughter sons/daughters brother/sister brothers/sisters
    husband/wife husbands/wives uncle/aunt uncles/aunts uncle/auntie nephew/niece nephews/nieces
    grandfather/grandmother grandson/granddaughter grandsons/granddaughters grandpa/grandma
    grandpa/granny stepfather/stepmother stepson/stepdaughter godfather/godmother
    father-in-law/mother-in-law son-in-law/daughter-in-law brother-in-law/sister-in-law
    dad/mom dads/moms dad/mum daddy/mommy papa/mamma papa/mama boyfriend/girlfriend
    boyfriends/girlfriends fiancé/fiancée bridegroom/bride widower/widow bachelor/spinster
    lad/lass lads/lasses guy/girl fellow/girl chap/girl boy/maiden boy/damsel manservant/maid
    manservant/housemaid schoolboy/schoolgirl boyhood/girlhood manhood/womanhood male/female
    males/females king/queen kings/queens prince/princess princes/princesses emperor/empress
    duke/duchess earl/countess count/countess baron/baroness marquis/marchioness monk/nun
    monks/nuns abbot/abbess master/mistress schoolmaster/schoolmistress landlord/landlady
    lordship/ladyship hero/heroine heir/heiress waiter/waitress actor/actress host/hostess
    tutor/governess wizard/witch chairman/chairwoman spokesman/spokeswoman policeman/policewoman
    businessman/businesswoman congressman/congresswoman englishman/englishwoman
    frenchman/frenchwoman kinsman/kinswoman nobleman/noblewoman mr/mrs mr./mrs. mr/ms mr./ms.
    mister/miss sir/madam sir/ma'am sir/dame monsieur/madame monsieur/mademoiselle herr/frau
    signor/signora señor/señora"""
_PAIRS = [pair.split("/") for pair in _PAIRED.split()]
FEMININE_NOUNS = frozenset(feminine for _, feminine in _PAIRS)
COUNTERPARTS = {a: b for pair in reversed(_PAIRS) for a, b in (pair, pair[::-1])}
BEFORE_A_NAME = {"sir": "lady", "lady": "lord", "miss": "mr.", "master": "miss"}
# These have other uses (I miss you, a master's degree), so they change only as a person.
AMBIGUOUS_NOUNS = word_set("miss count master host fellow bachelor chap tutor actor guy")

# What comes alone after one of these is a surname or a place, not a first name.
_NEUTRAL_OR_GROUPED = {title for title, (gender, group) in TITLES.items() if group or not gender}
SURNAME_TITLES = (SURE_TITLES & _NEUTRAL_OR_GROUPED) - {"sir", "doña", "cousin"} | {"ms"}
NO_NAMES = SURE_TITLES | {"st", "saint", "old", "young", "little", "poor", "god"}

# After one of these, *her* is an object and *his* stands alone.
NEVER_POSSESSED = english.NEVER_POSSESSED - {"may"}  # May is a name too

MASCULINE_NAMES = tuple(sorted(listed("masculine_names", language="en")))
FEMININE_NAMES = tuple(sorted(listed("feminine_names", language="en")))

# What a person of any gender can be. The occupations of WinoBias and Winogender are left out, so
# that those sets show whether the lesson carries over to other words.
_ROLES = """
    acrobat admiral aide ambassador anchor announcer apprentice archivist artist astronaut athlete
    attorney author babysitter banker barber barista beautician blacksmith blogger
    bodyguard bookkeeper boss botanist bouncer boxer bricklayer builder butcher butler captain
    caregiver caretaker carer caterer chauffeur cheerleader childminder choreographer coach coder
    colonel commander composer concierge conductor consultant contractor coordinator cosmetologist
    courier curator custodian dancer decorator dentist deputy dermatologist detective diplomat
    director dishwasher doula dressmaker drummer economist embroiderer entrepreneur executive
    facilitator financier fisher florist forester founder fundraiser gardener geologist
    goalkeeper greeter grocer guide guitarist gymnast gynecologist hacker hairstylist harpist
    healer helper herbalist historian homemaker hunter illustrator intern interpreter inventor
    investor jailer jeweler journalist judge knitter landscaper launderer lecturer lieutenant
    lifeguard linguist locksmith logger lumberjack magician manicurist marine mason mathematician
    mayor mediator medic merchant midwife milliner miner minister model musician nanny navigator
    novelist obstetrician operator optician organizer pastor pediatrician philosopher
    photographer physicist physiotherapist pianist pilot poet politician porter potter president
    principal producer professor proofreader prosecutor psychiatrist publicist publisher rancher
    ranger realtor recruiter referee reporter researcher roofer sailor scholar schoolteacher
    sculptor senator sergeant servant server shopkeeper singer sitter skater soldier
    stenographer steward stockbroker student stylist superintendent surveyor telemarketer teller
    trader trainee trainer translator treasurer trooper trucker typist umpire usher vendor
    violinist volunteer warden weaver welder wrestler"""
ROLES = tuple(_ROLES.split())
