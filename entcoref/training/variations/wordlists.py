"""The model-written words that the variations draw and look for. True is the feminine gender."""

from entcoref.text.lexicon import word_set
from entcoref.training.scenes.wordlists import lists


def _pool(words: str, shared: str = "") -> tuple[str, ...]:
    """These words, and those of one of the scenes' lists."""
    return tuple(sorted({*words.split(), *(lists()[shared] if shared else ())}))


# Each has names of many origins, then names that look like plurals, then like other words.
GIVEN_NAMES = {
    True: _pool(
        """Abena Adaeze Aigerim Akosua Aoife Aroha Ayumi Bich Bongiwe Chipo Dagny Eilidh Elif Eszter
        Folasade Gulnara Halima Ilse Ishita Jelena Kalinda Leilani Malak Mei Nasrin Ngozi Niamh Nino
        Oksana Parisa Rana Roya Saoirse Seo-yeon Shreya Sinazo Siti Tigist Tuula Wanjiru Xiomara
        Anais Angeles Beatrix Carys Damaris Frances Gladys Glenys Iris Lourdes Mercedes Milagros
        Nargis Nerys Nieves Remedios Tanis Balqis
        April Autumn Blessing Comfort Dawn Faith Fern Grace Heather Hope Ivy Joy June Mercy Olive
        Patience Pearl Precious Rose Ruby Summer Willow""",
        "female",
    ),
    False: _pool(
        """Abebe Aditya Anselm Arash Babajide Bogdan Burak Cheikh Chinedu Cian Dawit Duc Eero Eoin
        Farrukh Goran Haruto Ilya Jae-hyun Kaveh Laszlo Manaia Mamadou Nnamdi Oisin Pranav Rustam
        Sipho Tadeusz Thabo Tiago Uchenna Vusi Wojciech Yaw Zoltan
        Abbas Andres Giannis Gilles Idris Ilyas Janos Jens Jonas Jules Kostas Marcos Mats Moises
        Niels Rhys Tejas Vikas Vilius Yves
        Art Chase Chip Clay Dean Drew Earl Gene Grant Hunter Innocent Lance Mark Miles Ray Reed Rich
        Rod Wade Ward""",
        "male",
    ),
    None: _pool("Akira Ash Bo Eden Hao Lark Nur Sage Shay Sky Tam Yan", "unisex"),
}
LONG_AND_SHORT = {
    True: lists()["femalenick"],
    False: lists()["malenick"],
    None: ("Alexis/Alex", "Cameron/Cam", "Jordan/Jordy", "Oluwaseun/Seun", "Skyler/Sky"),
}
SURNAMES = _pool(
    """Abubakar Achterberg Baptiste Bhattacharya Chaudhry Cisse Demir Dzhaksybekov Eze Fofanah
    Gunawardena Hakobyan Ismailov Jovanovic Kealoha Kiplagat Le Maalouf Ncube Ng Obuya Phiri Quispe
    Rasmussen Santoso Tesfaye Uddin Villanueva Wisniewski Xu Yazzie Zielinska
    Banks Bridges Burns Fields Flores Flowers Gates Hicks Morales Myers Oakes Peoples Powers Reyes
    Rivers Sands Sparks Waters Weeks Wells Woods
    Best Bishop Black Case Church Cook Cross Day Fox Frost Hall Hill Law Little Long Love May Page
    Price Rice Sharp Small Snow Strong Swift West""",
    "surname",
)
NICKNAMES = _pool("""Ace Bean Birdie Boots Bud Bunny Buzz Chick Coco Dash Doc Dot Dusty Jinx Kit
    Lefty Lucky Mac Midge Pepper Pip Red Rusty Scout Skip Slim Smokey Spike Tiny Ziggy""")
QUOTED = (' "{}"', " “{}”")

OFFICES = word_set("""ceo chair chairman chairwoman chancellor chief commissioner gov governor
    leader manager minister officer premier president rep representative secretary sen speaker
    spokesman spokesperson spokeswoman""")
SUFFIXES = word_set("jr sr ii iii iv")
BODIES = word_set("""agency airlines airways association authority bank board college commission
    committee company corp corporation council department foundation group inc institute ltd
    ministry organisation organization party society university""")
PLACES = word_set("""airport avenue bay beach bridge building center centre city county hospital
    hotel island islands lake park river road school square stadium station street valley""")

_PARTIES = """Applicant Appellant Borrower Claimant Client Contractor Customer Defendant Guarantor
    Lender Lessee Lessor Licensee Licensor Owner Petitioner Purchaser Recipient Respondent Tenant"""
TERMS = {
    "person": _pool(f"""{_PARTIES} Author Complainant Consultant Employee Executive Insured Landlord
        Participant Patient Resident Trustee Witness"""),
    "organization": _pool(f"""{_PARTIES} Agency Carrier Company Corporation Distributor
        Employer Firm Insurer Issuer Operator Provider Sponsor Supplier Vendor"""),
    "place": _pool("Area Destination Location Property Region Site Territory"),
}

ADVERBS = word_set("already also always currently first later never now only recently still then")
PREPOSITIONS = word_set("against at by for from of to with within")
PLURAL_VERBS = {"is": "are", "was": "were", "has": "have", "does": "do"}
PLURAL_VERBS |= {verb: verb for verb in PLURAL_VERBS.values()}
_REGULAR = word_set("""aim believe employ expect hope include intend maintain make need offer
    operate own plan provide remain run say sell serve use want work""")
PLURAL_VERBS |= {f"{verb}s": verb for verb in _REGULAR}
_UNCHANGING = word_set("""ate became began bought brought built came can chose could did drank
    drove fell felt forgot found gave got grew had held kept knew led left lost made may met
    might must paid ran said sat saw sent should sold spent spoke stood thought told took went
    will won would wore wrote""")


def is_past(word: str) -> bool:
    """Whether this looks like a verb that any subject can have: a past tense, or a modal."""
    return word in _UNCHANGING or (word.endswith("ed") and len(word) > 3)
