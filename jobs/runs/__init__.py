"""One agent's attempt at one test: starting it, serving its calls, grading it and reading it."""
