"""Companies that ship with Answerkey."""
