"""`train` and `export`, with a ModernBERT of two small layers."""

import json
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import planted
import pytest

from model_export.corpus.seen import seen_by
from model_export.corpus.table import read_corpus
from model_export.release.calibrate import calibrate
from model_export.training import trainer
from model_export.training.finetune import examples, new_network
from model_export.training.labels import Labels
from model_export.training.network import Network
from model_export.training.recipe import Recipe
from model_export.training.rows import prepare

BRISK = ("--learning-rate", 0.003, "--epochs", 2)
BY_THE_WORD = ["GRANTED", "REJECTED_103"] * 5


def made(result):
    return json.loads(result.stdout)


def test_two_processes_train_a_teacher_whose_student_learns_from_it(cli, table, tiny, screen):
    rows = planted.outcomes(400)
    # A few texts are so long that only the process that gets them must split its batch.
    rows[:6] = [(name, title, f"{text} " * 12, status) for name, title, text, status in rows[:6]]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", 2]
    torchrun += ["--master-addr", "127.0.0.1", "--master-port", port]
    train = ["train", table(rows), "--base", tiny, "-o", "big", *BRISK, "--format", "json"]
    command = list(map(str, [*torchrun, "-m", "patentriage", *train]))
    result = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert result.returncode == 0, result.stderr
    teacher = made(result)
    facts = teacher["training"]
    assert (facts["processes"], facts["device_batch"]) == (2, 8)
    assert teacher["held_out"]["auroc"] > 0.95
    assert teacher["threshold"]
    assert str(tiny) not in Path("big/manifest.json").read_text()
    tokens = json.loads(Path("big/tokenizer.json").read_bytes())["added_tokens"]
    assert {"[TITLE]", "[ABSTRACT]"} <= {token["content"] for token in tokens}

    # The student's training rows have the wrong outcomes, so only the teacher can show the truth.
    fresh = planted.outcomes(700)[400:]
    lessons = [(*row[:3], BY_THE_WORD[1 - n % 2], "train") for n, row in enumerate(fresh[:200])]
    lessons += [(*row, "validation") for row in fresh[200:240]]
    lessons += [(*row, "test") for row in fresh[240:] + rows]
    train = ["train", table(lessons, "split", name="lessons.csv"), "--base", tiny, "--layers", 1]
    result = cli(*train, "--teacher", "big", "-o", "quick", *BRISK, "--format", "json")
    student = made(result)
    assert (student["training"]["layers"], student["training"]["teacher"]) == (1, "big")
    assert student["held_out"]["auroc"] >= student["held_out"]["teacher_auroc"] - 0.01
    assert "Left out 340 row(s): a test row that the teacher learnt from" in result.stderr
    assert seen_by(Path("quick"), read_corpus(Path("outcomes.csv")).rows)["text"].sum() == 340
    assert "AUROC of the teacher" in Path("quick/MODEL_CARD.md").read_text()

    # A checkpoint needs no teacher, and a model's folder works wherever it is put.
    shutil.rmtree("big")
    again = made(cli("export", "quick.checkpoint", "-o", "again", "--format", "json"))
    assert again["held_out"]["teacher_auroc"] == student["held_out"]["teacher_auroc"]
    assert again["training"]["parity_fp16"]["batched"] <= 0.1
    shutil.move("again", "colleague's")
    results = screen("--model", "colleague's", "--evidence", "none")
    assert [result["label"] for result in results] == BY_THE_WORD


def test_a_small_table_trains_and_every_idea_is_uncertain(cli, table, tiny, screen):
    result = cli("train", table(planted.outcomes(12)), "--base", tiny, "--head-only", "-o", "few")
    assert "every idea is uncertain" in result.stdout
    assert {r["route"] for r in screen("--model", "few", "--evidence", "none")} == {"uncertain"}
    assert "Nothing shows that this model beats chance" in Path("few/MODEL_CARD.md").read_text()
    assert not Path("few.checkpoint").exists()


def test_an_export_that_fails_parity_is_refused_and_the_training_is_kept(
    cli, table, tiny, monkeypatch
):
    run = Network.run
    monkeypatch.setattr(Network, "run", lambda self, texts: -run(self, texts))
    train = ["train", table(planted.outcomes(12)), "--base", tiny, "--layers", 1, "-o", "bad"]
    assert "The export is refused" in cli(*train, status=2).stderr
    assert [path.name for path in Path().glob("*bad*")] == ["bad.checkpoint"]
    assert "other settings" in cli(*train, "--epochs", 1, status=2).stderr
    table(planted.outcomes(14))
    assert "moved or changed" in cli("export", "bad.checkpoint", "-o", "bad", status=2).stderr


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (slice(0, None, 2), [], "Training needs both"),
        (slice(None), ["--layers", 3], "has only 2 layers"),
        (slice(None), ["--teacher", "starter"], "needs --layers"),
        (slice(None), ["--teacher", "starter", "--layers", 1], "The teacher is for not_granted"),
    ],
)
def test_a_mistake_is_named_before_any_work(cli, table, tiny, rows, options, message):
    name = table(planted.outcomes(12)[rows])
    assert message in cli("train", name, "--base", tiny, "-o", "new", *options, status=2).stderr
    assert not list(Path().glob("new*"))


def test_a_warm_head_learns_from_a_few_updates(cli, table, tiny):
    train = ["train", table(planted.outcomes(200)), "--base", tiny, "-o", "warm", "--epochs", 1]
    assert made(cli(*train, "--warm-head", "--format", "json"))["held_out"]["auroc"] > 0.95


def test_a_batch_in_parts_gives_the_same_gradient(table, tiny, monkeypatch):
    corpus = prepare(read_corpus(Path(table(planted.outcomes(11)))), seed=0)
    recipe, gradients = Recipe(str(tiny)), []
    for tokens in (10_000, 150):
        monkeypatch.setattr(trainer, "CPU_TOKENS", tokens)
        network = new_network(recipe, corpus.target)
        arguments = trainer.arguments_for(recipe, Path("steps"), bf16=False)
        coach = trainer.WeightedTrainer(network, arguments)
        coach.current_gradient_accumulation_steps = 1
        coach.training_step(network.model, coach.data_collator(examples(network, corpus)))
        gradients.append(np.concatenate([p.grad.flatten() for p in network.parameters()]))
    assert np.abs(gradients[0]).max() > 0.01
    assert np.allclose(*gradients, atol=1e-5)


def test_calibration_recovers_a_temperature_and_finds_no_threshold_in_noise():
    rng = np.random.default_rng(0)
    adverse = rng.random(20_000) < 0.2  # unequal classes must not move it
    labels = Labels(adverse, np.arange(len(adverse)), np.zeros(len(adverse), int))
    true_logits = rng.normal(np.where(adverse, 0.5, -0.5))  # whose variance is twice their mean
    fitted = calibrate(3 * true_logits, labels)
    assert fitted.temperature == pytest.approx(3, rel=0.05)
    assert 0.55 <= fitted.threshold <= 0.6
    assert calibrate(rng.normal(size=len(adverse)), labels).threshold is None


def test_a_log_has_no_progress_bars_and_a_damaged_run_is_named(cli, table, tiny):
    result = cli("train", table(planted.outcomes(8)), "--base", tiny, "--epochs", 1, "-o", "ours")
    assert "it/s" not in result.stderr
    record = Path("ours.checkpoint/run.json")
    record.write_text(json.dumps(json.loads(record.read_text()) | {"recipe": 3}))
    assert "run.json is damaged" in cli("export", "ours.checkpoint", "-o", "new", status=2).stderr
