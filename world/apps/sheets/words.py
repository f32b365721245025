"""How people talk about spreadsheets."""

from world.apps.sheets.tables import ROWS, SHEETS, columns_of
from world.vocabulary import Persona, Verb

WORDS = (
    Persona("An operations manager"),
    Verb(
        SHEETS,
        "append|(append|add) [a|the] [new] (row|line)",
        "added to",
        makes=ROWS,
        cells=tuple(columns_of(ROWS)),
    ),
)
