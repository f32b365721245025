from kernel.transcript import EventKind, Transcript


def test_chunks_are_joined_and_all_the_news_of_a_call_is_one_event():
    transcript = Transcript()
    for chunk in ("Let me ", "look."):
        transcript.stream(EventKind.MESSAGE, chunk)
    transcript.tool("1", "get", "pending")
    transcript.stream(EventKind.MESSAGE, "Found.")
    transcript.tool("1", "get 7", "completed")
    assert [(each.text, each.status) for each in transcript.events] == [
        ("Let me look.", None),
        ("get 7", "completed"),
        ("Found.", None),
    ]


def test_a_long_loop_keeps_its_start_and_its_end_and_counts_the_rest():
    transcript = Transcript()
    for number in range(1000):
        transcript.add(EventKind.PLAN, str(number))
    assert [int(each.text) for each in transcript.events] == [*range(32), *range(776, 1000)]
    assert transcript.dropped == 744


def test_an_endless_message_keeps_its_two_ends():
    transcript = Transcript()
    for chunk in ("a" * 2000, *["-" * 100] * 500, "z" * 2000):
        transcript.stream(EventKind.MESSAGE, chunk)
    assert transcript.events[0].text == f"{'a' * 2000}\n[50,000 characters left out]\n{'z' * 2000}"
