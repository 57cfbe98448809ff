"""The words of gambling and sex sites, which most lapsed domains come to serve."""

from scrape_assets.pages.document import Document
from scrape_assets.pages.keywords import words

GAME_WORDS = words("""
    casino casinos slot slots togel judi poker roulette blackjack baccarat betting sportsbook
    jackpot bahis kazino kasyno sloty ruletka apuestas apostas porn xxx
""")
STAKE_WORDS = words("bonus bonuses deposit spins wager wagering gacor maxwin situs rtp bono milf")
GAMBLING_SIGNS = (
    "博彩",
    "娱乐城",
    "彩票",
    "カジノ",
    "카지노",
    "토토사이트",
    "สล็อต",
    "บาคาร่า",
    "nhà cái",
    "cá cược",
)
_GAMES = (*sorted(GAME_WORDS), "казино")


def names_a_game(document: Document) -> bool:
    return document.searchable_text.holds(*_GAMES)
