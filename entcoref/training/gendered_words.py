"""The English words that `swap_gender` and `counterfactuals` know."""


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Masculine/feminine. Where a word is in two pairs, the first one gives its counterpart.
_PAIRS = [
    pair.split("/")
    for pair in _words("""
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
    signor/signora señor/señora
    """)
]
MASCULINE_NOUNS = frozenset(masculine for masculine, _ in _PAIRS)
FEMININE_NOUNS = frozenset(feminine for _, feminine in _PAIRS)
COUNTERPARTS = {a: b for pair in reversed(_PAIRS) for a, b in (pair, pair[::-1])}
BEFORE_A_NAME = {"sir": "lady", "lady": "lord", "miss": "mr.", "master": "miss"}
# These have other uses (I miss you, a master's degree), so they change only as a person.
AMBIGUOUS_NOUNS = frozenset(_words("miss count master host fellow bachelor chap tutor actor guy"))

# What comes alone after one of these is a surname or a place, not a first name.
SURNAME_TITLES = frozenset(
    _words("""
    mr mrs ms miss mister dr doctor prof professor lord lady madam madame mademoiselle monsieur herr
    frau signor signora captain capt colonel col major general admiral lieutenant sergeant judge
    justice president senator governor mayor minister secretary chancellor representative rev
    reverend bishop cardinal squire inspector officer coach monsignor parson farmer
    speaker ceo counsel member tsar shah
    """)
)
TITLES = SURNAME_TITLES | {"st", "saint", "pope", "cousin", "old", "young", "little", "poor", "god"}

# After one of these, *her* is an object and *his* stands alone.
NEVER_POSSESSED = frozenset(
    _words("""
    a an the this that these those some any no another all both each my your his her its our their
    i you he she it we they me him us them herself himself what who which when where why how if
    whether and or but nor so as than because though although while until till since unless about
    above across after against along among around at before behind below beside between beyond by
    down for from in into like near of off on onto out over through to toward towards under up upon
    with within without again away here there now then too yet not never always ever alone once
    enough anything something nothing is was are were be been has had have do does did would could
    should shall must
    """)
)

# Names that are also common words or places (Will, Rose, Florence) are left to the annotation.
MASCULINE_NAMES = _words("""
    Aaron Abraham Adam Ahmed Albert Alexander Alfred Ali Ambrose Amos Andrew Anthony Antonio
    Archibald Arnold Arthur Augustus Barnaby Barry Basil Ben Benjamin Bernard Bertram Billy Bob
    Brandon Brian Bruce Caleb Carl Carlos Cecil Charles Charlie Christopher Clarence Colin Cornelius
    Craig Cyrus Dan Daniel Dave David Dennis Derek Dick Diego Dmitri Donald Douglas Ebenezer Edgar
    Edmund Edward Edwin Elias Elijah Emil Eric Ernest Ethan Eugene Ezra Felix Francis Fred Frederick
    Gabriel Gary Geoffrey George Gerald Gilbert Godfrey Greg Gregory Hans Harold Harry Harvey Hassan
    Henry Herbert Hiroshi Horace Howard Hugh Ian Isaac Ivan Jack Jacob Jacques James Jason Jasper
    Jeff Jeffrey Jeremy Jerry Jim Jimmy Joe Johann John Johnny Jonathan Jose Joseph Joshua Josiah
    Juan Julian Justin Karl Keith Kenneth Kevin Kyle Larry Lawrence Leo Leonard Lewis Liam Louis
    Luis Luke Malcolm Manuel Marco Marcus Martin Matt Matthew Maurice Michael Miguel Mike Mohammed
    Nathan Nathaniel Ned Neil Nicholas Nick Noah Oliver Omar Oscar Owen Patrick Paul Pedro Percy
    Peter Philip Pierre Rahul Ralph Raymond Reginald Reuben Richard Robert Roderick Roger Ronald Roy
    Rudolf Rupert Ryan Samuel Scott Sean Sebastian Silas Simon Stanley Stephen Steve Steven Ted
    Theodore Thomas Tim Timothy Todd Tom Tommy Tony Victor Vincent Vladimir Walter Wilhelm William
    """)
FEMININE_NAMES = _words("""
    Abigail Ada Agatha Agnes Aisha Alexandra Alice Alison Amanda Amelia Amy Ana Angela Ann Anna Anne
    Annie Arabella Barbara Beatrice Becky Bertha Bessie Beth Betsy Betty Brenda Bridget Carmen Carol
    Caroline Carrie Catherine Cecilia Celia Chloe Christina Christine Claire Clara Clarissa Claudia
    Constance Cora Cynthia Deborah Diana Diane Dolly Donna Dora Doris Dorothea Dorothy Edith Edna
    Eileen Eleanor Elena Elinor Eliza Elizabeth Ella Ellen Elsie Emily Emma Erin Esther Ethel Eva
    Fanny Fatima Fiona Frances Georgiana Gertrude Gloria Hannah Harriet Helen Henrietta Hester Hilda
    Ida Ingrid Irene Isabel Isabella Jacqueline Jane Janet Jemima Jennifer Jenny Jessica Jill Joan
    Joanna Josephine Judith Judy Julia Julie Karen Kate Katharine Katherine Kathleen Katie Kitty
    Laura Lauren Lavinia Leonora Lillian Linda Lisa Lizzy Louisa Louise Lucia Lucy Lydia Mabel
    Maggie Margaret Maria Marian Marianne Marie Marilyn Martha Mary Matilda Maud Meg Megan Melissa
    Michelle Mildred Millie Miriam Molly Monica Nadia Nancy Naomi Natalie Natasha Nellie Nicole Nina
    Nora Olga Olivia Pamela Patricia Paula Pauline Peggy Phoebe Polly Priscilla Priya Rachel Rebecca
    Rita Rosa Rosamond Ruth Sally Samantha Sandra Sara Sarah Sharon Sophia Sophie Stella Stephanie
    Susan Susanna Sylvia Teresa Theresa Tina Ursula Valerie Vanessa Vera Veronica Wendy Winifred
    Yoko Zoe
    """)

# What a person of any gender can be. The occupations of WinoBias and Winogender are left out, so
# that those sets show whether the lesson carries over to other words.
ROLES = _words("""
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
    violinist volunteer warden weaver welder wrestler
    """)
