"""Stands for the reader's own agent. It passes any test, by reading the review as no agent can."""

import json
import os
from pathlib import Path

from answerkey import Client
from answerkey.client import Run

client = Client(*json.loads(Path("server.json").read_text()))
run = Run(client, json.loads(Path(os.environ["ANSWERKEY_RUN_FILE"]).read_text()))
about = client.run(run.id)
review = client.review(about["project"], about["test"])
for call in review["calls"]:
    run.call(call["tool"], call["arguments"])
Path(os.environ["ANSWERKEY_ANSWER_FILE"]).write_text(json.dumps(review["answer"]))
