from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from agentic_research.assistant.chat.keyboard import Completions


def test_completion(sit):
    say = sit()
    say("/open")

    def offered(typed):
        found = Completions(say.chat).get_completions(
            Document(typed), CompleteEvent(completion_requested=True)
        )
        return [typed[: len(typed) + each.start_position] + each.text for each in found]

    assert offered("/suggest-s") == ["/suggest-step", "/suggest-strategy"]
    assert offered("/goals Pa") == ["/goals Paper.lean"]
    assert offered("/goals Paper.lean:sw") == ["/goals Paper.lean:swap"]
    assert offered("/set edit ask") == ["/set edit ask-once", "/set edit ask-always"]
