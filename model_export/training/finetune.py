"""Fine-tunes the whole network with the transformers Trainer, on one device or many."""

import json
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from transformers import EarlyStoppingCallback, TrainerCallback, set_seed

from model_export.corpus.table import Corpus
from model_export.training.labels import Labels
from model_export.training.network import FineTuned, Network, load_config
from model_export.training.recipe import Recipe
from model_export.training.rows import texts_of
from model_export.training.trainer import WeightedTrainer, arguments_for
from model_export.training.warm import warm_head
from patentriage.render.console import notice, progress
from patentriage.triage.model import DELIMITERS
from patentriage.triage.targets import Target

SAVE_EVERY_STEPS = {"cpu": 50, "gpu": 500}  # a few minutes of work

Example = dict[str, Any]


def new_network(recipe: Recipe, target: Target) -> FineTuned:
    set_seed(recipe.seed)
    config = load_config(recipe.base, recipe.layers)
    config.classifier_pooling = "mean"
    config.id2label = {0: target.favourable, 1: target.adverse}
    config.label2id = {label: number for number, label in config.id2label.items()}
    network = FineTuned(recipe.base, config)
    network.tokenizer.add_tokens(list(DELIMITERS), special_tokens=True)
    if len(network.tokenizer) > config.vocab_size:
        network.model.resize_token_embeddings(len(network.tokenizer))
    return network


def examples(network: Network, corpus: Corpus) -> list[Example]:
    """`labels` is the risk to learn: the teacher's where there is one, else the outcome."""
    rows = corpus.rows
    risks = rows["adverse"].astype(float)
    if "teacher" in rows:
        risks = rows["teacher"].fillna(risks)
    ids = network.tokenizer(texts_of(corpus), truncation=True, max_length=network.max_tokens)
    weights = Labels.of(rows).weights
    return [
        {"input_ids": tokens, "labels": risk, "weight": float(weight)}
        for tokens, risk, weight in zip(
            ids["input_ids"], risks, weights / weights.mean(), strict=True
        )
    ]


class Watch(TrainerCallback):  # type: ignore[misc]
    """Shows progress, and saves between epochs too, so that a kill costs little."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._advance: Callable[[], None] = lambda: None

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.is_world_process_zero:
            steps = state.max_steps - state.global_step
            self._advance = self._stack.enter_context(progress("Training", steps))

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._advance()
        every = SAVE_EVERY_STEPS["cpu" if args.use_cpu else "gpu"]
        # At an epoch's end the Trainer validates first, and then saves.
        if state.global_step % every == 0 and not float(state.epoch).is_integer():
            control.should_save = True

    def on_evaluate(self, args: Any, state: Any, control: Any, metrics: Any, **_: Any) -> None:
        if state.is_world_process_zero:
            notice(f"Epoch {state.epoch:.0f}: validation loss {metrics['eval_loss']:.4f}")


def fine_tune(
    corpus: Corpus, recipe: Recipe, steps: Path, destination: Path
) -> dict[str, Any] | None:
    """Saves the epoch with the least validation loss, and gives the facts of the run.

    Of several processes, only the first saves; the others get None.
    """
    network = new_network(recipe, corpus.target)
    rows, validation = examples(network, corpus.split("train")), corpus.split("validation")
    stopping: dict[str, Any] = {}
    options: dict[str, Any] = {"train_dataset": rows, "callbacks": []}
    if Labels.of(validation.rows).enough:
        stopping = {"eval_strategy": "epoch", "load_best_model_at_end": True}
        options["eval_dataset"] = examples(network, validation)
        options["callbacks"].append(EarlyStoppingCallback())
    arguments = arguments_for(recipe, steps, **stopping)
    trainer = WeightedTrainer(network, arguments, **options)
    last = _last_whole_checkpoint(steps)
    if last and trainer.is_world_process_zero():
        notice(f"Resuming from {last.name}.")
    if recipe.warm_head and not last:
        notice("Fitting the last layer first.")
        warm_head(network.model, rows, trainer.data_collator)
    with ExitStack() as stack:
        trainer.add_callback(Watch(stack))
        trainer.train(resume_from_checkpoint=last and str(last))
    first = trainer.is_world_process_zero()
    trainer.accelerator.wait_for_everyone()
    trainer.accelerator.end_training()
    if not first:
        return None
    network.model.save_pretrained(destination)
    network.tokenizer.save_pretrained(destination)
    losses = [log["eval_loss"] for log in trainer.state.log_history if "eval_loss" in log]
    return {
        "precision": trainer.accelerator.mixed_precision.replace("no", "fp32"),
        "processes": arguments.world_size,
        "device_batch": arguments.per_device_train_batch_size,
        "validation_losses": [round(loss, 4) for loss in losses],
    }


def _last_whole_checkpoint(steps: Path) -> Path | None:
    """The Trainer writes its state last, so a checkpoint that was cut short has none."""
    whole = {}
    for state in steps.glob("checkpoint-*/trainer_state.json"):
        with suppress(ValueError):
            whole[json.loads(state.read_bytes())["global_step"]] = state.parent
    return whole[max(whole)] if whole else None
