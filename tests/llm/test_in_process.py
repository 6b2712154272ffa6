import pytest

from patentriage.llm import Client, Limits, Outcome, Request, resolve


def test_a_real_model_answers_in_this_process():
    pytest.importorskip("transformers")
    endpoint = resolve("transformers/HuggingFaceTB/SmolLM2-135M-Instruct")
    question = "What is the capital of France? Answer in one short sentence."
    requests = [Request(question, temperature=0, max_tokens=limit) for limit in (40, 2)]
    with Client(endpoint, Limits(max_cost=0), consent="test", confidential=False) as client:
        whole, cut = client.ask_all(requests)
    assert "Paris" in whole.text and (whole.error, whole.cost) == (None, 0)
    assert (cut.outcome, cut.output_tokens) == (Outcome.CUT_OFF, 2)
