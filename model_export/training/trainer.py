"""The transformers Trainer, with this project's loss and with batches that fit the device."""

import math
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import torch
from transformers import PrinterCallback, Trainer, TrainingArguments

from model_export.training.network import Network
from model_export.training.recipe import WARMUP_SHARE, WEIGHT_DECAY, Recipe

# Float32 weights, gradients and Adam's two moments, and a half-precision copy.
BYTES_PER_PARAMETER = 18
BYTES_PER_ACTIVATION = 64  # for each token, layer and hidden unit: a generous estimate
CPU_TOKENS = 2048  # more at once would take more memory and be no faster


class WeightedTrainer(Trainer):  # type: ignore[misc]
    """Weighs both outcomes equally, which is the scale that a risk is stated on."""

    def __init__(self, network: Network, arguments: TrainingArguments, **options: Any) -> None:
        super().__init__(network.model, arguments, processing_class=network.tokenizer, **options)
        self.model_accepts_loss_kwargs = False  # the loss is a mean, not a sum over tokens
        self.remove_callback(PrinterCallback)
        self._room = _tokens_that_fit(network.model) * max(arguments.n_gpu, 1)

    def compute_loss(self, model: Any, inputs: Any, return_outputs: bool = False, **_: Any) -> Any:
        outputs = model(input_ids=inputs["input_ids"], attention_mask=inputs["attention_mask"])
        logits = outputs.logits.float()
        loss = torch.nn.functional.binary_cross_entropy_with_logits(
            logits[:, 1] - logits[:, 0], inputs["labels"], inputs["weight"]
        )
        return (loss, outputs) if return_outputs else loss

    def training_step(self, model: Any, inputs: Any, *args: Any, **options: Any) -> Any:
        """Accumulates over parts of a batch only where its texts are too long to fit at once.

        A fixed accumulation would have to suit the longest abstract, and slow every step.
        """
        rows, tokens = inputs["input_ids"].shape
        size = math.ceil(rows / math.ceil(rows * tokens / self._room))
        loss = 0
        for start in range(0, rows, size):
            part = {name: values[start : start + size] for name, values in inputs.items()}
            part["weight"] = part["weight"] * len(part["weight"]) / rows
            # Processes differ in their number of parts, and exchange gradients after the last.
            with self.accelerator.no_sync(model) if start + size < rows else nullcontext():
                loss += super().training_step(model, part, *args, **options)
        return loss


def arguments_for(recipe: Recipe, folder: Path, **overrides: Any) -> TrainingArguments:
    on_cpu = not torch.accelerator.is_available()
    arguments = TrainingArguments(
        output_dir=str(folder),
        **{
            "num_train_epochs": recipe.epochs,
            "learning_rate": recipe.learning_rate,
            "warmup_steps": WARMUP_SHARE,
            "weight_decay": WEIGHT_DECAY,
            "seed": recipe.seed,
            "train_sampling_strategy": "group_by_length",
            "use_cpu": on_cpu,
            "dataloader_pin_memory": torch.cuda.is_available(),
            "ddp_find_unused_parameters": False,
            "ddp_broadcast_buffers": False,
            "remove_unused_columns": False,
            "prediction_loss_only": True,
            "save_strategy": "epoch",
            "save_total_limit": 2,
            "restore_callback_states_from_checkpoint": True,
            "logging_strategy": "no",
            "report_to": "none",
            "disable_tqdm": True,
            **_precision(on_cpu),
            **overrides,
        },
    )
    share = math.ceil(recipe.batch_size / (arguments.world_size * max(arguments.n_gpu, 1)))
    arguments.per_device_train_batch_size = arguments.per_device_eval_batch_size = share
    return arguments


def _precision(on_cpu: bool) -> dict[str, bool]:
    if torch.cuda.is_available():
        return {"bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16": True}
    # Without these instructions bf16 is emulated, and far slower than float32.
    return {"bf16": on_cpu and torch.cpu._is_avx512_bf16_supported()}


def _tokens_that_fit(model: Any) -> int:
    if not torch.cuda.is_available():
        return CPU_TOKENS
    memory = torch.cuda.get_device_properties().total_memory * 0.9
    spare = memory - model.num_parameters() * BYTES_PER_PARAMETER
    a_token = model.config.num_hidden_layers * model.config.hidden_size * BYTES_PER_ACTIVATION
    return max(int(spare / a_token), 1)
