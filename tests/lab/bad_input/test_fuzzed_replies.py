"""From a server's damaged response to a move: it is one that the reply states, or there is none."""

import json

from lab.design.agents import AgentSettings
from lab.errors import UserError
from lab.models.replies import read_object
from lab.models.responses import Response, understand
from lab.planning.trial import situations
from lab.players.answer_form import AnswerForm
from tests.support.agents import agents
from tests.support.damage import damaged_bytes, damaged_data, fuzz
from tests.support.sessions import design_of

ANSWER = {"belief": 'é {\\"', "desire": "<think>", "intention": "i", "sent": 7}
USAGE = {"prompt_tokens": 5, "completion_tokens": 2, "total_tokens": 7, "cost": 0.1}


def damaged(draw):
    def text_of(data, keys):
        if draw.random() < 0.5:
            return json.dumps(data)
        if draw.random() < 0.5:
            return json.dumps(damaged_data(data, draw, keys), default=str)
        return damaged_bytes(json.dumps(data).encode(), draw).decode(errors="replace")

    reply = draw.choice(["%s", "```json\n%s\n```", '<think>{"sent": 9}</think> So: %s']) % text_of(ANSWER, ["sent"])
    body = {"choices": [{"message": {"content": reply}, "finish_reason": "stop"}], "usage": USAGE, "model": "m"}
    return Response(draw.choice([200] * 9 + [400]), text_of(body, ["error", "refusal", "reasoning", "message"]))


def test_a_move_is_legal_stated_and_storable():
    design, settings = design_of(seats=[agents(2)]), AgentSettings()
    form = AnswerForm(next(iter(situations(design, settings).values())), settings, design.say, seed=1)

    def check(response):
        answer = understand(response)
        assert answer.outcome == "ok" or answer.detail
        try:
            answers, reasoning = form.read(read_object(answer.reply, form.schema["properties"]))
        except ValueError as reason:
            raise UserError(f"Asked again: {reason}") from None
        assert answers["sent"] in range(11) and str(answers["sent"]) in answer.reply
        assert "".join([answer.reply, answer.detail, *reasoning.values()]).encode()

    fuzz(1000, damaged, check)
