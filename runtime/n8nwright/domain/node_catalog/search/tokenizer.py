"""Define the stop words, stemming and synonyms of the node search.

The stored index depends on these, so increment the index format version when they change.
"""

from n8nwright.domain.node_catalog.help_text import split_words

_STOP_WORDS = frozenset(
    split_words(
        "a about after all an and any are as at be been by can consume do does etc for from has have how i in into "
        "is it its me my need node nodes of on onto or our please some specific that the their them then there "
        "this through to until up use using via want what when whenever whether which will with you your "
        "also could either had he her him his just let like may might or she should so someone somebody "
        "something soon than they those these us was we were while who whoever would "
    )
)

# Each line is a group of synonyms, which match at a lower weight. Words after `<` expand to those before it, but not
# the reverse.
_SYNONYM_GROUPS = """
create add insert append < make open new log save
get read retrieve list download < fetch lookup load pull
search find lookup query
get search < find look lookup
update edit modify change < set
delete remove drop erase
send post < publish notify reply
execute run call invoke
upload write < save store put
message notification < alert dm notify
email mail inbox
row record entry
sheet spreadsheet
image picture photo
issue ticket bug
contact lead customer person
database db
document doc
folder directory
audio voice speech recording
event meeting appointment
task todo card
llm model
payment charge
wait < hold pause
approval < approve confirm confirmation permission review
sort < order rank
batch < chunk
create < post publish
reranker < rerank
loader < load
parser < parse
splitter < split chunk
classifier < classify
retriever < retrieve
detect < identify recognize
get < grab obtain retrieve
create < build generate produce register
send < ping tell share forward deliver shoot
delete remove < rid purge wipe eliminate strip discard
convert < turn
combine merge join < glue stitch consolidate unite
split < break cut divide separate slice
start < kick launch begin fire
stop < end halt cancel quit kill terminate
error failure < exception crash problem
check < verify validate test
call request < hit
search < seek locate
total < sum revenue
highest < biggest largest maximum most best
lowest < smallest minimum least cheapest
newest latest < recent
duplicate < dupe identical repeated twice again
empty < blank missing null without
field < property attribute column key
item < element record row entry
array list
branch path < route
url link
website < site webpage
server < vps host machine
file < attachment
image < pic illustration artwork screenshot drawing png jpg jpeg
resize < smaller bigger downscale upscale
video < clip movie
text < prose paragraph
summarize < summary recap gist digest
category < department class bucket kind
llm < ai gpt
agent < bot assistant
hash < sha1 sha512 sha bcrypt
date < weekday birthday deadline
translate < italian portuguese dutch polish russian chinese japanese korean arabic hindi turkish swedish ukrainian
weather < snow sunny humidity wind storm
shipping < shipment courier
ticket < case inquiry complaint
subscriber < signup audience
manually < press
workflow < flow automation
"""
# The stems of these words would collide with other words.
_UNSTEMMED_WORDS = frozenset(split_words("string stripe news evening linked older booking currents"))
# These words suit any task, so they have a low weight however rare they are in descriptions.
_GENERIC_WORDS = """
again another based before between build data different do each every everything first give go here hit its keep last
make more new next not now one only other out over own part per put rid same service since still such take thing three
time too turn two value way without
"""


def stem_word(word: str) -> str:
    """Return `word` without its plural, verb or -ion suffix. All forms share a stem, which need not be a word."""
    if word in _UNSTEMMED_WORDS:
        return word
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return f"{word[:-3]}y"
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        return stem_word(word[:-1])
    if len(word) > 8 and word.endswith(("tion", "ssion")):
        return word.removesuffix("ion")
    for suffix in ("ing", "ed"):
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            word = word.removesuffix(suffix)
            return word[:-1] if word[-1] == word[-2] and word[-1] in "gmnpt" else word
    return word.removesuffix("e") if len(word) > 3 else word


def remove_stop_words(tokens: list[str]) -> list[str]:
    """Return `tokens` without the stop words."""
    return [word for word in tokens if word not in _STOP_WORDS]


def extract_terms(text: str) -> list[str]:
    """Return the stems of the words of `text` that are not stop words."""
    return [stem_word(word) for word in remove_stop_words(split_words(text))]


GENERIC_TERMS = frozenset(extract_terms(_GENERIC_WORDS))
SYNONYM_WEIGHT = 0.7
SYNONYMS: dict[str, set[str]] = {}
for _line in _SYNONYM_GROUPS.splitlines():
    for _term in extract_terms(_line):
        SYNONYMS.setdefault(_term, set()).update(set(extract_terms(_line.partition("<")[0])) - {_term})
