"""From the text of a request to its parses: words, phrases, dates and the grammar."""
